"""The drafts of one history as it is drawn, and the choices that both writers make in them."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from random import Random
from typing import Self, TypeVar

from benchmarks.histories.chinese import Chinese
from benchmarks.histories.english import English
from benchmarks.histories.model import (
    PROSE,
    Block,
    Draft,
    Sentence,
    Undecided,
    Word,
    block_of,
    blocks_in,
    draft_of,
    sections_of,
    sentences_in,
    units,
    words_of,
)
from benchmarks.histories.oracle import Edit

T = TypeVar("T")

PERSON, AGENT = "person", "agent"
_KEYS = ("title", "summary", "subtitle", "keywords", "series", "audience", "mood", "source", "place", "note")


class World:
    def __init__(self, chance: Random, language: English | Chinese, forms: Sequence[str]) -> None:
        """A chapter of three sections, with one block of each of `forms`, and a draft of notes."""
        self.chance, self.language = chance, language
        self.edits: list[Edit] = []
        self.focus: list[Sentence] = []
        """Where the agent has worked, which is where the person's work can get in the way."""
        self.only_form: str | None = None
        self.moved: list[Sentence] = []
        """What the current act has cut and pasted."""
        self._used: set[str] = set()
        self._keys = chance.sample(_KEYS, len(_KEYS))
        paragraphs = [
            Block("paragraph", [self._sentence(text, PERSON, language.is_clear(text)) for text in texts])
            for texts in language.excerpt(chance, 10)
        ]
        chapter = []
        for start, end in ((0, 3), (3, 5), (5, 8)):
            chapter += [self.new_block("heading", PERSON, 1), *paragraphs[start:end]]
        for form in forms:
            at = 0 if form == "front matter" else chance.randint(2, len(chapter))
            chapter.insert(at, self.new_block(form, PERSON, 4))
        notes = [self.new_block("heading", PERSON, 1), *paragraphs[8:]]
        self.drafts = [Draft("chapter.md", chapter, language.space), Draft("notes.md", notes, language.space)]

    @property
    def chapter(self) -> Draft:
        return self.drafts[0]

    def copy(self) -> Self:
        return deepcopy(self, {id(self.chance): self.chance, id(self.language): self.language})

    def new_block(self, form: str, by: str, length: int) -> Block:
        sentences = [self.new_sentence(form, by) for _ in range(length)]
        if form == "table":
            head = ("| What | Where |", "| --- | --- |")
            sentences[:0] = [Sentence(words_of(line, by), is_clear=False) for line in head]
        return Block(form, sentences)

    def new_sentence(self, form: str, by: str) -> Sentence:
        def phrase(length: int) -> str:
            return self.language.phrase(self.chance, length)

        if form == "heading":
            text = phrase(5).capitalize()
        elif form == "table":
            text = f"| {phrase(3)} | {phrase(4)} |"
        elif form == "code":
            indent = self.chance.choice(("", "    "))
            text = f'{indent}line{self.chance.randrange(100)} = say("{phrase(4)}")  # {phrase(3)}'
        elif form == "front matter":
            text = f"{self._keys.pop() if self._keys else self.pick([])}: {phrase(6)}"
        else:
            text = self.language.sentence(self.chance)
        return self._sentence(text, by, True)

    def _sentence(self, text: str, by: str, is_clear: bool) -> Sentence:
        if text in self._used:
            raise Undecided
        self._used.add(text)
        return Sentence(words_of(text, by), is_clear)

    def new_words(self, sentence: Sentence, by: str, length: int) -> list[Word]:
        """Words that the sentence has never held."""
        words: list[Word] = []
        taken = sentence.barred | set(units(sentence.text))
        while len(words) < length:
            text = self.language.word(self.chance)
            if taken.isdisjoint(units(text)):
                taken.update(units(text))
                words.append(Word(text, self.language.space, by))
        return words

    def changeable(self, sentence: Sentence) -> list[int]:
        """The places of its plain words that it holds just once, and so can be told apart on disk."""
        held = units(sentence.text)
        return [
            at
            for at, word in enumerate(sentence.words)
            if at
            and word.space == self.language.space
            and self.language.changeable.fullmatch(word.text)
            and all(held.count(unit) == 1 and unit not in sentence.barred for unit in units(word.text))
        ]

    def pick(self, choices: Iterable[T]) -> T:
        if not (listed := list(choices)):
            raise Undecided
        return self.chance.choice(listed)

    def pick_sentence(
        self, by: str, test: Callable[[Block, Sentence], object] = lambda *_: True
    ) -> tuple[Block, Sentence]:
        choices = [
            (block, sentence)
            for block in self._blocks_for(by)
            for sentence in block.sentences
            if sentence.is_clear and not sentence.has_twin and test(block, sentence)
        ]
        focused = [each for each in choices if by == PERSON and each[1] in self.focus]
        return self.pick(focused if focused and self.chance.random() < 0.7 else choices)

    def pick_loose_sentence(self, by: str) -> tuple[Block, Sentence]:
        """One that can leave its block."""
        return self.pick_sentence(
            by, lambda block, _: not block.has_twin and sum(each.is_clear for each in block.sentences) > 1
        )

    def pick_block(self, by: str, test: Callable[[Block], object]) -> tuple[Draft, Block]:
        block = self.pick(filter(test, self._blocks_for(by)))
        return draft_of(self.drafts, block), block

    def pick_body_block(self, by: str) -> tuple[Draft, Block]:
        return self.pick_block(by, lambda block: block.form not in ("heading", "front matter"))

    def _blocks_for(self, by: str) -> list[Block]:
        if by == AGENT:
            return [block for block in self.chapter.blocks if self.only_form in (None, block.form)]
        focused = [block for block in blocks_in(self.drafts) if set(block.sentences) & set(self.focus)]
        return focused or self.chapter.blocks

    def insert_sentences(self, block: Block, sentences: list[Sentence]) -> None:
        at = self.chance.randint(2 if block.form == "table" else 0, len(block.sentences))
        block.sentences[at:at] = sentences

    def insert_block(self, draft: Draft, block: Block) -> None:
        draft.blocks.insert(self.chance.randint(_first_place(draft), len(draft.blocks)), block)

    def move_sentence(self, block: Block, sentence: Sentence) -> list[Sentence]:
        """Prose goes to any prose of its draft, and a line stays in its block. Gives what it passed over."""
        draft = draft_of(self.drafts, block)
        target = (
            self.pick(each for each in draft.blocks if each.form in PROSE) if block.form in PROSE else block
        )
        before, place = sentences_in(draft.blocks), block.sentences.index(sentence)
        block.sentences.remove(sentence)
        self.insert_sentences(target, [sentence])
        if target is block and block.sentences.index(sentence) == place:
            raise Undecided
        block.has_traded = target.has_traded = True
        self.moved = [sentence]
        return _passed(before, sentences_in(draft.blocks), [sentence])

    def move_blocks(self, draft: Draft, blocks: list[Block]) -> list[Block]:
        """A section goes between sections. Gives what the blocks passed over."""
        before = draft.blocks
        draft.blocks = [block for block in before if block not in blocks]
        places = range(_first_place(draft), len(draft.blocks) + 1)
        if blocks[0].form == "heading":
            places = [*(draft.blocks.index(each[0]) for each in sections_of(draft)), len(draft.blocks)]
        at = self.pick(each for each in places if each != before.index(blocks[0]))
        draft.blocks[at:at] = blocks
        self.moved = sentences_in(blocks)
        return _passed(before, draft.blocks, blocks)

    def move_to_draft(self, source: Draft, block: Block, target: Draft) -> None:
        if len(source.blocks) == 1:
            raise Undecided
        source.blocks.remove(block)
        self.insert_block(target, block)

    def look_around(self, sentences: list[Sentence]) -> None:
        """Put these sentences in focus, with the one on either side."""
        order = sentences_in(draft_of(self.drafts, block_of(self.drafts, sentences[0])).blocks)
        self.focus += order[max(order.index(sentences[0]) - 1, 0) : order.index(sentences[-1]) + 2]


def _first_place(draft: Draft) -> int:
    """Below the front matter and the first heading."""
    return next((at + 1 for at, block in enumerate(draft.blocks) if block.form == "heading"), 0)


def _passed(before: list[T], after: list[T], moved: list[T]) -> list[T]:
    first, last = sorted((before.index(moved[0]), after.index(moved[0])))
    return [each for each in before if each not in moved][first:last]
