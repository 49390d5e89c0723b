"""Time spent on tasks, as it is stored. The running timer is the entry that has no end yet."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from deskhand.planning.batches import batches
from deskhand.planning.days import day_of, words
from deskhand.planning.tasks.tables import READ, TASKS, WRITE
from deskhand.settings.values import settings_of
from deskhand.text.short_forms import duration_words
from deskhand.toolkit import Guard, Record, Refusal, Table, Transaction, Verb


class TimeEntry(Record):
    task: str
    start: datetime
    end: datetime | None = None
    manual: bool = False
    """Typed in or corrected, and not measured."""
    day_only: bool = False
    """Only its day was given, so its start and end are just somewhere in that day."""

    def minutes_until(self, moment: datetime) -> int:
        return whole_minutes(self.start, min(moment, self.end or moment))


def whole_minutes(start: datetime, end: datetime) -> int:
    return max(0, int((end - start).total_seconds() + 30) // 60)


def _one_timer(tx: Transaction, entry: TimeEntry) -> None:
    if entry.end is None:
        for other in tx.find(TIME_ENTRIES, running="yes"):
            if other.id != entry.id:
                problem = f"The timer is running on “{tx.require(TASKS, other.task).title}”."
                raise Refusal("conflict", problem, "Stop it first.", entry=other.id)


def _phrase(tx: Transaction, before: TimeEntry | None, after: TimeEntry | None) -> tuple[Verb, str]:
    if after is None:
        return Verb("remove time logged on", "removed time logged on"), ""
    if after.end is None:
        if before and before.end is None:
            return Verb("correct the timer on", "corrected the timer on"), ""
        return Verb("start the timer on", "started the timer on"), ""
    length = duration_words(after.minutes_until(after.end))
    if before and before.end is None:
        return Verb("stop the timer on", "stopped the timer on"), f" after {length}"
    when = f"{length} on {words(tx, day_of(after.start, settings_of(tx).zone))}"
    if before:
        return Verb("correct the time logged on", "corrected the time logged on"), f" to {when}"
    return Verb("log time on", "logged time on"), f" ({when})"


TIME_ENTRIES: Table[TimeEntry] = Table(
    TimeEntry,
    name="time_entries",
    history="undoable",
    read_scope=READ,
    write_scope=WRITE,
    noun="time entry",
    label="task",
    together=[["start", "end", "manual", "day_only"]],
    links={"task": "tasks"},
    indexes=[["end"], ["running"]],
    derived={"running": lambda entry: None if entry.end else "yes"},
    guards=[Guard(["end"], _one_timer)],
    verbs={"end": (Verb("stop", "stopped"), Verb("resume", "resumed"))},
    phrase=_phrase,
    quiet=["day_only"],
)


def running_timer(tx: Transaction) -> TimeEntry | None:
    return next(iter(tx.find(TIME_ENTRIES, running="yes")), None)


def stop_timer(
    tx: Transaction, *, on_task: str | None = None, at: datetime | None = None
) -> TimeEntry | None:
    """Stop the running timer, if there is one (and it is on that task). Gives the finished entry."""
    timer = running_timer(tx)
    if timer is None or on_task not in (None, timer.task):
        return None
    return tx.update(TIME_ENTRIES, timer.id, end=max(timer.start, at or tx.now))


def logged_minutes(tx: Transaction, task_ids: Iterable[str]) -> dict[str, int]:
    """Each task's own finished entries, added up. A task with none counts 0."""
    logged = Counter(dict.fromkeys(task_ids, 0))
    for wanted in batches(TIME_ENTRIES, "task", logged):
        for task, start, end in tx.values(TIME_ENTRIES, ["task", "start", "end"], wanted):
            logged[task] += whole_minutes(start, end or start)
    return logged


def entries_between(tx: Transaction, start: datetime, end: datetime) -> list[TimeEntry]:
    """Those that touch the range, the running one included, by their start."""
    found = tx.find(TIME_ENTRIES, TIME_ENTRIES.c.end >= start, TIME_ENTRIES.c.start < end)
    if (timer := running_timer(tx)) and timer.start < end and tx.now >= start:
        found.append(timer)
    return sorted(found, key=lambda entry: (entry.start, entry.revision))
