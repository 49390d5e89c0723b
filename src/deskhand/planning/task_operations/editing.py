"""Adding and changing a task."""

from typing import Any

from deskhand.planning.days import end_of, start_of
from deskhand.planning.schedule.occurrences import (
    NO_REPEAT,
    hold_time,
    read_rule,
    unschedule_later,
    warn_of_later_overlaps,
)
from deskhand.planning.tasks.draft_links import READ_DRAFTS
from deskhand.planning.tasks.fields import NewTask, TaskChange, read_fields
from deskhand.planning.tasks.lookup import find_task, require_open
from deskhand.planning.tasks.ordering import last_position, position_before
from deskhand.planning.tasks.tables import TASKS, Task, ancestors, descendants, title_key
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context, First, Message, invalid

_EMPTY: dict[str, Any] = {"notes": "", "tags": ()}


def add_task(ctx: Context, new: NewTask, field: str = "tasks[0]", *, source: str | None = None) -> Task:
    """`field` is how a refusal names this item. A subtask is in its parent's list unless it names one."""
    tx = ctx.tx
    values = read_fields(ctx, new, field)
    if "parent" in values:
        values.setdefault("list", tx.require(TASKS, values["parent"]).list)
    if new.repeat and new.repeat.strip():
        values |= read_rule(ctx, new.repeat, values, field)
    task = tx.insert(TASKS, Task(**values, position=last_position(tx), source=source))
    _warn_if_due_before_it_starts(ctx, task)
    hold_time(ctx, task)
    warn_of_later_overlaps(ctx, task)
    return task


def last_titled(title: str) -> First:
    """An open task if there is one, since "open" sorts after "done".

    Asked for by its state, it would be sought among all open tasks until PostgreSQL has analysed the table.
    """
    titled = {"title_key": title_key(title), "trashed_at": None}
    return First(TASKS, ("id", "state"), titled, order_by=("-state", "-rank"))


def add_with_warning(ctx: Context, new: NewTask, field: str) -> Task:
    """Warns of an open task with that title, since a retried call adds the same task again."""
    tx = ctx.tx
    query = last_titled(new.title)
    last = tx.first(query)
    task = add_task(ctx, new, field)
    titled = [last] if last else []
    if last and task.parent:  # Subtasks of different parents often share a title.
        titled = [*tx.values(TASKS, query.names, **query.equal, parent=task.parent)]
    if others := [row.id for row in titled if row.state == "open" and row.id != task.id]:
        ctx.warn(
            Message(f"An open task already has the title “{task.title}”.", agent=f"Its id is {others[0]}.")
        )
    return task


def change_task(ctx: Context, task: Task, change: TaskChange, field: str = "tasks[0]") -> Task:
    tx = ctx.tx
    if task.trashed_at:
        require_open(task, f"{field}.id")
    values = read_fields(ctx, change, field)
    for name in change.clear or ():
        if name == "draft":
            ctx.grant.require(READ_DRAFTS, f"{field}.clear")
        if values.get(name) is not None or (name == "repeat" and change.repeat):
            raise invalid(f"{field}.{name}", "this is both given and cleared.", "Do one or the other.")
        values |= NO_REPEAT if name == "repeat" else {name: _EMPTY.get(name)}
    if change.repeat and change.repeat.strip() not in ("", task.repeat):
        values |= read_rule(ctx, change.repeat, values, field, task)
    if values.get("parent") not in (None, task.parent):
        parent = tx.require(TASKS, values["parent"])
        if task.id in (parent.id, *(each.id for each in ancestors(tx, parent))):
            problem = f"“{task.title}” would be a subtask of itself."
            raise invalid(f"{field}.parent", problem, "Choose a parent outside it.")
        values = {"list": parent.list, "position": last_position(tx)} | values
    if change.before and change.before.strip():
        target = find_task(tx, change.before, f"{field}.before")
        if target.id == task.id or target.parent != values.get("parent", task.parent):
            problem = f"“{target.title}” is not another task under the same parent."
            raise invalid(f"{field}.before", problem, Message(agent="Name a sibling, or give parent too."))
        values["position"] = position_before(tx, task, target)
    changed = tx.update(TASKS, task.id, **values)
    if values.keys() & {"deadline", "not_before"}:
        _warn_if_due_before_it_starts(ctx, changed)
    if task.repeat and (changed.repeat, changed.occurrence, changed.is_fixed) != (
        task.repeat,
        task.occurrence,
        task.is_fixed,
    ):
        unschedule_later(tx, task)
    hold_time(ctx, changed, task)
    if any(getattr(changed, name) != getattr(task, name) for name in ("repeat", "estimate_minutes", "list")):
        warn_of_later_overlaps(ctx, changed)
    if changed.list != task.list:
        for subtask in descendants(tx, task):
            if subtask.list == task.list:
                tx.update(TASKS, subtask.id, list=changed.list)
    return changed


def _warn_if_due_before_it_starts(ctx: Context, task: Task) -> None:
    if task.deadline and task.not_before:
        zone = settings_of(ctx.tx).zone
        if end_of(task.deadline, zone) <= start_of(task.not_before, zone) and not task.is_fixed:
            due, opens = ctx.time.words(ctx.tx, task.deadline), ctx.time.words(ctx.tx, task.not_before)
            ctx.warn(f"“{task.title}” is due {due}, but may not start before {opens}.")
