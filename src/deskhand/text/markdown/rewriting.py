"""Changing a text for the parser, and finding the way back to where each character was written."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

Change = tuple[int, int, str]
"""A range, and what takes its place."""


class Rewrite:
    def __init__(self, text: str, changes: Sequence[Change]) -> None:
        """The changes are in order, and do not overlap."""
        kept_from = [0, *(end for _, end, _ in changes)]
        spans = zip(kept_from, changes, strict=False)
        pieces = [piece for at, (start, _, new) in spans for piece in (text[at:start], new)]
        self.text = "".join([*pieces, text[kept_from[-1] :]])
        self._changes = changes
        self._ends = list(accumulate(map(len, pieces)))[1::2]
        self._starts = [end - len(new) for end, (_, _, new) in zip(self._ends, changes, strict=True)]
        self._shifts = [old - new for old, new in zip(kept_from, [0, *self._ends], strict=True)]

    def start_of(self, position: int) -> int:
        """Where the character at a position came from: after anything that was cut just before it."""
        index = bisect_right(self._ends, position)
        if index < len(self._starts) and self._starts[index] < position:
            return self._changes[index][0]
        return position + self._shifts[index]

    def end_of(self, position: int) -> int:
        """Where the character before a position ended: before anything that was cut just after it."""
        index = bisect_left(self._starts, position)
        if index and position < self._ends[index - 1]:
            return self._changes[index - 1][1]
        return position + self._shifts[index]

    def seams(self, start: int, end: int) -> list[int]:
        """The positions inside a range at which something was cut."""
        return self._ends[bisect_right(self._ends, start) : bisect_left(self._ends, end)]
