"""Everything that takes up time, from whichever source, and the time that is left."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from deskhand.calendars.events import CalendarEvent, events_between
from deskhand.planning.days import MINUTE, Span
from deskhand.planning.repeats import load_repeat
from deskhand.planning.schedule.open_time import gaps, open_time, within
from deskhand.planning.schedule.tables import BLOCKED, BLOCKS, MAX_BLOCK, Block, BlockedRange
from deskhand.planning.tasks.lists import archived_lists
from deskhand.planning.tasks.tables import TASKS, Task
from deskhand.settings.values import settings_of
from deskhand.toolkit import Transaction, reusable


class Busy(NamedTuple):
    start: datetime
    end: datetime
    kind: Literal["block", "repeat", "blocked", "event"]
    """A `repeat` is a later occurrence of a fixed repeat, which has no record yet."""
    id: str | None = None
    task: str | None = None
    title: str | None = None
    """A block's is its task's, which is looked up only when it is shown."""
    despite: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: Block | BlockedRange) -> "Busy":
        if isinstance(record, Block):
            return cls(record.start, record.end, "block", record.id, record.task, None, record.despite)
        return cls(record.start, record.end, "blocked", record.id, title=record.reason)

    @property
    def key(self) -> str:
        """Names this thing at this time."""
        return f"{self.id or self.title} {self.start.timestamp():.0f} {self.end.timestamp():.0f}"


class Timetable:
    """One reading of a range. It does not follow later writes."""

    def __init__(self, tx: Transaction, start: datetime, end: datetime) -> None:
        self._settings = settings_of(tx)
        self._series = _series(tx)
        self._tx, self._range = tx, (start, end)
        # No block is longer than a day, so those that matter lie in one short stretch of the index.
        near = _starts_between(start - MAX_BLOCK, end)
        blocks = tx.values(BLOCKS, ["start", "end", "id", "task", "despite"], near, off=None)
        found = [
            *(Busy(row.start, row.end, "block", row.id, row.task, None, row.despite) for row in blocks),
            *map(Busy.of, tx.find(BLOCKED, _ends_after(start))),
            *(each for task in self._series for each in later_occurrences(tx, task, start, end)),
        ]
        self._own = [each for each in found if each.start < end and each.end > start]

    @cached_property
    def events(self) -> list[CalendarEvent]:
        return events_between(self._tx, *self._range)

    @cached_property
    def busy(self) -> list[Busy]:
        events = (Busy(each.start, each.end, "event", title=each.title) for each in self.events if each.busy)
        return sorted([*self._own, *events], key=_in_order)

    @cached_property
    def _long(self) -> list[Busy]:
        return [each for each in self.busy if each.end - each.start > MAX_BLOCK]

    @cached_property
    def _starts(self) -> list[datetime]:
        return [each.start for each in self.busy]

    @cached_property
    def giving_way(self) -> dict[Busy, list[Busy]]:
        """Later occurrences whose time other work holds, each with that work.

        They have no record for the guard to refuse, so this is what keeps a new, restored or undone series
        from booking time twice. Nothing new is placed in their time, which they get back if it comes free.
        """
        # Of two series, the one that was changed last is the newcomer.
        rank = {task.id: (task.revision, task.position) for task in self._series}
        found: dict[Busy, list[Busy]] = {}
        for own in sorted((x for x in self.busy if x.kind == "repeat"), key=lambda x: rank[x.task or ""]):
            holders = [
                other
                for other in self.in_the_way(own)
                if other.kind == "block"
                or (other.task and other not in found and rank[other.task] < rank[own.task or ""])
            ]
            if holders:
                found[own] = holders
        return found

    @property
    def work(self) -> list[Busy]:
        """The blocks, and the later occurrences that have their time."""
        return [each for each in self.busy if each.task and each not in self.giving_way]

    def in_the_way(self, own: Busy) -> list[Busy]:
        """What overlaps it, where neither was allowed to overlap the other."""
        return [
            other
            for other in self.during(own.start, own.end, [own.id])
            if other.key not in own.despite and own.key not in other.despite
        ]

    def during(self, start: datetime, end: datetime, ignoring: Collection[str | None] = ()) -> list[Busy]:
        """What overlaps a span, apart from the things with these ids."""
        cutoff = start - MAX_BLOCK
        near = self.busy[bisect_left(self._starts, cutoff) : bisect_left(self._starts, end)]
        earlier = [each for each in self._long if each.start < cutoff]
        return [each for each in earlier + near if each.end > start and each.id not in ignoring]

    def working(self, start: datetime, end: datetime) -> list[Span]:
        return self._settings.hours.intervals(start, end, self._settings.zone) if start < end else []

    def free(self, start: datetime, end: datetime, ignoring: Collection[str | None] = ()) -> list[Span]:
        """The working time that nothing takes up."""
        taken = sorted(each[:2] for each in self._own if each.id not in ignoring)
        return within(open_time(self._tx, start, end), gaps(start, end, taken))


def later_occurrences(tx: Transaction, task: Task, start: datetime, end: datetime) -> Iterator[Busy]:
    """The time that a fixed repeat will take after the occurrence in hand. What is past holds nothing."""
    assert task.repeat and task.occurrence and task.estimate_minutes
    repeat, zone = load_repeat(task.repeat), settings_of(tx).zone
    length = min(task.estimate_minutes * MINUTE, MAX_BLOCK)
    for begins in repeat.between(task.occurrence, max(start, tx.now) - length, end, zone):
        assert isinstance(begins, datetime)
        day = repeat.day_of(begins, zone).isoformat()
        if day not in task.exceptions:
            yield Busy(begins, begins + length, "repeat", f"{task.id}@{day}", task.id, task.title)


def fixed_tasks(tx: Transaction) -> list[Task]:
    return tx.find(TASKS, open_fixed="yes")


def _series(tx: Transaction) -> list[Task]:
    """A reopened occurrence may have a successor, which then stands for the series."""
    fixed = tx.until_write(fixed_tasks)
    archived = archived_lists(tx) if any(task.list for task in fixed) else set()
    return [task for task in fixed if task.list not in archived and not tx.count(TASKS, follows=task.id)]


@reusable
def _starts_between(first: datetime, last: datetime) -> Any:
    return BLOCKS.c.start.between(first, last)


@reusable
def _ends_after(moment: datetime) -> Any:
    return BLOCKED.c.end > moment


def _in_order(busy: Busy) -> tuple[datetime, datetime, str]:
    return busy.start, busy.end, busy.id or ""
