"""Tasks as results show them."""

from collections.abc import Sequence
from datetime import date
from functools import cache, partial

from deskhand.planning.lists import list_name
from deskhand.planning.tasks import Task
from deskhand.toolkit import Context, Model

Texts = list[str]


class TaskView(Model):
    id: str
    title: str
    status: str
    list: str | None = None
    parent: str | None = None
    notes: str | None = None
    deadline: str | None = None
    not_before: str | None = None
    estimate_minutes: int | None = None
    priority: str | None = None
    tags: Texts | None = None
    repeat: str | None = None
    done_at: str | None = None
    outcome: str | None = None


def view_tasks(ctx: Context, tasks: Sequence[Task]) -> list[TaskView]:
    name_of_list = cache(partial(list_name, ctx.tx))
    return [
        TaskView(
            id=task.id,
            title=task.title,
            status=task.state,
            list=name_of_list(task.list),
            parent=task.parent,
            notes=task.notes or None,
            deadline=iso(ctx, task.deadline),
            not_before=iso(ctx, task.not_before),
            estimate_minutes=task.estimate_minutes,
            priority=task.priority,
            tags=list(task.tags) or None,
            repeat=task.repeat,
            done_at=iso(ctx, task.done_at),
            outcome=task.outcome,
        )
        for task in tasks
    ]


def iso(ctx: Context, moment: date | None) -> str | None:
    return ctx.time.iso(ctx.tx, moment) if moment else None
