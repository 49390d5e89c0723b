"""The tools that read the schedule."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from deskhand.calendars.plan.status import receiving_calendar
from deskhand.planning.days import MINUTE, iso, minutes_between, next_round_time
from deskhand.planning.schedule.conflicts import view_work
from deskhand.planning.schedule.open_time import gaps
from deskhand.planning.schedule.ranges import read_span, refresh_range
from deskhand.planning.schedule.risk import at_risk
from deskhand.planning.schedule.timetable import Timetable
from deskhand.planning.schedule.views import (
    BlockedView,
    BlockView,
    DueView,
    EventView,
    Shortfall,
    SpanView,
    view_blocked,
    view_deadlines,
    view_event,
    view_span,
    warn_of_calendars,
)
from deskhand.planning.solver import MIN_BLOCK
from deskhand.planning.tasks.lists import list_names
from deskhand.planning.tasks.search import due_between, overdue
from deskhand.planning.tasks.tables import READ
from deskhand.planning.time_tracking.entries import running_timer
from deskhand.planning.time_tracking.timer import EntryView
from deskhand.settings.values import settings_of
from deskhand.toolkit import ASSISTANT_ONLY, EVERYONE, Context, Message, Model, Synonyms, tool

_MAX_DUE = 100
_MAX_OVERDUE = 50

Start = Annotated[str, Synonyms("date", "day", "from")]


class CalendarView(Model):
    now: str
    timezone: str
    events: list[EventView]
    blocks: list[BlockView]
    blocked: list[BlockedView]
    free_minutes: int
    at_risk: list[Shortfall]
    warnings: list[str]


class Agenda(CalendarView):
    weekday: str
    working_hours: str
    start: str
    end: str
    lists: list[str]
    due: list[DueView]
    timer: EntryView | None
    plan_calendar: str | None


class Unavailable(SpanView):
    reasons: list[str]


class UnavailableRanges(Model):
    ranges: list[Unavailable]


class Schedule(Model):
    blocks: list[BlockView]
    free: list[SpanView]


@tool(effect="read", idempotent=True, scope=READ, audience=EVERYONE, refresh=refresh_range)
def get_agenda(ctx: Context, start: Start | None = None, end: str | None = None) -> Agenda:
    """The clock, calendar events, blocks of work, free time, deadlines and what is at risk, for today or a
    range ("tomorrow", "next week"). Call it first for any question about time, and do no date arithmetic."""
    tx, settings = ctx.tx, settings_of(ctx.tx)
    first, last = read_span(tx, start, end)
    return Agenda(
        **vars(view_calendar(ctx, first, last)),
        weekday=f"{tx.now.astimezone(settings.zone):%A}",
        working_hours=settings.working_hours,
        start=iso(tx, first),
        end=iso(tx, last),
        lists=list_names(tx),
        due=_due(ctx, first, last),
        timer=EntryView.of(ctx, timer) if (timer := running_timer(tx)) else None,
        plan_calendar=receiving_calendar(tx),
    )


@tool(effect="read", idempotent=True, scope=READ, audience=ASSISTANT_ONLY, refresh=refresh_range)
def get_unavailable_ranges(ctx: Context, start: Start, end: str) -> UnavailableRanges:
    """The time in which no work can go, merged: outside working hours, blocked, or busy in a calendar. For
    placed work and free slots, use get_schedule."""
    first, last, timetable = _read(ctx, start, end)
    off_hours = [
        (*span, "outside working hours") for span in gaps(first, last, timetable.working(first, last))
    ]
    taken = [(each.start, each.end, each.title or "") for each in timetable.busy if not each.task]
    merged: list[tuple[datetime, datetime, list[str]]] = []
    for begins, ends, reason in sorted(off_hours + taken):
        if merged and begins <= merged[-1][1]:
            earlier, until, reasons = merged.pop()
            merged.append((earlier, max(until, ends), reasons if reason in reasons else [*reasons, reason]))
        else:
            merged.append((begins, ends, [reason]))
    return UnavailableRanges(
        ranges=[
            Unavailable(
                start=iso(ctx.tx, max(first, begins)), end=iso(ctx.tx, min(last, ends)), reasons=reasons
            )
            for begins, ends, reasons in merged
        ]
    )


@tool(effect="read", idempotent=True, scope=READ, audience=ASSISTANT_ONLY, refresh=refresh_range)
def get_schedule(
    ctx: Context, start: Start, end: str, minutes: Annotated[int, Field(ge=1, le=1440)] = MIN_BLOCK
) -> Schedule:
    """Placed work, and the free slots that are at least minutes long. Look here before schedule_tasks, to
    offer the person a choice of times."""
    first, last, timetable = _read(ctx, start, end)
    free = timetable.free(max(first, next_round_time(ctx.tx.now)), last)
    fitting = [view_span(ctx.tx, begins, ends) for begins, ends in free if ends - begins >= minutes * MINUTE]
    return Schedule(blocks=view_work(ctx, timetable), free=fitting)


def view_calendar(ctx: Context, first: datetime, last: datetime) -> CalendarView:
    tx = ctx.tx
    warn_of_calendars(ctx, first, last)
    timetable = Timetable(tx, first, last)
    return CalendarView(
        now=iso(tx, tx.now),
        timezone=settings_of(tx).zone.key,
        events=[view_event(tx, event) for event in timetable.events],
        blocks=view_work(ctx, timetable),
        blocked=[view_blocked(tx, each) for each in timetable.busy if each.kind == "blocked"],
        free_minutes=sum(minutes_between(*span) for span in timetable.free(max(first, tx.now), last)),
        at_risk=at_risk(ctx, last),
        warnings=[],
    )


def _read(ctx: Context, start: str | None, end: str | None) -> tuple[datetime, datetime, Timetable]:
    first, last = read_span(ctx.tx, start, end)
    warn_of_calendars(ctx, first, last)
    return first, last, Timetable(ctx.tx, first, last)


def _due(ctx: Context, start: datetime, end: datetime) -> list[DueView]:
    """A range that holds the present also shows what is overdue."""
    tx = ctx.tx
    late = overdue(tx, limit=_MAX_OVERDUE + 1) if start <= tx.now < end else []
    within = due_between(tx, start, end, limit=_MAX_DUE + 1)
    if len(late) > _MAX_OVERDUE or len(within) > _MAX_DUE:
        ctx.warn(
            Message("More tasks are due than are listed.", agent="find_tasks with due pages through them.")
        )
    return view_deadlines(
        tx, {task.id: task for task in (*late[-_MAX_OVERDUE:], *within[:_MAX_DUE])}.values()
    )
