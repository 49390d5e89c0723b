"""The parts of two versions in which a change lies, sentence by sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deskhand.text.lineage.sentences import Layout, Sentence
from deskhand.text.passages import Passage

# The block that was changed, and its neighbour, by which what was cut finds its way back.
_BLOCKS = 2


class Region(NamedTuple):
    """Outside its regions a change leaves every character as it was."""

    old_span: tuple[int, int]
    new_span: tuple[int, int]
    old: list[Sentence]
    new: list[Sentence]
    untouched: list[tuple[int, int]]
    """The sentences that no passage reached, by their indexes in `old` and `new`."""


def regions_of(before: Layout, after: Layout, passages: Sequence[Passage]) -> Iterator[Region]:
    shift = 0
    for start, end, group in _grouped(before, passages):
        growth = sum(len(each.new) - len(each.old) for each in group)
        new_span = start + shift, end + shift + growth
        old, new = before.sentences(start, end), after.sentences(*new_span)
        yield Region((start, end), new_span, old, new, list(_untouched(old, new, group, shift)))
        shift += growth


def _grouped(before: Layout, passages: Sequence[Passage]) -> Iterator[tuple[int, int, list[Passage]]]:
    start = end = settled = 0
    group: list[Passage] = []
    for passage in passages:
        # One that ends in the same block as the last reaches no further than that did.
        if not group or passage.end >= settled:
            own = before.widened(passage.start, passage.end, 1)
            low, high = before.widened(*own, _BLOCKS - 1)
            if group and low > end:
                yield start, end, group
                group = []
            start, end = start if group else low, max(high, end)
            settled = passage.end + len(before.text[passage.end : own[1]].rstrip()) // 2
        group.append(passage)
    if group:
        yield start, end, group


def _untouched(
    old: list[Sentence], new: list[Sentence], passages: list[Passage], shift: int
) -> Iterator[tuple[int, int]]:
    indexes = {sentence[:2]: index for index, sentence in enumerate(new)}
    ahead = passages[::-1]
    for index, (start, end, *_) in enumerate(old):
        while ahead and ahead[-1].end <= start:
            passed = ahead.pop()
            shift += len(passed.new) - len(passed.old)
        if not (ahead and ahead[-1].start < end) and (start + shift, end + shift) in indexes:
            yield index, indexes[start + shift, end + shift]
