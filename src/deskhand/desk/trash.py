"""Emptying the trash: the one way in which anything leaves the journal."""

from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.assistant.tables import erase_conversations_mentioning
from deskhand.planning.tasks import TASKS, Task
from deskhand.publishing.standing import erase_publications
from deskhand.text.short_forms import counted
from deskhand.toolkit import (
    PERSON_ONLY,
    PERSON_SCOPE,
    Catalog,
    Context,
    Model,
    Refusal,
    Session,
    Table,
    Transaction,
    erase_with_dependants,
    tool,
)
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.files import FILES
from deskhand.writing.shelf.unused import erase_unused_images
from deskhand.writing.working_copy import DRAFT_FILES

_Key = tuple[Table[Any], str]


class Emptied(Model):
    tasks: int
    drafts: int
    images: int
    summary: str


def _finish_trashing(session: Session, arguments: Any) -> None:
    """A trashed draft whose file is still there may have been written in since."""
    if arguments.kind in (None, "drafts"):
        with session.read() as tx:
            live = tx.subquery(DRAFTS, "id", DRAFTS.c.live_path.is_not(None))
            ids = [row.id for row in tx.values(FILES, ["id"], FILES.c.id.not_in(live))]
        DRAFT_FILES.pull(session, ids)


@tool(
    effect="destructive", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_finish_trashing
)
def empty_trash(
    ctx: Context,
    kind: Literal["tasks", "drafts", "images"] | None = None,
    ids: Annotated[list[str] | None, Field(description="Only these")] = None,
) -> Emptied:
    """Erase what is in the trash, and tasks and drafts whose creation was undone, for good: with their
    history, whatever belongs to them (such as logged time and suggestions) and the assistant's conversations
    that mention them. On a hosted desk, images that only those drafts show go too, and the kind `images`
    erases all that no version of any draft shows. This cannot be undone: try dry_run."""
    tx = ctx.tx
    tasks = _discarded_tasks(tx) if kind in (None, "tasks") else []
    drafts = _discarded_drafts(tx) if kind in (None, "drafts") else {}
    if ids:
        _require_among(ids, {*tasks, *drafts})
        tasks = [each for each in tasks if each in ids]
        drafts = {each: path for each, path in drafts.items() if each in ids}
    doomed: list[_Key] = [*((TASKS, each) for each in tasks), *((DRAFTS, each) for each in drafts)]
    undone = Counter(table.noun for table, each in doomed if not tx.count(table, id=each))
    gone = " and ".join(counted(count, noun) for noun, count in undone.items())
    images = erase_unused_images(tx, drafts, only_theirs=kind != "images")
    erase_with_dependants(tx, doomed)
    erase_publications(ctx, list(drafts))
    # A path that another draft has taken over would catch the conversations about that one.
    paths = [path for path in drafts.values() if not tx.count(DRAFTS, live_path=path)]
    talks = erase_conversations_mentioning(tx, [*(record_id for _, record_id in doomed), *paths])
    remarks = [
        f"Gone from the history: {gone} whose creation was undone." if gone else "",
        f"With that goes what mentions it: {counted(talks, 'conversation')}." if talks else "",
        f"Gone: {counted(images, 'image')} that no draft shows." if images else "",
    ]
    summary = " ".join(filter(None, remarks))
    return Emptied(tasks=len(tasks), drafts=len(drafts), images=images, summary=summary)


def _discarded_tasks(tx: Transaction) -> list[str]:
    trashed = [row.id for row in tx.values(TASKS, ["id"], state="trashed")]
    removed = {task.id: task for task in tx.past.removed(TASKS)}

    def continues_a_series(task: Task) -> bool:
        """A withdrawn occurrence stays in the history: without it, a redo would end its series."""
        seen = {task.id}
        while (origin := removed.get(task.follows or task.parent or "")) and origin.id not in seen:
            task = origin
            seen.add(task.id)
        previous = tx.get(TASKS, task.follows) if task.follows else None
        return bool(previous and not previous.trashed_at)

    return [*trashed, *(task.id for task in removed.values() if not continues_a_series(task))]


def _discarded_drafts(tx: Transaction) -> dict[str, str]:
    """The path of each, by its id."""
    undone = {each.id: each.path for each in tx.past.removed(DRAFTS)}
    return undone | {row.id: row.path for row in tx.values(DRAFTS, ["id", "path"], trashed=True)}


def _require_among(ids: list[str], trashed: set[str]) -> None:
    for at, given in enumerate(ids):
        if given not in trashed:
            problem = f"ids[{at}]: nothing in the trash has the id {given[:80]!r}."
            raise Refusal("not_found", problem, "Trash it first.", field=f"ids[{at}]")


TRASH_CATALOG = Catalog([empty_trash])
