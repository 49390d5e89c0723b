"""Where a text's code and blocks of HTML are, which must be known before its comments can be."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from operator import itemgetter
from typing import Literal, NamedTuple

from deskhand.text.markdown.parser import index_finder, leaves_open, parse
from deskhand.text.markdown.rewriting import Change, Rewrite

_RARE = "\\%${!"
_FENCES = ("```", "~~~")
# A letter or a hash after a blank line ends every list and quote.
_PLAIN_BLOCK = re.compile(r"\n\r?\n(?=[^\W\d_]|#)")
_LAST_PLAIN_BLOCK = re.compile(f"(?s:.*){_PLAIN_BLOCK.pattern}")


class Verbatim(NamedTuple):
    start: int
    end: int
    kind: Literal["inline", "fenced", "indented", "html"]


class VerbatimRanges:
    """It answers only for the places of these marks."""

    def __init__(self, text: str, marks: Collection[str]) -> None:
        self._text = text
        self._marks = marks

    def at(self, position: int) -> Verbatim | None:
        index = bisect_right(self.all, position, key=itemgetter(0))
        return self.all[index - 1] if index and position < self.all[index - 1].end else None

    def code_at(self, position: int) -> Verbatim | None:
        found = self.at(position)
        return found if found and found.kind != "html" else None

    @cached_property
    def all(self) -> list[Verbatim]:
        short = Rewrite(self._text, list(_needless_blocks(self._text, self._marks)))
        index_of, found = index_finder(short.text), []
        for kind, value, start, end in parse(short.text):
            if kind in ("Code", "CodeBlock", "HtmlBlock"):
                span = short.start_of(index_of(start)), short.end_of(index_of(end))
                if kind == "CodeBlock":
                    found.append(Verbatim(*span, "indented" if value == "Indented" else "fenced"))
                else:
                    found.append(Verbatim(*span, "inline" if kind == "Code" else "html"))
        return found


def fenced_code(text: str) -> list[tuple[int, int]]:
    has_fence = any(fence[0] in text and fence in text for fence in _FENCES)
    found = VerbatimRanges(text, _FENCES).all if has_fence else []
    return [(each.start, each.end) for each in found if each.kind == "fenced"]


def places_of(mark: str, text: str) -> Iterator[int]:
    """One character is found many times more quickly than several, so the mark's rarest leads the way."""
    if (rarest := _rarest_in(mark)) is None:
        yield from map(re.Match.start, re.finditer(re.escape(mark), text))
        return
    before, at = mark.index(rarest), 0
    while (at := text.find(rarest, at + before) - before) >= 0:
        if text.startswith(mark, at):
            yield at
            at += len(mark)
        else:
            at += 1


def places_of_any(marks: Iterable[str], text: str) -> list[int]:
    """In order."""
    return sorted([at for mark in marks if mark[0] in text for at in places_of(mark, text)])


@cache
def _rarest_in(mark: str) -> str | None:
    return next((each for each in _RARE if each in mark), None if mark[1:] else mark)


def _needless_blocks(text: str, marks: Collection[str]) -> Iterator[Change]:
    """Most of a text need not be parsed: what lies between two marks, from one fresh start to another."""
    places = places_of_any(marks, text)
    fresh = next_try = 0

    def is_fresh(at: int) -> bool:
        nonlocal fresh, next_try
        if leaves_open(text[fresh:at]):
            next_try = 2 * at - fresh  # So that one long fence is not read again for each mark in it.
        else:
            fresh, next_try = at, 0
        return fresh == at

    def last_fresh(start: int, end: int) -> int | None:
        """If the last is in code, the one before its fence is tried too."""
        for _ in range(2):
            if not (last := _LAST_PLAIN_BLOCK.match(text, start, end)):
                break
            if is_fresh(last.end()):
                return last.end()
            end = max(start, text.rfind("```", start, last.end()))
        return None

    for start, end in pairwise([-1, *places, len(text)]):
        blocks = (each.end() for each in _PLAIN_BLOCK.finditer(text, start, end))
        first = next((at for at in blocks if at >= next_try and is_fresh(at)), None) if start >= 0 else 0
        if first is None:
            continue
        if end == len(text):
            yield first, end, ""
        elif last := last_fresh(first, end):
            yield first, last, ""
