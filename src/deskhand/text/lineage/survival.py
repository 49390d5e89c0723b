"""How much of one text lives on in another."""

from typing import NamedTuple

from deskhand.text.lineage.ids import NEW
from deskhand.text.lineage.sentences import Layout, Sentence
from deskhand.text.lineage.tracing import trace

_SAMPLE = 50_000


class Survival(NamedTuple):
    of_shorter: float
    """The share of the shorter text that the two have in common."""
    of_longer: float
    kept: list[tuple[str, Sentence]]
    """The old sentences that are in the new text, whole or reworded."""
    lost: list[tuple[str, Sentence]]


def survival(before: str, after: str) -> Survival:
    """Of long texts, only the beginnings are compared."""
    before, after = before[:_SAMPLE], after[:_SAMPLE]
    found = trace(before, after)
    common = sum(_size(before[first : first + size]) for first, size in found.pieces if first != NEW)
    shorter, longer = sorted(max(_size(each), 1) for each in (before, after))
    cut = {each.start for each in found.cut}
    sentences = [(before[each.start : each.end], each) for each in Layout(before).sentences()]
    kept, lost = (
        [pair for pair in sentences if (pair[1].start in cut) == is_cut] for is_cut in (False, True)
    )
    return Survival(common / shorter, common / longer, kept, lost)


def _size(text: str) -> int:
    return len("".join(text.split()))
