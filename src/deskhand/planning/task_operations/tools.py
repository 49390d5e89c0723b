"""The tools for tasks and lists."""

from collections.abc import Sequence
from typing import Annotated, Any

from deskhand.calendars.refresh import refresh_calendars
from deskhand.dates.phrases import may_name_hours
from deskhand.planning.reminders.delivery import reminder_remarks, warn_of_reminders_in_titles
from deskhand.planning.schedule.conflicts import later_overlaps_in_list
from deskhand.planning.schedule.occurrences import make_next
from deskhand.planning.schedule.ranges import refresh_year
from deskhand.planning.schedule.risk import put_at_risk
from deskhand.planning.schedule.views import Shortfall
from deskhand.planning.task_operations.appointments import book_hours, take_hours
from deskhand.planning.task_operations.editing import add_with_warning, change_task, last_titled
from deskhand.planning.task_operations.lifecycle import (
    close_task,
    refuse_if_just_made,
    restore_task,
    trash_task,
)
from deskhand.planning.task_operations.views import TaskView, view_tasks
from deskhand.planning.tasks.draft_links import refresh_drafts, refresh_linked_drafts
from deskhand.planning.tasks.fields import Name, NewTask, Tags, TaskChange, zone_remark
from deskhand.planning.tasks.lists import INBOX, clean_name, find_list, is_inbox, new_lists
from deskhand.planning.tasks.lookup import Ids, find_each, find_task, require_open
from deskhand.planning.tasks.search import Due, search_tasks
from deskhand.planning.tasks.tables import (
    LISTS,
    READ,
    TASKS,
    WRITE,
    Outcome,
    State,
    Task,
    ancestors,
)
from deskhand.toolkit import (
    EVERYONE,
    PAGE_SIZE,
    Context,
    KeepBlank,
    Limit,
    Message,
    Model,
    Page,
    Session,
    Synonyms,
    invalid,
    next_cursor,
    read_cursor,
    tool,
)


class FoundTasks(Page):
    tasks: list[TaskView]


class Tasks(Model):
    tasks: list[TaskView]


class EditedTasks(Tasks):
    new_lists: list[str]
    at_risk: list[Shortfall]
    warnings: list[str]
    summary: str


class CompletedTasks(Tasks):
    next: list[TaskView]
    summary: str


def _refresh(session: Session, arguments: Any) -> None:
    refresh_drafts(session, [task.draft for task in arguments.tasks if task.draft])
    if any(map(_is_about_time, arguments.tasks)):
        refresh_calendars(session)


def _needs_refresh(arguments: Any) -> bool:
    return any(task.draft or _is_about_time(task) for task in arguments.tasks)


def _is_about_time(given: NewTask | TaskChange) -> bool:
    """Whether it can put a deadline at risk. A new task with no estimate takes no time."""
    is_placed = bool(given.deadline or given.not_before or given.repeat or given.parent)
    has_estimate = bool(given.estimate_minutes) or any(map(may_name_hours, (given.deadline, given.repeat)))
    return is_placed and has_estimate if isinstance(given, NewTask) else is_placed or has_estimate


@tool(effect="read", idempotent=True, scope=READ, audience=EVERYONE, refresh=refresh_linked_drafts)
def find_tasks(
    ctx: Context,
    query: Annotated[str | None, KeepBlank, Synonyms("search", "text", "title")] = None,
    ids: Ids | None = None,
    list: Annotated[Name | None, Synonyms("project")] = None,
    tags: Tags | None = None,
    status: State | None = None,
    due: Due | None = None,
    limit: Limit = PAGE_SIZE,
    cursor: str | None = None,
) -> FoundTasks:
    """Find tasks and their ids; open ones unless status or ids say otherwise. All filters must match. query
    searches titles, tags and notes. week is the next 7 days. For a day's schedule use get_agenda."""
    offset = read_cursor(cursor)
    page, total = search_tasks(
        ctx.tx,
        query=query,
        ids=[task.id for task in find_each(ctx.tx, ids or ())],
        list_name=list,
        tags=tags or (),
        state=status or (None if ids else "open"),
        due=due,
        limit=limit,
        offset=offset,
    )
    return FoundTasks(tasks=view_tasks(ctx, page), total=total, next_cursor=next_cursor(offset, limit, total))


@tool(
    effect="write",
    idempotent=False,
    scope=WRITE,
    audience=EVERYONE,
    refresh=_refresh,
    refresh_if=_needs_refresh,
    reads_first=lambda arguments: last_titled(arguments.tasks[0].title) if arguments.tasks else None,
)
def add_tasks(ctx: Context, tasks: list[NewTask]) -> EditedTasks:
    """Add tasks, all in one call. Give only what the person said: invent no date or priority. Pass dates and
    repeats in their words ("Friday 5pm New York", "every other Tuesday at 9"). A deadline books no time
    (schedule_tasks does), unless it is hours, as in "Friday 2-4pm". A new list is made on first use. Subtasks
    (parent) are done in order. draft is a draft's id, path or title. To answer "can I take this on?", use
    dry_run and read at_risk."""
    given, added = [], []
    for at, item in enumerate(tasks):
        new, hours = take_hours(ctx.tx, item, f"tasks[{at}]")
        given.append(new)
        added.append(add_with_warning(ctx, new, f"tasks[{at}]"))
        if hours:
            book_hours(ctx, added[-1], hours)
    warn_of_reminders_in_titles(ctx, added)
    return _edited(ctx, given, added)


@tool(
    effect="write",
    idempotent=True,
    scope=WRITE,
    audience=EVERYONE,
    refresh=_refresh,
    refresh_if=_needs_refresh,
)
def update_tasks(ctx: Context, tasks: list[TaskChange]) -> EditedTasks:
    """Change only the fields given; to erase one, name it in clear. tags replaces all tags. To move when work
    happens, use schedule_tasks and leave the deadline alone."""
    found = [find_task(ctx.tx, change.id, f"tasks[{at}].id") for at, change in enumerate(tasks)]
    for at, (task, change) in enumerate(zip(found, tasks, strict=True)):
        change_task(ctx, _latest(ctx, task), change, f"tasks[{at}]")
    return _edited(ctx, tasks, [_latest(ctx, task) for task in found])


@tool(effect="write", idempotent=True, scope=WRITE, audience=EVERYONE, refresh=refresh_year)
def complete_tasks(ctx: Context, ids: Ids, outcome: Outcome = "done", early: bool = False) -> CompletedTasks:
    """Mark finished tasks done, with their subtasks, or skip one occurrence of a repeat. Never to free time
    ("clear my afternoon"): use block_time. Set early only if the person means an occurrence that was just
    made."""
    tasks = find_each(ctx.tx, ids)
    for at, task in enumerate(tasks):
        if task.state == "done":
            ctx.warn(f"“{task.title}” was done already.")
        elif require_open(task, f"ids[{at}]") and not early:
            refuse_if_just_made(ctx, task, f"ids[{at}]")
    closing = [task for task in tasks if task.is_open]
    for task in closing:
        close_task(ctx, _latest(ctx, task), outcome)
    # A repeating subtask ends with its parent.
    repeating = [
        task for task in closing if task.repeat and all(each.is_open for each in ancestors(ctx.tx, task))
    ]
    made = [following for task in repeating if (following := make_next(ctx, task))]
    return CompletedTasks(
        tasks=view_tasks(ctx, [_latest(ctx, task) for task in tasks]),
        next=view_tasks(ctx, made),
        summary="Outcome: skipped." if closing and outcome == "skipped" else "",
    )


@tool(effect="destructive", idempotent=True, scope=WRITE, audience=EVERYONE)
def trash_tasks(ctx: Context, ids: Ids) -> Tasks:
    """Move tasks and their subtasks to the trash, only when asked to delete them. To free time ("clear my
    afternoon") use block_time; for finished work, complete_tasks."""
    tasks = find_each(ctx.tx, ids)
    for task in tasks:
        trash_task(ctx, _latest(ctx, task))
    return Tasks(tasks=view_tasks(ctx, [_latest(ctx, task) for task in tasks]))


@tool(effect="write", idempotent=False, scope=WRITE, audience=EVERYONE, refresh=refresh_year)
def restore_tasks(ctx: Context, ids: Ids) -> Tasks:
    """Bring tasks back from the trash, or reopen done ones, with the subtasks that went with them. Find their
    ids with find_tasks and status."""
    tasks = find_each(ctx.tx, ids, ("trashed", "done"))
    restored: dict[str, Task] = {}
    for task in tasks:
        # An earlier item may have brought it back, or withdrawn it.
        if task.id not in restored and ctx.tx.get(TASKS, task.id):
            restored |= {each.id: each for each in restore_task(ctx, task)}
    return Tasks(tasks=view_tasks(ctx, [*({task.id: task for task in tasks} | restored).values()]))


@tool(effect="write", idempotent=True, scope=WRITE, audience=EVERYONE)
def update_list(ctx: Context, list: Name, name: Name | None = None, archived: bool | None = None) -> None:
    """Rename or archive a list. An archived list's tasks are hidden from searches and plans."""
    if is_inbox(list):
        raise invalid("list", f"the {INBOX} cannot be renamed or archived.", "Name another list.")
    found = find_list(ctx.tx, list, "list")
    if name and is_inbox(name):
        raise invalid("name", f"{INBOX} is where tasks with no list go.", "Choose another name.")
    if name:
        ctx.tx.update(LISTS, found.id, name=clean_name(name, "name"))
    if archived is not None:
        ctx.tx.update(LISTS, found.id, archived=archived)
    if found.archived and archived is False:
        for warning in later_overlaps_in_list(ctx.tx, found):
            ctx.warn(warning)
    if archived and (hidden := ctx.tx.count(TASKS, list=found.id, state="open")):
        ctx.warn(
            Message(
                f"Its open tasks ({hidden}) are hidden.", agent="find_tasks shows them if it names the list."
            )
        )


def _latest(ctx: Context, task: Task) -> Task:
    """An earlier item of the batch may have changed it."""
    return ctx.tx.require(TASKS, task.id)


def _edited(ctx: Context, given: Sequence[NewTask | TaskChange], tasks: list[Task]) -> EditedTasks:
    pairs = list(zip(given, tasks, strict=True))
    remarks = [zone_remark(ctx.tx, each, task) for each, task in pairs]
    remarks += reminder_remarks(
        ctx, [task for each, task in pairs if each.remind_minutes is not None or each.deadline or each.repeat]
    )
    return EditedTasks(
        tasks=view_tasks(ctx, tasks),
        new_lists=new_lists(ctx.tx) if any(each.list for each in given) else [],
        at_risk=put_at_risk(ctx, [task for each, task in pairs if _is_about_time(each)]),
        warnings=[],
        summary=" ".join(filter(None, remarks)),
    )
