"""Which deadlines cannot be met as things stand, and by how much."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice

from deskhand.planning.days import end_of
from deskhand.planning.schedule.capacity import CapacityCheck
from deskhand.planning.schedule.due_work import DueRange, widening
from deskhand.planning.schedule.views import Shortfall, view_shortfalls
from deskhand.planning.tasks.tables import Task, ancestors
from deskhand.settings.values import settings_of
from deskhand.text.collecting import without_collecting
from deskhand.toolkit import Context

LOOK_AHEAD = timedelta(days=14)
MAX_LOOK_AHEAD = timedelta(days=366)
_MAX_LISTED = 50


def at_risk(ctx: Context, until: datetime) -> list[Shortfall]:
    """Among the deadlines up to `until`, and at least those of the next two weeks."""
    return _first_at_risk(ctx, None, until)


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
    dues = [due for due in dues if due <= tx.now + MAX_LOOK_AHEAD]
    return _first_at_risk(ctx, min(dues), max(dues)) if dues else []


@without_collecting()
def _first_at_risk(ctx: Context, since: datetime | None, until: datetime) -> list[Shortfall]:
    """Later work never matters to earlier work, so the reading stops once the list is full."""
    tx = ctx.tx
    until = min(max(until, tx.now + LOOK_AHEAD), tx.now + MAX_LOOK_AHEAD) + timedelta.resolution
    for stretch in widening(tx, DueRange(since, until)):
        short = CapacityCheck(ctx, until).short_minutes(stretch)
        if len(short) > _MAX_LISTED:
            ctx.warn(f"More than {_MAX_LISTED} tasks are at risk; only the first {_MAX_LISTED} are listed.")
            break
    return view_shortfalls(tx, islice(short.values(), _MAX_LISTED))
