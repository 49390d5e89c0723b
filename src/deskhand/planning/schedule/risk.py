"""Which deadlines cannot be met as things stand, and by how much."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from deskhand.planning.days import end_of, minutes_between, next_round_time
from deskhand.planning.schedule.blocks import BLOCKS
from deskhand.planning.schedule.timetable import Timetable
from deskhand.planning.schedule.views import Shortfall, view_shortfalls, warn_of_calendars
from deskhand.planning.schedule.workload import as_jobs, workload
from deskhand.planning.search import due_between, due_ids
from deskhand.planning.solver import shortfalls
from deskhand.planning.tasks import TASKS, Task, ancestors
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context, Transaction

LOOK_AHEAD = timedelta(days=14)
FURTHEST = timedelta(days=366)
_MOST_LISTED = 50


def at_risk(ctx: Context, until: datetime) -> list[Shortfall]:
    """Among the deadlines up to `until`, and at least those of the next two weeks."""
    return _first(ctx, [view for _, view in _shortfalls(ctx, until)])


def put_at_risk(ctx: Context, tasks: Sequence[Task]) -> list[Shortfall]:
    """What is at risk among these tasks, and among the later ones that they take time from."""
    tx = ctx.tx
    dues = [
        end_of(each.deadline, settings_of(tx).zone)
        for task in tasks
        if task.is_open
        for each in (task, *ancestors(tx, task))
        if each.deadline
    ]
    if not (dues := [due for due in dues if due <= tx.now + FURTHEST]):
        return []
    soonest = min(dues)
    return _first(ctx, [view for due, view in _shortfalls(ctx, max(dues)) if due >= soonest])


def _shortfalls(ctx: Context, until: datetime) -> list[tuple[datetime, Shortfall]]:
    tx = ctx.tx
    until = min(max(until, tx.now + LOOK_AHEAD), tx.now + FURTHEST) + timedelta.resolution
    works = [work for work in workload(tx, _taking_time(tx, until), tx.now) if work.due and work.due < until]
    origin = next_round_time(tx.now)
    short: dict[str, int] = {}
    if last := max((work.due for work in works if work.minutes and work.due), default=None):
        last = max(last, origin)
        warn_of_calendars(ctx, origin, last)
        free = Timetable(tx, origin, last).free(origin, last)
        slots = [(minutes_between(origin, start), minutes_between(origin, end)) for start, end in free]
        short = shortfalls(as_jobs(works, origin), slots)
    missing = [
        (
            work.due_for,
            short.get(work.task.id, 0) + work.minutes_past_due((b.start, b.end) for b in work.kept),
        )
        for work in works
        if work.due_for
    ]
    dues = {task.id: end_of(task.deadline, settings_of(tx).zone) for task, _ in missing if task.deadline}
    return sorted(((dues[view.id], view) for view in view_shortfalls(tx, missing)), key=lambda pair: pair[0])


def _taking_time(tx: Transaction, until: datetime) -> list[Task]:
    """Those that are due by then and have an estimate, subtasks or blocks."""
    due = due_ids(tx, until)
    parents = tx.subquery(TASKS, "parent", TASKS.c.parent.in_(due))
    scheduled = tx.subquery(BLOCKS, "task", BLOCKS.c.task.in_(due))
    takes_time = TASKS.c.estimate_minutes.is_not(None) | TASKS.c.id.in_(parents) | TASKS.c.id.in_(scheduled)
    return due_between(tx, None, until, takes_time)


def _first(ctx: Context, views: list[Shortfall]) -> list[Shortfall]:
    if len(views) > _MOST_LISTED:
        ctx.warn(f"{len(views):,} tasks are at risk; only the first {_MOST_LISTED} are listed.")
    return views[:_MOST_LISTED]
