"""Leaving unread the end of a backlog that is far longer than a plan has room for."""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from deskhand.planning.batches import find_by_keys
from deskhand.planning.days import Span, end_of, minutes_between
from deskhand.planning.schedule.due_work import is_untouched, started_by
from deskhand.planning.schedule.workload import RANKS
from deskhand.planning.tasks.lists import archived_lists
from deskhand.planning.tasks.tables import TASKS, Task
from deskhand.settings.values import settings_of
from deskhand.toolkit import Transaction

MAX_UNPLACED = 200
"""How many a result lists."""

_SPARE = 10
_NEVER = datetime.max.replace(tzinfo=UTC)


class Backlog(NamedTuple):
    tasks: list[Task]
    """The open ones with an estimate, apart from those that could be neither placed, late nor listed."""
    unread: list[int]
    """The minutes of each of those, apart from its subtasks'."""


_Family = tuple[datetime, int, str, str, list[int]]
"""A plain task with its subtasks, if all are plain and no more urgent: its deadline, rank, position and id,
and the minutes of its parts in the order in which they are done."""


def read_backlog(tx: Transaction, now: datetime, window: Span, named: Collection[str]) -> Backlog:
    """Of work that begins with one length the more urgent is placed first, so twice the room's worth does."""
    settings = settings_of(tx)
    room = sum(minutes_between(*each) for each in settings.hours.intervals(*window, settings.zone))
    is_plain = is_untouched(started_by(now)) & TASKS.c.repeat.is_(None)
    others = tx.find(TASKS, ~is_plain, open_estimate="yes")
    families, wanted = _families(tx, {task.id for task in others}.union(named))
    behind, seen = [], defaultdict[int, int](int)
    for due, _, position, task, parts in sorted(families):
        seen[parts[0]] += 1
        if due <= window[1] or seen[parts[0]] <= 2 * room // parts[0] + _SPARE:
            wanted.append(task)
        else:
            behind.append((position, task, parts))
    behind.sort()
    wanted += [task for _, task, _ in behind[:MAX_UNPLACED]]
    tasks = [*others, *find_by_keys(tx, TASKS, "id", wanted)]
    return Backlog(tasks, [minutes for _, _, parts in behind[MAX_UNPLACED:] for minutes in parts])


def _families(tx: Transaction, passed_over: Collection[str]) -> tuple[list[_Family], list[str]]:
    """Also gives the ids of the estimated tasks that are in none of them."""
    zone, archived = settings_of(tx).zone, tx.once(archived_lists)
    columns = ["deadline", "priority", "position", "id", "estimate_minutes", "list", "parent"]
    is_estimated = TASKS.c.open_estimate == "yes"
    rows = [row for row in tx.values(TASKS, columns, is_estimated) if row[3] not in passed_over]
    subtasks = defaultdict(list)
    is_under_one = TASKS.c.parent.in_(tx.subquery(TASKS, "id", is_estimated))
    for _, task, parent in sorted(tx.values(TASKS, ["position", "id", "parent"], is_under_one)):
        subtasks[parent].append(task)
    steps = {
        task: minutes
        for deadline, priority, _, task, minutes, its_list, parent in rows
        if parent and not (deadline or priority or task in subtasks or its_list in archived)
    }
    dues = {each: end_of(each, zone) if each else _NEVER for each in {row[0] for row in rows}}
    families, others, taken = [], [], set[str]()
    for deadline, priority, position, task, minutes, its_list, parent in rows:
        below = subtasks.get(task, ())
        if parent or (below and (its_list in archived or not steps.keys() >= set(below))):
            others.append(task)
        elif its_list not in archived:
            parts = [minutes]
            if below:
                taken.update(below)
                parts = [steps[each] for each in below]
                parts += [minutes - sum(parts)] if minutes > sum(parts) else []
            families.append((dues[deadline], RANKS[priority], position, task, parts))
    return families, [task for task in others if task not in taken]
