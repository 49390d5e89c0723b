"""Sentences, and masks: strings that hold one mark for each character of a text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.text.caches import text_cache
from deskhand.text.lineage.sentences import Layout

_layout = text_cache(maxsize=1)(Layout)
_RUN = re.compile(r"(.)\1*+", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def blocks_around(text: str, span: Span) -> Span:
    return Span(*_layout(text).widened(*span, 1))


def sentences_touching(text: str, span: Span) -> list[Span]:
    """Each sentence that overlaps the span, or has an empty one inside it."""
    sentences = _sentences(text, blocks_around(text, span))
    return [each for each in sentences if each.start < span.end and span.start < each.end]


@text_cache(maxsize=1)  # Places come in order, and often several to a block.
def _sentences(text: str, blocks: Span) -> list[Span]:
    return [Span(each.start, each.end) for each in _layout(text).sentences(*blocks)]


def sentences_around(text: str, span: Span) -> Span:
    """The span, widened to whole sentences."""
    around = [span, *sentences_touching(text, span)]
    return Span(min(each.start for each in around), max(each.end for each in around))


def runs_in(mask: str, within: Span | None = None) -> Iterator[tuple[Span, str]]:
    for run in _RUN.finditer(mask, *within or (0, len(mask))):
        yield Span(*run.span()), run[1]


def commonest(mask: str) -> str:
    return Counter(mask).most_common(1)[0][0]
