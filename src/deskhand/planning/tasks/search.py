"""Finding tasks by their fields."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from deskhand.planning.days import DAY, day_of, end_of, start_of
from deskhand.planning.tasks.lists import archived_lists, find_list, is_inbox
from deskhand.planning.tasks.lookup import MAX_WORDS, contains_words
from deskhand.planning.tasks.tables import TASKS, State, Task
from deskhand.planning.tasks.tag_search import tagged
from deskhand.settings.values import settings_of
from deskhand.toolkit import Refusal, Transaction, moment_to_text, reusable

Due = Literal["today", "overdue", "week", "none"]
_Bounds = tuple[str, str]


def search_tasks(
    tx: Transaction,
    *,
    query: str | None = None,
    ids: Sequence[str] = (),
    list_name: str | None = None,
    tags: Sequence[str] = (),
    state: State | None = "open",
    due: Due | None = None,
    limit: int,
    offset: int = 0,
) -> tuple[list[Task], int]:
    """One page of the tasks that pass every filter, and how many do."""
    column = TASKS.c
    if len((query or "").split()) > MAX_WORDS:
        problem = f"query: the search has more than the limit of {MAX_WORDS} words."
        raise Refusal("too_large", problem, "Give a few of them.", field="query", limit=MAX_WORDS)
    conditions = [contains_words(tx, query)] if query else []
    if ids:
        conditions.append(column.id.in_(ids))
    if list_name:
        conditions.append(
            column.list == (None if is_inbox(list_name) else find_list(tx, list_name, "list").id)
        )
    elif state == "open" and not ids:
        conditions += _not_archived(tx)
    if tags:
        conditions.append(tagged(tx, tags))
    if due:
        conditions += _due_conditions(tx, due, state)
    by_deadline = due not in (None, "none")
    # SQLite keeps no statistics here and would walk all of a state in order. An expression, unlike a
    # bare column, makes it start from the narrower filter.
    is_narrowed = bool(ids or tags or (by_deadline and state == "open"))
    state_column, rank = (column.state + "", column.rank + "") if is_narrowed else (column.state, column.rank)
    if state:
        conditions.append(state_column == state)
    order = [column.deadline] if by_deadline else []
    order += [rank.desc() if state in ("done", "trashed") else rank, column.position]
    page = tx.find(TASKS, *conditions, order_by=order, limit=limit, offset=offset)
    is_last_page = len(page) < limit and bool(page or not offset)
    return page, offset + len(page) if is_last_page else tx.count(TASKS, *conditions)


def due_between(
    tx: Transaction, start: datetime | None, end: datetime, *more: Any, limit: int | None = None
) -> list[Task]:
    """Open tasks whose deadline falls in a range, soonest first. A date counts if its day is touched."""
    conditions = [_within(tx, start, end), *_not_archived(tx), *more]
    return _soonest_first(tx, tx.find(TASKS, *conditions, order_by=["open_deadline"], limit=limit))


def expiring(tx: Transaction, start: datetime | None, end: datetime) -> list[Any]:
    """Conditions for the open tasks whose deadline passes in a range. A date does when its day is over."""
    zone = settings_of(tx).zone
    first_day = day_of(start - start.resolution, zone).isoformat() if start else ""
    days = (first_day, (day_of(end - end.resolution, zone) - DAY).isoformat())
    return [_on_days_or_within(days, _instants(start, end)), *_not_archived(tx)]


def overdue(tx: Transaction, *, limit: int) -> list[Task]:
    """Those that became so last, soonest first."""
    conditions = [*_due_conditions(tx, "overdue", "open"), *_not_archived(tx)]
    return _soonest_first(tx, tx.find(TASKS, *conditions, order_by=["-open_deadline"], limit=limit))


def _soonest_first(tx: Transaction, tasks: list[Task]) -> list[Task]:
    zone = settings_of(tx).zone
    return sorted(tasks, key=lambda task: (end_of(task.deadline or tx.now, zone), task.position))


def _not_archived(tx: Transaction) -> list[Any]:
    archived = tx.once(archived_lists)
    return [_is_outside(list(archived))] if archived else []


@reusable
def _is_outside(lists: list[str]) -> Any:
    return TASKS.c.list.is_(None) | TASKS.c.list.not_in(lists)


def _due_conditions(tx: Transaction, due: Due, state: State | None) -> list[Any]:
    if due == "none":
        return [TASKS.c.deadline.is_(None)]
    zone = settings_of(tx).zone
    today = day_of(tx.now, zone)
    is_open = state == "open"
    if due == "overdue":
        days = ("", (today - DAY).isoformat())
        return [_on_days_or_within(days, _instants(None, tx.now), is_open=is_open)]
    last = end_of(today + (6 if due == "week" else 0) * DAY, zone)
    return [_within(tx, start_of(today, zone), last, is_open=is_open)]


def _within(tx: Transaction, start: datetime | None, end: datetime, *, is_open: bool = True) -> Any:
    zone = settings_of(tx).zone
    days = (day_of(start, zone).isoformat() if start else "", day_of(end - end.resolution, zone).isoformat())
    return _on_days_or_within(days, _instants(start, end), is_open=is_open)


def _instants(start: datetime | None, end: datetime) -> _Bounds:
    return moment_to_text(start) if start else "", moment_to_text(end - end.resolution)


def _on_days_or_within(days: _Bounds, instants: _Bounds, *, is_open: bool = True) -> Any:
    starts, ends = zip(days, instants, strict=True)
    return _is_due(*sorted(starts), *sorted(ends), *days, *instants, is_open=is_open)


@reusable
def _is_due(*bounds: str, is_open: bool) -> Any:
    """A column holds plain dates, which are local, among instants, which are UTC. Each has its own bounds."""
    least, surely_from, surely_until, greatest, first_day, last_day, first, last = bounds
    column = TASKS.c.open_deadline if is_open else TASKS.c.deadline.cast(TASKS.c.open_deadline.type)
    is_instant = column.contains("T")
    is_within = (is_instant & column.between(first, last)) | (
        ~is_instant & column.between(first_day, last_day)
    )
    return column.between(least, greatest) & (column.between(surely_from, surely_until) | is_within)
