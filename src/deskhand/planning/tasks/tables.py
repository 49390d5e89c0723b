"""Tasks and their lists, as they are stored. `schedule.guards` adds the rules about their time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date, datetime
from typing import Literal

from deskhand.planning.batches import find_by_keys
from deskhand.text.folding import name_key, searched_form
from deskhand.text.short_forms import digest
from deskhand.toolkit import Guard, Index, Record, Refusal, Table, Transaction, Verb, moment_to_text

READ, WRITE = "tasks:read", "tasks:write"

Priority = Literal["high", "medium", "low"]
Outcome = Literal["done", "skipped"]
State = Literal["open", "done", "trashed"]


class TaskList(Record):
    name: str
    archived: bool = False


LISTS: Table[TaskList] = Table(
    TaskList,
    name="lists",
    history="undoable",
    read_scope=READ,
    write_scope=WRITE,
    noun="list",
    label="name",
    derived={"name_key": lambda each: name_key(each.name)},
    unique=[["name_key"]],
    verbs={"archived": (Verb("archive", "archived"), Verb("unarchive", "unarchived"))},
)


class Task(Record):
    title: str
    position: str
    """Digits that sort in the order of the tasks. See `ordering`."""
    list: str | None = None
    """`None` is the inbox."""
    parent: str | None = None
    notes: str = ""
    deadline: date | datetime | None = None
    not_before: date | datetime | None = None
    estimate_minutes: int | None = None
    remind_minutes: int | None = None
    """How long before each of its blocks, and before a deadline that has a time."""
    priority: Priority | None = None
    tags: tuple[str, ...] = ()
    draft: str | None = None
    repeat: str | None = None
    occurrence: date | datetime | None = None
    """Where the rule put this occurrence. It stays when the deadline or the block is moved."""
    exceptions: tuple[str, ...] = ()
    """Later occurrences that were skipped or moved ahead of time."""
    follows: str | None = None
    """The occurrence whose completion made this one."""
    done_at: datetime | None = None
    outcome: Outcome | None = None
    done_in: int | None = None
    """The change that completed it, so that the subtasks which it took along can come back with it."""
    trashed_at: datetime | None = None
    trashed_in: int | None = None
    source: str | None = None
    """What an imported task was called where it came from."""

    @property
    def state(self) -> State:
        return "trashed" if self.trashed_at else "done" if self.done_at else "open"

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_fixed(self) -> bool:
        """Whether every occurrence holds a block of its own: a repeat with a time and an estimate."""
        return bool(self.repeat and isinstance(self.occurrence, datetime) and self.estimate_minutes)


def ancestors(tx: Transaction, task: Task) -> Iterator[Task]:
    """Its parent first. In a cycle, the task itself comes last."""
    seen = set()
    parent_id = task.parent
    while parent_id and parent_id not in seen and (parent := tx.get(TASKS, parent_id)):
        yield parent
        seen.add(parent_id)
        parent_id = parent.parent


def descendants(tx: Transaction, task: Task) -> list[Task]:
    """Each comes after its parent, and siblings are in order."""
    found = [task]
    for each in found:
        found += sorted(tx.find(TASKS, parent=each.id), key=lambda child: child.position)
    return found[1:]


def all_under(tx: Transaction, ids: Collection[str]) -> dict[str, Task]:
    """The subtasks of these tasks at any depth, apart from the trash, read one level at a time."""
    found: dict[str, Task] = {}
    parents = set(ids)
    while parents:
        level = {task.id: task for task in find_by_keys(tx, TASKS, "parent", parents) if not task.trashed_at}
        parents = level.keys() - found.keys() - set(ids)
        found |= level
    return found


def by_parent(tasks: Iterable[Task]) -> defaultdict[str | None, list[Task]]:
    """Siblings are in order."""
    children: defaultdict[str | None, list[Task]] = defaultdict(list)
    for task in sorted(tasks, key=lambda task: (task.position, task.id)):
        children[task.parent].append(task)
    return children


def title_key(title: str) -> str:
    # Cut, because PostgreSQL limits the size of an index entry.
    return name_key(title)[:500]


def bare_tag(tag: str) -> str:
    """Without the mark that it is typed or shown with."""
    return " ".join(tag.strip().lstrip("#@").split())


def tag_key(tag: str) -> str:
    # All of a task's tags share one index entry.
    return f" {digest(name_key(tag))[:12]}"


def _words(task: Task) -> str:
    return searched_form(" ".join((task.title, *task.tags)), task.notes)


def _rank(task: Task) -> str:
    """Open tasks are listed in their order, and the others by when they were closed."""
    closed_at = task.trashed_at or task.done_at
    return moment_to_text(closed_at) if closed_at else task.position


def _no_cycle(tx: Transaction, task: Task) -> None:
    if any(each.id == task.id for each in ancestors(tx, task)):
        problem = f"“{task.title}” would be a subtask of itself."
        raise Refusal("conflict", problem, "Choose a parent outside it.", field="parent", id=task.id)


def _nothing_live_under_the_trash(tx: Transaction, task: Task) -> None:
    if task.trashed_at:
        if live := [child for child in tx.find(TASKS, parent=task.id) if not child.trashed_at]:
            problem = f"“{task.title}” has the subtask “{live[0].title}”, which is not in the trash."
            raise Refusal("conflict", problem, "Trash or move that first.", id=live[0].id)
    elif task.parent and (parent := tx.get(TASKS, task.parent)) and parent.trashed_at:
        problem = f"The parent of “{task.title}”, “{parent.title}”, is in the trash."
        raise Refusal("conflict", problem, "Restore that first.", field="parent", id=parent.id)


def _phrase(tx: Transaction, before: Task | None, after: Task | None) -> tuple[Verb, str] | None:
    """For the changes that a list of fields would not explain."""
    if not (before and after):
        return None
    changed = [name for name in TASKS.fields if getattr(before, name) != getattr(after, name)]
    if changed == ["position"]:
        return Verb("reorder", "reordered"), ""
    if changed == ["exceptions"]:
        days = f" ({', '.join(sorted(set(before.exceptions) ^ set(after.exceptions)))})"
        if len(after.exceptions) > len(before.exceptions):
            return Verb("take an occurrence out of", "took an occurrence out of"), days
        return Verb("put an occurrence back into", "put an occurrence back into"), days
    return None


TASKS: Table[Task] = Table(
    Task,
    name="tasks",
    history="undoable",
    read_scope=READ,
    write_scope=WRITE,
    label="title",
    prose=["notes"],
    together=[["repeat", "occurrence"], ["done_at", "outcome", "done_in"], ["trashed_at", "trashed_in"]],
    links={"list": "lists", "parent": "tasks", "draft": "drafts"},
    # A column that is None costs its index nothing, so a bare task touches only the first two.
    indexes=[
        ["state", "rank", "list"],
        ["title_key", "state", "rank"],
        ["list", "state", "rank"],
        ["tag_keys", "state", "rank", "list"],
        ["open_deadline", "estimate_minutes", "id", "parent", "not_before", "open_fixed", "list"],
        ["open_estimate"],
        ["open_fixed"],
        ["open_draft"],
        ["open_reminder"],
        ["follows"],
    ],
    unique=[["source"]],
    derived={
        "state": lambda task: task.state,
        "rank": _rank,
        "title_key": lambda task: title_key(task.title),
        "tag_keys": lambda task: "".join(map(tag_key, task.tags)) or None,
        "open_deadline": lambda task: (
            moment_to_text(task.deadline) if task.is_open and task.deadline else None
        ),
        "open_estimate": lambda task: "yes" if task.is_open and task.estimate_minutes else None,
        "open_fixed": lambda task: "yes" if task.is_open and task.is_fixed else None,
        "open_draft": lambda task: "yes" if task.is_open and task.draft else None,
        "open_reminder": lambda task: "yes" if task.is_open and task.remind_minutes is not None else None,
        "words": _words,
    },
    index=Index(["title", "tags", "notes"], "words", names=lambda task: (), gathers_short=True),
    phrase=_phrase,
    guards=[
        Guard(["parent"], _no_cycle),
        Guard(["parent", "trashed_at"], _nothing_live_under_the_trash),
    ],
    verbs={
        "trashed_at": (Verb("trash", "trashed"), Verb("restore", "restored")),
        "done_at": (Verb("complete", "completed"), Verb("reopen", "reopened")),
    },
    # A summary must not name the draft: its reader may hold no scope for drafts.
    quiet=["draft", "position", "occurrence", "exceptions", "follows", "done_in", "trashed_in", "source"],
)
