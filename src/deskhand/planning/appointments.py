"""A new task whose deadline is hours, such as "Friday 2-4pm": it holds them, and is due when they end."""

from deskhand.planning.days import MINUTE, Span, start_of
from deskhand.planning.schedule.booking import book, warn_if_unusual
from deskhand.planning.schedule.views import warn_of_calendars
from deskhand.planning.task_fields import NewTask
from deskhand.planning.tasks import Task
from deskhand.settings.phrases import may_name_hours, read_stretch
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context, Transaction, invalid


def take_hours(tx: Transaction, new: NewTask, field: str) -> tuple[NewTask, Span | None]:
    """The task with an ordinary deadline and an estimate, and its hours if it has any."""
    if not (new.deadline and may_name_hours(new.deadline)):
        return new, None
    zone, field = settings_of(tx).zone, f"{field}.deadline"
    begins, minutes = read_stretch(new.deadline, now=tx.now, zone=zone, field=field)
    if not minutes:
        return new, None
    if new.repeat and new.repeat.strip():
        raise invalid(
            field, "a repeating task's hours go in its repeat.", "Give one such as “Fridays 2-4pm”."
        )
    start = start_of(begins, zone)
    end = start + minutes * MINUTE
    fields = {"deadline": end.isoformat(), "estimate_minutes": new.estimate_minutes or minutes}
    return new.model_copy(update=fields), (start, end)


def book_hours(ctx: Context, task: Task, hours: Span) -> None:
    """If they are taken, the blocks' guard refuses the whole call."""
    [block] = book(ctx.tx, task, [hours], [], [])
    warn_of_calendars(ctx, *hours)
    warn_if_unusual(ctx, block)
