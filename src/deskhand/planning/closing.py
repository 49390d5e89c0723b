"""Completing, trashing and restoring. A task takes its subtasks along, and brings back exactly those."""

from datetime import datetime

from deskhand.planning.tasks import TASKS, Outcome, Task, ancestors, descendants
from deskhand.toolkit import Context


def close_task(ctx: Context, task: Task, outcome: Outcome = "done", at: datetime | None = None) -> None:
    tx = ctx.tx
    for each in (task, *descendants(tx, task)):
        if each.is_open:
            tx.update(TASKS, each.id, done_at=at or tx.now, outcome=outcome, done_in=tx.journal.number)


def trash_task(ctx: Context, task: Task) -> None:
    tx = ctx.tx
    for each in (task, *descendants(tx, task)):
        if not each.trashed_at:
            tx.update(TASKS, each.id, trashed_at=tx.now, trashed_in=tx.journal.number)


def restore_task(ctx: Context, task: Task) -> list[Task]:
    """Take it out of the trash or, if it is not there, reopen it. Gives all the tasks that came back."""
    tx = ctx.tx
    if task.trashed_at:
        family = [task, *(each for each in descendants(tx, task) if each.trashed_in == task.trashed_in)]
        return [tx.update(TASKS, each.id, trashed_at=None, trashed_in=None) for each in family]
    if task.done_at:
        family = [task, *(each for each in descendants(tx, task) if each.done_in == task.done_in)]
        family += [each for each in ancestors(tx, task) if each.done_at]
        return [tx.update(TASKS, each.id, done_at=None, outcome=None, done_in=None) for each in family]
    return []
