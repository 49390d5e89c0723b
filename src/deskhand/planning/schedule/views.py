"""The schedule as results show it."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Protocol

from deskhand.calendars.events import CALENDAR_SCOPE, CalendarEvent, calendar_warnings, warn_of
from deskhand.planning.batches import find_by_keys
from deskhand.planning.days import end_of, iso
from deskhand.planning.schedule.tables import Block
from deskhand.planning.schedule.timetable import Busy, Timetable
from deskhand.planning.tasks.tables import TASKS, Task
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context, Model, Transaction

_UNNAMED_EVENT = "Busy"


class HasDeadline(Protocol):
    """A task, or as much of it as was read."""

    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def deadline(self) -> date | None: ...
    @property
    def is_open(self) -> bool: ...


class SpanView(Model):
    start: str
    end: str


class BlockView(Model):
    id: str | None
    task: str
    title: str
    start: str
    end: str
    overlaps: list[str] | None = None
    done: bool | None = None


class BlockedView(SpanView):
    id: str
    reason: str


class EventView(SpanView):
    title: str
    busy: bool
    all_day: bool | None
    calendar: str


class DueView(Model):
    id: str
    title: str
    deadline: str
    overdue: bool | None


class Shortfall(Model):
    id: str
    title: str
    deadline: str
    short_minutes: int
    overdue: bool | None = None


class Unplaced(Model):
    id: str
    title: str
    minutes: int | None
    reason: str


def view_span(tx: Transaction, start: datetime, end: datetime) -> SpanView:
    return SpanView(start=iso(tx, start), end=iso(tx, end))


def view_blocks(tx: Transaction, blocks: Sequence[Busy], timetable: Timetable) -> list[BlockView]:
    overlapped = [
        [each for each in timetable.during(*block[:2], [block.id]) if each not in timetable.giving_way]
        for block in blocks
    ]
    tasks = tasks_of(tx, [*blocks, *(each for others in overlapped for each in others)])
    return [
        BlockView(
            id=block.id,
            task=block.task,
            title=tasks[block.task].title,
            start=iso(tx, block.start),
            end=iso(tx, block.end),
            overlaps=[title_of(tx, each, tasks) for each in others] or None,
            done=bool(tasks[block.task].done_at) or None,
        )
        for block, others in zip(blocks, overlapped, strict=True)
        if block.task
    ]


def view_placed(ctx: Context, blocks: Sequence[Block]) -> list[BlockView]:
    """Blocks that this call has placed, with a warning if the calendars may not know all about that time."""
    if not blocks:
        return []
    start, end = min(block.start for block in blocks), max(block.end for block in blocks)
    warn_of_calendars(ctx, start, end)
    in_order = sorted(map(Busy.of, blocks), key=lambda block: block.start)
    return view_blocks(ctx.tx, in_order, Timetable(ctx.tx, start, end))


def view_blocked(tx: Transaction, blocked: Busy) -> BlockedView:
    assert blocked.id and blocked.title
    return BlockedView(
        id=blocked.id, reason=blocked.title, start=iso(tx, blocked.start), end=iso(tx, blocked.end)
    )


def view_event(tx: Transaction, event: CalendarEvent) -> EventView:
    may_read = tx.caller_holds(CALENDAR_SCOPE)
    return EventView(
        title=event.title if may_read else _UNNAMED_EVENT,
        start=iso(tx, event.start),
        end=iso(tx, event.end),
        busy=event.busy,
        all_day=event.all_day or None,
        calendar=event.calendar if may_read else "",
    )


def view_deadlines(tx: Transaction, tasks: Iterable[Task]) -> list[DueView]:
    return [
        DueView(id=task.id, title=task.title, deadline=iso(tx, task.deadline), overdue=overdue_flag(tx, task))
        for task in tasks
        if task.deadline
    ]


def overdue_flag(tx: Transaction, task: HasDeadline) -> bool | None:
    """`None` in place of false, which results leave out."""
    return (task.is_open and task.deadline and end_of(task.deadline, settings_of(tx).zone) <= tx.now) or None


def view_shortfalls(tx: Transaction, short: Iterable[tuple[HasDeadline, int]]) -> list[Shortfall]:
    """Minutes are added up for each task that has the deadline."""
    views: dict[str, Shortfall] = {}
    for task, minutes in short:
        if minutes > 0 and task.id in views:
            views[task.id].short_minutes += minutes
        elif minutes > 0 and task.deadline:
            views[task.id] = Shortfall(
                id=task.id,
                title=task.title,
                deadline=iso(tx, task.deadline),
                short_minutes=minutes,
                overdue=overdue_flag(tx, task),
            )
    return list(views.values())


def warn_of_calendars(ctx: Context, start: datetime, end: datetime) -> None:
    warn_of(ctx, calendar_warnings(ctx.tx, start, end))


def tasks_of(tx: Transaction, things: Iterable[Busy]) -> dict[str, Task]:
    return {
        task.id: task for task in find_by_keys(tx, TASKS, "id", {each.task for each in things if each.task})
    }


def title_of(tx: Transaction, busy: Busy, tasks: dict[str, Task]) -> str:
    if busy.kind == "event" and not tx.caller_holds(CALENDAR_SCOPE):
        return _UNNAMED_EVENT
    return tasks[busy.task].title if busy.task in tasks else busy.title or ""
