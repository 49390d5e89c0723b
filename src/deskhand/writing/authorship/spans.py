"""Sentences, words, and masks: strings that hold one mark for each character of a text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deskhand.text.characters import CJK_LETTERS, FULL_WIDTH

# The full stop of a list's "1." ends no sentence.
_SENTENCE = re.compile(r"""(?:\d+\.\s)?\S.*?(?:[.!?]["'”’)*_]*(?=\s)|[。！？][”’」』）]*|(?=\r?\n)|\Z)""")
_WORD = re.compile(rf"[{CJK_LETTERS}{FULL_WIDTH}]|[^\W_][^\s{CJK_LETTERS}{FULL_WIDTH}]*")
_RUN = re.compile(r"(.)\1*+", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def lines_around(text: str, start: int, end: int) -> Span:
    line_end = text.find("\n", end)
    return Span(text.rfind("\n", 0, start) + 1, len(text) if line_end < 0 else line_end)


def sentences_in(text: str, within: Span) -> list[Span]:
    """Without the white space between them. None runs over a line's end."""
    found = _SENTENCE.finditer(text, *within)
    return [Span(each.start(), each.start() + len(each[0].rstrip())) for each in found]


def sentences_touching(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Each sentence that overlaps one of the spans, which are in order, or has an empty one inside it."""
    ahead: list[Span] = []
    read_to = -1
    for start, end in spans:
        if end > read_to:
            lines = lines_around(text, start, end)
            ahead[:0] = sentences_in(text, Span(max(lines.start, read_to), lines.end))[::-1]
            read_to = lines.end
        while ahead and ahead[-1].start < end:
            if (sentence := ahead.pop()).end > start:
                yield sentence


def words_in(text: str, within: Span) -> Iterator[re.Match[str]]:
    """Each from its first letter or digit. A Chinese character or full-width mark is a word."""
    return _WORD.finditer(text, *within)


def runs_in(mask: str, within: Span | None = None) -> Iterator[tuple[Span, str]]:
    for run in _RUN.finditer(mask, *within or (0, len(mask))):
        yield Span(*run.span()), run[1]


def commonest(mask: str) -> str:
    return Counter(mask).most_common(1)[0][0]
