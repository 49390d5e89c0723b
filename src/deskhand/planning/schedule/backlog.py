"""Leaving unread the end of a backlog that is far longer than a plan has room for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from heapq import nsmallest
from itertools import takewhile
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from deskhand.planning.batches import find_by_keys
from deskhand.planning.days import Span, end_of, minutes_between
from deskhand.planning.schedule.due_work import is_untouched, started_by
from deskhand.planning.schedule.open_time import open_time
from deskhand.planning.schedule.workload import RANKS
from deskhand.planning.tasks.lists import archived_lists
from deskhand.planning.tasks.tables import TASKS, Task
from deskhand.settings.values import settings_of
from deskhand.toolkit import Transaction, moment_from_text, reusable

MAX_UNPLACED = 200
"""How many a result lists."""

_SPARE = 10


class Backlog(NamedTuple):
    tasks: list[Task]
    """The open ones with an estimate, apart from those that could be neither placed, late nor listed."""
    unread: list[int]
    """The minutes of each of those, apart from its subtasks'."""


_Family = tuple[float, int, str, str, list[int]]
"""A plain task with its subtasks, if all are plain and no more urgent: its deadline as a timestamp, its rank,
position and id, and the minutes of its parts in the order in which they are done."""


def read_backlog(tx: Transaction, now: datetime, window: Span, named: Collection[str]) -> Backlog:
    """Of work that begins with one length the more urgent is placed first, so twice the room's worth does."""
    room, end = sum(minutes_between(*each) for each in open_time(tx, *window)), window[1].timestamp()
    touched = tx.find(TASKS, _is_touched(started_by(now)), open_estimate="yes")
    families, wanted = _families(tx, {task.id for task in touched}.union(named))
    families.sort()
    behind, seen = [], defaultdict[int, int](int)
    for family in families:
        due, _, _, task, parts = family
        first = parts[0]
        if due <= end or seen[first] < 2 * room // first + _SPARE:
            # Its next parts of that length are ready in turn, and as urgent.
            seen[first] += len(list(takewhile(first.__eq__, parts)))
            wanted.append(task)
        else:
            behind.append(family)
    listed = {family[3] for family in nsmallest(MAX_UNPLACED, behind, key=itemgetter(2, 3))}
    tasks = [*touched, *find_by_keys(tx, TASKS, "id", [*wanted, *listed])]
    return Backlog(tasks, [minutes for family in behind if family[3] not in listed for minutes in family[4]])


def _families(tx: Transaction, passed_over: Collection[str]) -> tuple[list[_Family], list[str]]:
    """Also gives the ids of the estimated tasks that are in none of them."""
    zone, archived, subtasks = settings_of(tx).zone, tx.once(archived_lists), tx.until_write(_subtasks)
    tops, under = tx.until_write(_estimated)
    steps = {
        task: minutes
        for deadline, priority, task, minutes, its_list in under
        if not (deadline or priority or task in subtasks or its_list in archived or task in passed_over)
    }
    days = {row[0] for row in tops} - {None}
    dues = {None: inf} | {each: end_of(moment_from_text(each), zone).timestamp() for each in days}
    families, others, taken = [], [row.id for row in under], set(passed_over)
    for deadline, priority, task, minutes, its_list, position in tops:
        if task in passed_over:
            continue
        if task not in subtasks:
            if its_list not in archived:
                families.append((dues[deadline], RANKS[priority], position, task, [minutes]))
        elif its_list in archived or not steps.keys() >= set(subtasks[task]):
            others.append(task)
        else:
            taken.update(subtasks[task])
            parts = [steps[each] for each in subtasks[task]]
            parts += [minutes - sum(parts)] if minutes > sum(parts) else []
            families.append((dues[deadline], RANKS[priority], position, task, parts))
    return families, [task for task in others if task not in taken]


def _estimated(tx: Transaction) -> tuple[Sequence[Any], Sequence[Any]]:
    """The open tasks with an estimate: the topmost ones, and the subtasks."""
    names = ["open_deadline", "priority", "id", "estimate_minutes", "list"]
    return (
        tx.values(TASKS, [*names, "position"], open_estimate="yes", parent=None),
        tx.values(TASKS, names, _is_estimated_subtask()),
    )


def _subtasks(tx: Transaction) -> dict[str, list[str]]:
    """Of the open tasks with an estimate: all of them, in order."""
    found = defaultdict(list)
    for _, task, parent in sorted(tx.values(TASKS, ["position", "id", "parent"], _is_under_an_estimate())):
        found[parent].append(task)
    return dict(found)


@reusable
def _is_touched(started: date) -> Any:
    return ~(is_untouched(started) & TASKS.c.repeat.is_(None))


@reusable
def _is_estimated_subtask() -> Any:
    # A range on the one and an expression of the other make SQLite start from the subtasks.
    return (TASKS.c.parent > "") & (TASKS.c.open_estimate + "" == "yes")


@reusable
def _is_under_an_estimate() -> Any:
    from sqlalchemy import exists

    parent = TASKS.c.id.table.alias().c
    is_its = parent.owner == TASKS.c.owner, parent.id == TASKS.c.parent
    return (TASKS.c.parent > "") & exists().where(*is_its, parent.open_estimate + "" == "yes")
