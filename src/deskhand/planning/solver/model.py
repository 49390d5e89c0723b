"""What the solver works with. A time is a number of minutes from the start of the plan."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter, sub
from typing import NamedTuple

NEVER = 10**12
MIN_BLOCK = 15

Slot = tuple[int, int]


class Job(NamedTuple):
    id: str
    minutes: int
    earliest: int = 0
    due: int = NEVER
    priority: int = 0
    """Lower is more important."""
    after: str | None = None
    """A job that must be finished first. It comes earlier in the list of jobs."""


class Placed(NamedTuple):
    job: str
    start: int
    end: int


@dataclass(frozen=True)
class BlockRules:
    """How work may be cut up."""

    shortest: int
    longest: int
    pause: int = 0
    """Between two pieces of one job, and after a stretch."""
    stretch: int = NEVER
    """The most work without a pause, whichever jobs it is for."""

    def length(self, left: int, room: int, whole: bool = False) -> int:
        """The longest piece that fits and leaves no scrap; 0 if there is none."""
        most = min(self.longest, room)
        if left <= most:
            return left
        length = min(most, left - self.shortest)
        return length if length >= self.shortest and not whole else 0


class FreeTime:
    """Slots in order, none touching another."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self.slots = slots
        self._ends = list(map(itemgetter(1), slots))
        self._totals = [0, *accumulate(map(sub, self._ends, map(itemgetter(0), slots)))]

    def slot_from(self, time: int) -> Slot | None:
        """What is left of the slot that `time` is in, or else the next slot."""
        index = bisect_right(self._ends, time)
        return (max(time, self.slots[index][0]), self._ends[index]) if index < len(self._ends) else None

    def until(self, time: int) -> int:
        """The free minutes before `time`."""
        index = bisect_right(self._ends, time)
        return self._totals[index] + (max(0, time - self.slots[index][0]) if index < len(self._ends) else 0)
