"""The identities of a text's characters."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import add, sub
from typing import NamedTuple

NEW = -1
"""The source of a piece that a change wrote itself."""
FILLER = 1 << 32
"""From here up to the first real id are those of white space that an undo had to make up."""

_FIRST_REAL = 1 << 56
_COPY_SHIFT = 112


class IdRun(NamedTuple):
    """Characters with consecutive ids.

    A change's lineage is a list of these *pieces* that spells the new text. There `first` may also be `NEW`
    or, if it is below `FILLER`, an offset in the old text.
    """

    first: int
    size: int


class Extent(NamedTuple):
    start: int
    first: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size


def birth(change: int, position: int) -> int:
    """A character's id is this, for the journal entry that wrote it, plus its offset in that text."""
    return (change << 24 | position) << 32


def copy_of(original: int, place: int) -> int:
    """An id of its own for a copy, which still names the original. `place` is the id that it would have."""
    return place << _COPY_SHIFT | original_of(original)


def is_real(identity: int) -> bool:
    """Whether it is no filler."""
    return identity >= _FIRST_REAL


def is_copy(identity: int) -> bool:
    return identity >> _COPY_SHIFT > 0


def original_of(identity: int) -> int:
    return identity & ((1 << _COPY_SHIFT) - 1)


def originals_of(ids: Ids) -> Ids:
    return Ids((original_of(first), size) for first, size in ids.runs())


def origin_of(identity: int) -> tuple[int, int, int]:
    """The change, position and offset at which a character was first written, however it was copied since."""
    entry, offset = divmod(original_of(identity), 1 << 32)
    return *divmod(entry, 1 << 24), offset


def made_in(identity: int) -> int:
    """The number of the change that wrote this character, or made this copy of it."""
    return (identity >> _COPY_SHIFT or identity) >> 56


class Ids:
    """An id for each character of a text, held as runs. It is never changed."""

    def __init__(self, runs: Iterable[tuple[int, int]] = ()) -> None:
        self._firsts: list[int] = []
        self._bounds = [0]
        for first, size in runs:
            self._append(first, size)

    @classmethod
    def joined(cls, parts: Iterable[Ids]) -> Ids:
        result = cls()
        for part in parts:
            result._extend(part, 0, part._bounds[-1])
        return result

    def __len__(self) -> int:
        return self._bounds[-1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ids) and (self._bounds, self._firsts) == (other._bounds, other._firsts)

    def at(self, offset: int) -> int:
        index = bisect_right(self._bounds, offset) - 1
        return self._firsts[index] + offset - self._bounds[index]

    def runs(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
        """Each as its first id and its size."""
        part = self if not start and end is None else self.cut(start, len(self) if end is None else end)
        return zip(part._firsts, map(sub, part._bounds[1:], part._bounds), strict=True)

    def cut(self, start: int, end: int) -> Ids:
        result = Ids()
        result._extend(self, start, min(end, self._bounds[-1]))
        return result

    def after(self, pieces: Iterable[Sequence[int]], born: int = NEW) -> Ids:
        """The ids of the text that these pieces make of this one. New characters count from `born`."""
        result = Ids()
        for source, size in pieces:
            if source == NEW:
                result._append(born + len(result), size)
            elif source >= FILLER:
                result._append(source, size)
            else:
                result._extend(self, source, source + size)
        return result

    def find(self, identity: int) -> int | None:
        return next((place.start for place in self.places([IdRun(identity, 1)])), None)

    def places(self, wanted: Iterable[tuple[int, int]]) -> Iterator[Extent]:
        """Where those of the ids are that are here at all, in the order in which they are wanted."""
        (firsts, reaches, indexes), bounds = self._by_id, self._bounds
        for low, size in wanted:
            high = low + size
            for at in range(bisect_right(reaches, low), bisect_left(firsts, high)) if is_real(low) else ():
                first, index = firsts[at], indexes[at]
                begin, stop = max(first, low), min(first + bounds[index + 1] - bounds[index], high)
                if begin < stop:
                    yield Extent(bounds[index] + begin - first, begin, stop - begin)

    def overlaps(self, other: Ids) -> bool:
        fewer, more = sorted((self, other), key=lambda each: len(each._firsts))
        return bool(fewer) and any(more.places(fewer.runs()))

    def without(self, other: Ids) -> Ids:
        # The side with fewer runs is looked up in the other.
        is_fewer = len(other._firsts) <= len(self._firsts)
        wanted = other.runs() if is_fewer else (each[1:] for each in other.places(self.runs()))
        result, at = Ids(), 0
        for start, _, size in sorted(self.places(wanted)) if self and other else ():
            result._extend(self, at, start)
            at = max(at, start + size)
        result._extend(self, at, len(self))
        return result

    @cached_property
    def _by_id(self) -> tuple[list[int], list[int], list[int]]:
        """The runs by their first ids, and the highest id up to each: white space can be here twice."""
        firsts, bounds = self._firsts, self._bounds
        indexes = sorted(range(len(firsts)), key=firsts.__getitem__)
        ends = list(map(add, firsts, map(sub, bounds[1:], bounds)))
        return sorted(firsts), list(accumulate(map(ends.__getitem__, indexes), max)), indexes

    def _append(self, first: int, size: int) -> None:
        bounds = self._bounds
        if self._firsts and self._firsts[-1] + bounds[-1] - bounds[-2] == first:
            bounds[-1] += size
        elif size:
            self._firsts.append(first)
            bounds.append(bounds[-1] + size)

    def _extend(self, other: Ids, start: int, end: int) -> None:
        """Most of a long text is kept by every change, so its runs are copied in bulk."""
        if start >= end:
            return
        bounds = other._bounds
        low, high = bisect_right(bounds, start), bisect_left(bounds, end)
        self._append(other._firsts[low - 1] + start - bounds[low - 1], min(end, bounds[low]) - start)
        if low < high:
            shift = self._bounds[-1] - bounds[low]
            self._firsts += other._firsts[low:high]
            self._bounds += [each + shift for each in bounds[low + 1 : high]]
            self._bounds.append(end + shift)
