"""Drafts as blocks, sentences and words that have identities, and how they are written out as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Self

HAN = "\u4e00-\u9fff"
STRAIGHT = str.maketrans("“”‘’", "\"\"''")
PROSE = ("paragraph", "quote")
"""The forms of block whose sentences run on. In the others, each sentence is a line."""

# A slash parts Chinese words, and is not written.
_TOKEN = re.compile(rf"( *)([A-Za-z0-9][A-Za-z0-9’-]*|[{HAN}]+|[^ /])")
_UNIT = re.compile(rf"[A-Za-z0-9]+|[{HAN}]")
_CHINESE = re.compile(f"[{HAN}]+")
_MARKS = {"heading": ("## ", ""), "quote": ("> ", "> "), "list": ("- ", "  ")}
_FENCES = {"code": ("```python", "```"), "front matter": ("---", "---")}
_ids = count()

Piece = tuple[int | None, str]
"""The id and text of a word or a fence, or `None` and what stands between them."""


class Undecided(Exception):
    """The act cannot be done here, or the rules of undo give the history no single result."""


@dataclass(frozen=True)
class Word:
    """A word or a punctuation mark."""

    text: str
    space: str
    """What stands before it in its sentence."""
    by: str
    id: int = field(default_factory=_ids.__next__)
    slot: int = field(default_factory=_ids.__next__)
    """Its place, which a word that is typed over it takes."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(eq=False)
class Sentence:
    words: list[Word]
    id: int = field(default_factory=_ids.__next__, kw_only=True)
    is_clear: bool = True
    """Every reader takes it for just one sentence. The others are only ever carried along in their block."""
    has_twin: bool = False
    retypings: int = 0
    moves: int = 0
    """How often the person moved it, or seemed to."""
    barred: set[str] = field(default_factory=set)
    """What it has held and lost. Such a word typed again would be anyone's."""

    @property
    def text(self) -> str:
        return "".join(word.space + word.text for word in self.words)


@dataclass(eq=False)
class Block:
    form: str
    sentences: list[Sentence]
    origins: set[int] = field(default_factory=lambda: {next(_ids)})
    """The blocks that it comes from, by splitting and joining."""
    fence_ids: tuple[int, int] = field(default_factory=lambda: (next(_ids), next(_ids)))
    reshapings: int = 0
    moves: int = 0
    has_traded: bool = False
    """A sentence has been moved into it or out of it."""

    @property
    def has_twin(self) -> bool:
        return any(sentence.has_twin for sentence in self.sentences)


@dataclass(eq=False)
class Draft:
    name: str
    blocks: list[Block]
    space: str
    """What stands between two sentences."""
    width: int | None = None
    is_curly: bool = True
    ending: str = "\n"

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces())

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        for block in self.blocks:
            pieces.append((None, "\n" if pieces else ""))
            if fences := _FENCES.get(block.form):
                pieces += [(block.fence_ids[0], fences[0]), (None, "\n")]
            lines = [block.sentences] if block.form in PROSE else [[each] for each in block.sentences]
            for number, line in enumerate(lines):
                pieces += [(None, "\n" if number else ""), *self._line(block.form, line)]
            if fences:
                pieces += [(None, "\n"), (block.fence_ids[1], fences[1])]
            pieces.append((None, "\n"))
        style = {10: self.ending} | ({} if self.is_curly else STRAIGHT)
        return [(key, text.translate(style)) for key, text in pieces]

    def _line(self, form: str, sentences: list[Sentence]) -> Iterator[Piece]:
        mark, indent = _MARKS.get(form, ("", ""))
        width = self.width if form in (*PROSE, "list") else None
        yield None, mark
        column = len(mark)
        for number, (space, words) in enumerate(self._unbreakable_runs(sentences)):
            length = sum(len(word.text) for word in words)
            if width and number and column + len(space) + length > width:
                space, column = "\n" + indent, -1
            column += len(space) + length
            yield None, space
            yield from ((word.id, word.text) for word in words)

    def _unbreakable_runs(self, sentences: list[Sentence]) -> list[tuple[str, list[Word]]]:
        runs: list[tuple[str, list[Word]]] = []
        for sentence in sentences:
            for number, word in enumerate(sentence.words):
                space = self.space if runs and not number else word.space
                if not runs or space or (_CHINESE.match(word.text) and runs[-1][1][-1].text != "“"):
                    runs.append((space, []))
                runs[-1][1].append(word)
        return runs


def words_of(text: str, by: str) -> list[Word]:
    return [Word(token, space, by) for space, token in _TOKEN.findall(text)]


def units(text: str) -> list[str]:
    """The English words and Chinese characters of a text."""
    return _UNIT.findall(text.lower())


def sentences_in(blocks: list[Block]) -> list[Sentence]:
    return [sentence for block in blocks for sentence in block.sentences]


def blocks_in(drafts: list[Draft]) -> list[Block]:
    return [block for draft in drafts for block in draft.blocks]


def block_of(drafts: list[Draft], sentence: Sentence | None) -> Block | None:
    return next((block for block in blocks_in(drafts) if sentence in block.sentences), None)


def draft_of(drafts: list[Draft], block: Block) -> Draft | None:
    return next((draft for draft in drafts if block in draft.blocks), None)


def remove_sentence(drafts: list[Draft], sentence: Sentence) -> None:
    """A block goes with its last sentence."""
    block = block_of(drafts, sentence)
    block.sentences.remove(sentence)
    if not block.sentences:
        draft_of(drafts, block).blocks.remove(block)


def sections_of(draft: Draft) -> list[list[Block]]:
    sections: list[list[Block]] = []
    for block in draft.blocks:
        if block.form == "heading":
            sections.append([])
        if sections:
            sections[-1].append(block)
    return sections
