"""The work that falls due in a stretch of time, read as lightly as each task allows.

Most tasks are *simple*: all of their estimate is still to be done, at any time before their deadline. A few
columns say all there is to know of those. The others need `workload`.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, tzinfo
from functools import lru_cache
from typing import Any, NamedTuple

from deskhand.planning.days import DAY, end_of
from deskhand.planning.schedule.tables import BLOCKS
from deskhand.planning.tasks.search import expiring
from deskhand.planning.tasks.tables import TASKS, Priority, Task
from deskhand.planning.time_tracking.entries import TIME_ENTRIES
from deskhand.settings.values import settings_of
from deskhand.toolkit import Table, Transaction, moment_from_text, reusable

FIRST_REACH = 60
"""How many estimated tasks are read before it is asked whether the rest can matter."""
_MAX_GROWTH = 16


class DueRange(NamedTuple):
    """The deadlines that pass from `start`, or from the first of all, until just before `end`."""

    start: datetime | None
    end: datetime

    def holds(self, due: datetime) -> bool:
        return due < self.end and (self.start is None or due >= self.start)


class SimpleTask(NamedTuple):
    id: str
    title: str
    deadline: date
    estimate_minutes: int
    priority: Priority | None
    position: str

    @property
    def is_open(self) -> bool:
        return True


def simple_tasks(tx: Transaction, stretch: DueRange) -> list[SimpleTask]:
    rows = tx.values(TASKS, SimpleTask._fields, *expiring(tx, *stretch), _is_simple(started_by(tx.now)))
    return list(map(SimpleTask._make, rows))


class EarlierMinutes:
    """The estimates of the simple tasks that are due before a time, read backwards as far as is asked."""

    def __init__(self, tx: Transaction, end: datetime) -> None:
        self.by_deadline: Counter[datetime] = Counter()
        self._tx, self._passed = tx, 0
        self._unread_until: datetime | None = end

    def exceed(self, minutes: int, since: datetime | None = None) -> bool:
        """Whether those due from `since` on do. The reading stops once that is plain."""
        while (found := self.by_deadline.total()) <= minutes:
            if (end := self._unread_until) is None or end == since:
                return False
            # A little further than would do if the rest were like those so far.
            likely = self._passed * (minutes - found) // (found + 1)
            reach = max(FIRST_REACH, min(likely + likely // 8, _MAX_GROWTH * self._passed), self._passed // 4)
            start = _deadline_after(self._tx, DueRange(since, end), reach, "-open_deadline") or since
            self._passed += max(reach + 1, self._read(DueRange(start, end)))
            self._unread_until = start
        return True

    def _read(self, stretch: DueRange) -> int:
        """Gives the number of tasks."""
        tx, zone = self._tx, settings_of(self._tx).zone
        conditions = (*expiring(tx, *stretch), _is_simple(started_by(tx.now)))
        rows = tx.values(TASKS, ["open_deadline", "sum(estimate_minutes)", "count()"], *conditions)
        for deadline, minutes, _ in rows:
            self.by_deadline[_passing(deadline, zone)] += int(minutes)
        return sum(tasks for _, _, tasks in rows)


def other_tasks(tx: Transaction, stretch: DueRange) -> list[Task]:
    """Those that are not simple, and have an estimate, subtasks or blocks."""
    return tx.find(TASKS, *expiring(tx, *stretch), _is_other(started_by(tx.now)))


def widening(tx: Transaction, whole: DueRange) -> Iterator[DueRange]:
    """Ever longer parts of a stretch, from its start. The last is all of it."""
    reach = 2 * FIRST_REACH  # Seldom are nearly all of them at risk.
    is_one_deadline = whole.start == whole.end - whole.end.resolution
    while not is_one_deadline and (due := _deadline_after(tx, whole, reach, "open_deadline")):
        yield DueRange(whole.start, due + due.resolution)
        reach *= 4
    yield whole


def _deadline_after(tx: Transaction, stretch: DueRange, count: int, order: str) -> datetime | None:
    """When the estimated task is due that comes after so many others."""
    conditions = (*expiring(tx, *stretch), _has_estimate())
    found = tx.values(TASKS, ["open_deadline"], *conditions, order_by=[order], limit=1, offset=count)
    return _passing(found[0][0], settings_of(tx).zone) if found else None


@lru_cache(maxsize=2048)
def _passing(stored_deadline: str, zone: tzinfo) -> datetime:
    return end_of(moment_from_text(stored_deadline), zone)


def started_by(now: datetime) -> date:
    """A day that has begun in every zone."""
    return now.date() - DAY


def is_untouched(started: date) -> Any:
    """Simple, but for its family."""
    column = TASKS.c
    may_start = column.not_before.is_(None) | (column.not_before < started)
    is_flexible = column.estimate_minutes.is_not(None) & column.open_fixed.is_(None) & may_start
    return is_flexible & ~_is_linked(BLOCKS, "task") & ~_is_linked(TIME_ENTRIES, "task")


@reusable
def _is_simple(started: date) -> Any:
    return is_untouched(started) & TASKS.c.parent.is_(None) & ~_is_linked(TASKS, "parent")


@reusable
def _is_other(started: date) -> Any:
    takes_time = _has_estimate().written_out() | _is_linked(TASKS, "parent") | _is_linked(BLOCKS, "task")
    return takes_time & ~_is_simple(started).written_out()


@reusable
def _has_estimate() -> Any:
    return TASKS.c.estimate_minutes.is_not(None)


def _is_linked(table: Table[Any], link: str) -> Any:
    """A condition on a task: some record of the table points at it."""
    from sqlalchemy import literal_column, select

    other = table.c.id.table.alias().c
    is_its = other.owner == TASKS.c.owner, other[link] == TASKS.c.id
    return select(literal_column("1")).where(*is_its).exists()  # With `*`, SQLite opens the table too.
