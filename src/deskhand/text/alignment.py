"""Where two sequences differ, in bounded time and memory."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import count
from operator import lt
from typing import Any, NamedTuple

# An exact comparison keeps one bit for each pair of items.
_EXACT_PAIRS = 100_000_000
_SLICE_ITEMS = 5_000
_ANCHOR_LENGTHS = (1, 4, 16)


class Gap(NamedTuple):
    """`old[old_start:old_end]` stands where `new[new_start:new_end]` does."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Alignment(NamedTuple):
    gaps: list[Gap]
    approximate: bool
    """The gaps turn the old sequence into the new, but may be wider than they need be."""


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> Alignment:
    """Find the gaps around a longest common subsequence, or around a long one if the input is huge."""
    known: dict[Hashable, int] = {}
    number_of, numbers = known.setdefault, count()
    left, right = list(map(number_of, old, numbers)), list(map(number_of, new, numbers))
    whole = _trim(left, right, Gap(0, len(left), 0, len(right)))
    return Alignment(list(_gaps(left, right, whole, _ANCHOR_LENGTHS)), _pairs(whole) > _EXACT_PAIRS)


def longest_chain(pairs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of pairs sorted by their first number, the most whose second numbers rise too."""
    positions = [position for _, position in pairs]
    if all(map(lt, positions, positions[1:])):  # Nothing was moved, as after most edits.
        return list(pairs)
    tails: list[int] = []
    tail_indexes: list[int] = []
    previous: list[int] = []
    for index, position in enumerate(positions):
        length = bisect_left(tails, position)
        previous.append(tail_indexes[length - 1] if length else -1)
        if length == len(tails):
            tails.append(position)
            tail_indexes.append(index)
        else:
            tails[length], tail_indexes[length] = position, index
    found = []
    index = tail_indexes[-1] if tail_indexes else -1
    while index >= 0:
        found.append(pairs[index])
        index = previous[index]
    return found[::-1]


def _pairs(gap: Gap) -> int:
    return (gap.old_end - gap.old_start) * (gap.new_end - gap.new_start)


def _trim(old: list[int], new: list[int], gap: Gap) -> Gap:
    old_start, old_end, new_start, new_end = gap
    while old_start < old_end and new_start < new_end and old[old_start] == new[new_start]:
        old_start, new_start = old_start + 1, new_start + 1
    while old_start < old_end and new_start < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return Gap(old_start, old_end, new_start, new_end)


def _gaps(old: list[int], new: list[int], gap: Gap, anchor_lengths: tuple[int, ...]) -> Iterator[Gap]:
    """Within one that is trimmed."""
    if (pairs := _pairs(gap)) == 0:
        if gap.old_start < gap.old_end or gap.new_start < gap.new_end:
            yield gap
    elif pairs <= _EXACT_PAIRS:
        yield from _exact(old, new, gap)
    else:
        parts = _between_anchors(old, new, gap, anchor_lengths[0]) if anchor_lengths else _slices(gap)
        for part in parts:
            yield from _gaps(old, new, _trim(old, new, part), anchor_lengths[1:])


def _exact(old: list[int], new: list[int], gap: Gap) -> Iterator[Gap]:
    old_start, old_end, new_start, new_end = gap
    old_at, new_at = old_start, new_start
    for block in _editops()(old[old_start:old_end], new[new_start:new_end]).as_matching_blocks():
        old_match, new_match = old_start + block.a, new_start + block.b
        if old_at < old_match or new_at < new_match:
            yield Gap(old_at, old_match, new_at, new_match)
        old_at, new_at = old_match + block.size, new_match + block.size


@cache
def _editops() -> Any:
    from rapidfuzz.distance import Indel  # Slow to load, and most commands compare no text.

    return Indel.editops


def _between_anchors(old: list[int], new: list[int], gap: Gap, length: int) -> Iterator[Gap]:
    in_old = _unique_runs(old, gap.old_start, gap.old_end, length)
    in_new = _unique_runs(new, gap.new_start, gap.new_end, length)
    old_at, new_at = gap.old_start, gap.new_start
    for old_anchor, new_anchor in longest_chain(
        [(position, in_new[run]) for run, position in in_old.items() if run in in_new]
    ):
        if old_at < old_anchor or new_at < new_anchor:
            yield Gap(old_at, old_anchor, new_at, new_anchor)
        old_at, new_at = old_anchor + 1, new_anchor + 1
    yield Gap(old_at, gap.old_end, new_at, gap.new_end)


def _unique_runs(items: list[int], start: int, end: int, length: int) -> dict[int, int]:
    # Hashes save memory; two runs that collide must still begin alike to be anchored together.
    shifted = (items[start + offset : end] for offset in range(length))
    runs = [hash(run) << 32 | run[0] for run in zip(*shifted, strict=False)]
    counts = Counter(runs)
    return {run: start + offset for offset, run in enumerate(runs) if counts[run] == 1}


def _slices(gap: Gap) -> Iterator[Gap]:
    old_length, new_length = gap.old_end - gap.old_start, gap.new_end - gap.new_start
    parts = max(old_length, new_length) // _SLICE_ITEMS + 1
    for index in range(parts):
        yield Gap(
            gap.old_start + old_length * index // parts,
            gap.old_start + old_length * (index + 1) // parts,
            gap.new_start + new_length * index // parts,
            gap.new_start + new_length * (index + 1) // parts,
        )
