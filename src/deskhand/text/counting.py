"""Counting words the way Microsoft Word does, in the text that a reader sees."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from deskhand.text.characters import CJK_LETTERS, FULL_WIDTH, ZERO_WIDTH, beyond_ascii
from deskhand.text.markdown.nodes import Node
from deskhand.text.markdown.rewriting import Rewrite
from deskhand.text.markdown.source import Source
from deskhand.text.markdown.tree import read_tree
from deskhand.text.markdown.verbatim import places_of_any

_CJK = f"{CJK_LETTERS}{FULL_WIDTH}"
_CJK_RUN = re.compile(f"[{_CJK}]+")
_SPACE = re.compile(r"\s")
_SPACE_OR_X = b"".join(b" " if byte < 128 and chr(byte).isspace() else b"x" for byte in range(256))
_WORD = rf"[{_CJK}]|[^\s{_CJK}]+"  # Slow to compile, so that waits for its first use.
# Asterisks and equals signs that were meant as markers, and failed as such.
_IGNORED = re.compile(rf"(?:\*\*|==)(?:(?<=\S..)|(?=\S))|[{ZERO_WIDTH}]")
_WITHIN_WORDS = frozenset({"strong", "emphasis", "strikethrough", "highlight", "link", "wikilink"})
_SILENT = frozenset(
    {"image", "embed", "footnote_mark", "missing_footnote", "task_box", "callout", "block_id"}
)
_PARTING_TAG = re.compile(r"p|div|li|t[dhr]|h[1-6r]|summary|figcaption")


@dataclass(frozen=True)
class WordCount:
    words: int
    """`cjk_characters` plus `other_words`."""
    cjk_characters: int
    """Chinese and Japanese characters, and full-width marks."""
    other_words: int
    characters: int
    """With spaces, but not line breaks."""
    characters_without_spaces: int
    code_words: int
    """Words in code blocks, which no other figure includes."""


def count_words(text: str) -> WordCount:
    """Count a Markdown text, leaving out markers, link targets, images, front matter and comments."""
    visible = _Visible(read_tree(Source(text), has_ranges=False))
    prose = visible.prose().text
    cjk_characters, other_words = _count(prose)
    return WordCount(
        words=cjk_characters + other_words,
        cjk_characters=cjk_characters,
        other_words=other_words,
        characters=sum(len(line.strip(" ")) for line in prose.split("\n")),
        characters_without_spaces=len("".join(prose.split())),
        code_words=sum(_count("\n".join(visible.code))),
    )


def words_in(tree: list[Node]) -> int:
    """The `words` of `count_words`, for a text that has been read."""
    return sum(_count(_Visible(tree).prose().text))


def visible_text(text: str) -> str:
    """The words that `count_words` counts, with each block on a line of its own."""
    return _Visible(read_tree(Source(text), has_ranges=False)).prose().text


def word_starts(text: str) -> list[int]:
    """Where each word that `count_words` counts begins, in order."""
    source = Source(text)
    return word_starts_in(source, read_tree(source))


def word_starts_in(source: Source, tree: list[Node]) -> list[int]:
    """Those of some blocks, in the form that `Parts` asks for."""
    visible = _Visible(tree)
    prose = visible.prose()
    places = list(map(re.Match.start, re.finditer(_WORD, prose.text)))
    if len(prose.text) < sum(map(len, visible.texts)):
        places = list(map(prose.start_of, places))
    starts: list[int] = []
    offset = 0
    for node, words in zip(visible.nodes, visible.texts, strict=True):
        shift, last, offset = node.start - offset, node.end - 1, offset + len(words)
        within = places[len(starts) : bisect_left(places, offset)]
        starts += [at + shift if at + shift < last else last for at in within]
    return sorted(starts)


def _count(text: str) -> tuple[int, int]:
    """The Chinese and Japanese characters, and the other words. This makes no string of each word."""
    unusual = beyond_ascii(text)
    rest, replaced = _CJK_RUN.subn(" ", text) if _CJK_RUN.search(unusual) else (text, 0)
    for space in set(_SPACE.findall(unusual)):
        rest = rest.replace(space, " ")
    shape = f" {rest}".encode(errors="replace").translate(_SPACE_OR_X)
    return len(text) - len(rest) + replaced, shape.count(b" x")


class _Visible:
    def __init__(self, tree: list[Node]) -> None:
        self.texts: list[str] = []
        self.nodes: list[Node] = []
        """The one that each text comes from."""
        self.code: list[str] = []
        self._footnotes: list[Node] = []
        """Those written within a line are read last, so that they part no word from its full stop."""
        self._read(tree)
        self._read(self._footnotes)

    def prose(self) -> Rewrite:
        """The texts, joined, without what is ignored."""
        whole = "".join(self.texts)
        places = places_of_any(("**", "==", *ZERO_WIDTH), whole)
        return Rewrite(whole, [(*found.span(), "") for at in places if (found := _IGNORED.match(whole, at))])

    def _read(self, nodes: list[Node]) -> None:
        for node in nodes:
            kind, text = node.kind, node.text
            if kind == "code" or kind == "formula":
                text = text.replace("*", "_").replace("=", "_")  # So that neither is ignored as a marker.
            elif kind == "tag":
                text = "\n" if _PARTING_TAG.fullmatch(node.target) else ""
            elif kind == "code_block":
                self.code.append(text)
                text = "\n"
            elif kind == "inline_footnote":
                self._footnotes.append(Node("paragraph", node.children))
                continue
            elif kind in _SILENT:
                continue
            elif not text:
                if node.children:
                    self._read(node.children)
                text = "" if kind in _WITHIN_WORDS else "\n"
            self.texts.append(text)
            self.nodes.append(node)
