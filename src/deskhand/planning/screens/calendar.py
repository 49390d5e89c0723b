"""The day and the week."""

from typing import Any, Literal

from deskhand.calendars.refresh import refresh_calendars
from deskhand.planning.batches import find_by_keys
from deskhand.planning.days import DAY, Span, day_of, end_of, iso, start_of
from deskhand.planning.schedule.agenda_tools import CalendarView, view_calendar
from deskhand.planning.schedule.open_time import gaps
from deskhand.planning.schedule.plans import DEFAULT_MAX_BLOCK_MINUTES
from deskhand.planning.schedule.ranges import read_span
from deskhand.planning.schedule.scheduling import DEFAULT_BLOCK_MINUTES
from deskhand.planning.schedule.views import (
    DueView,
    SpanView,
    view_deadlines,
    view_span,
)
from deskhand.planning.schedule.workload import workload
from deskhand.planning.screens.rows import Outline, Row, RowLimit, outline, view_rows
from deskhand.planning.tasks.draft_links import refresh_linked_drafts
from deskhand.planning.tasks.lists import INBOX, list_name
from deskhand.planning.tasks.search import due_between, search_tasks
from deskhand.planning.tasks.tables import TASKS
from deskhand.settings.values import settings_of
from deskhand.toolkit import PAGE_SIZE, PERSON_ONLY, PERSON_SCOPE, Context, Model, Session, Transaction, tool

_MAX_DEADLINES = 100
_MAX_UNSCHEDULED = 40


class Today(CalendarView):
    scheduled: list[Row]
    overdue: Outline
    due: Outline
    inbox: Outline


class UnscheduledTask(Model):
    """A task with work that has no time yet."""

    id: str
    title: str
    list: str | None
    deadline: str | None
    minutes: int | None
    block_minutes: int
    """How long one block of it should be."""
    has_blocks: bool


class Week(CalendarView):
    days: list[str]
    previous: str
    next: str
    off_hours: list[SpanView]
    due: list[DueView]
    unscheduled: list[UnscheduledTask]


def _refresh_today(session: Session, arguments: Any) -> None:
    refresh_calendars(session)
    refresh_linked_drafts(session, arguments)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_refresh_today)
def get_today(ctx: Context, limit: RowLimit = PAGE_SIZE) -> Today:
    """Show today's calendar with its tasks, then what is overdue, due and in the inbox, each task once. For
    any other day, use get_agenda."""
    tx = ctx.tx
    calendar = view_calendar(ctx, *read_span(tx, None, None))
    shown = {block.task for block in calendar.blocks}
    scheduled = view_rows(ctx, [(task, 0) for task in find_by_keys(tx, TASKS, "id", shown)])

    def section(due: Literal["overdue", "today"] | None = None, in_list: str | None = None) -> Outline:
        found = outline(ctx, *search_tasks(tx, due=due, list_name=in_list, limit=limit), shown)
        shown.update(row.id for row in found.rows)
        return found

    return Today(
        **vars(calendar),
        scheduled=scheduled,
        overdue=section("overdue"),
        due=section("today"),
        inbox=section(in_list=INBOX),
    )


def _refresh_week(session: Session, arguments: Any) -> None:
    with session.read() as tx:
        span = _week_of(tx, arguments.start)
    refresh_calendars(session, *span)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_refresh_week)
def get_week(ctx: Context, start: str | None = None, query: str | None = None) -> Week:
    """Show the calendar from Monday to Sunday of the week that holds start, with its deadlines and the hours
    outside work, and the most pressing tasks that have no time yet. query searches those tasks."""
    tx, settings = ctx.tx, settings_of(ctx.tx)
    first, last = _week_of(tx, start)
    monday, working = day_of(first, settings.zone), settings.hours.intervals(first, last, settings.zone)
    return Week(
        **vars(view_calendar(ctx, first, last)),
        days=[str(monday + number * DAY) for number in range(7)],
        previous=str(monday - 7 * DAY),
        next=str(monday + 7 * DAY),
        off_hours=[view_span(tx, *span) for span in gaps(first, last, working)],
        due=view_deadlines(tx, due_between(tx, first, last, limit=_MAX_DEADLINES)),
        unscheduled=_unscheduled(tx, query),
    )


def _week_of(tx: Transaction, start: str | None) -> Span:
    zone = settings_of(tx).zone
    day = day_of(read_span(tx, start, None)[0], zone)
    monday = day - day.weekday() * DAY
    return start_of(monday, zone), end_of(monday + 6 * DAY, zone)


def _unscheduled(tx: Transaction, query: str | None) -> list[UnscheduledTask]:
    """Soonest deadline first. More are looked at than are listed, since some have their time already."""
    reach = 5 * _MAX_UNSCHEDULED
    pressing = [] if query else due_between(tx, None, tx.now + 366 * DAY, limit=reach)
    tasks = [*pressing, *search_tasks(tx, query=query, limit=reach)[0]]
    matching = {task.id for task in tasks}
    works = [
        work
        for work in workload(tx, tasks, tx.now)
        if (work.minutes or work.lacks_estimate) and (not query or work.task.id in matching)
    ]
    works.sort(key=lambda work: (work.due is None, work.due or tx.now))
    return [
        UnscheduledTask(
            id=work.task.id,
            title=work.task.title,
            list=list_name(tx, work.task.list),
            deadline=iso(tx, work.due_for.deadline) if work.due_for and work.due_for.deadline else None,
            minutes=work.minutes or None,
            block_minutes=min(work.minutes or DEFAULT_BLOCK_MINUTES, DEFAULT_MAX_BLOCK_MINUTES),
            has_blocks=bool(work.kept),
        )
        for work in works[:_MAX_UNSCHEDULED]
    ]
