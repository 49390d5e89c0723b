"""Emptying the trash, and erasing the drafts that are set aside."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.erasure.backups import find_backups, warn_of_backups
from deskhand.erasure.comments import warn_of_comments
from deskhand.erasure.discarded import (
    OWED_ERASURES,
    UNFINISHED_ERASURES,
    erase_part,
    in_parts,
    owe,
    set_aside,
)
from deskhand.planning.tasks.tables import TASKS, Task
from deskhand.publishing.status import warn_of_posts
from deskhand.settings.desk_folder import DEFAULT_DRAFTS_FOLDER
from deskhand.text.short_forms import counted
from deskhand.toolkit import (
    PAGE_SIZE,
    PERSON_ONLY,
    PERSON_SCOPE,
    Catalog,
    Context,
    Limit,
    Message,
    Model,
    Page,
    Refusal,
    Session,
    Transaction,
    next_cursor,
    read_cursor,
    tool,
)
from deskhand.writing.assets.unused import erase_unused_images, naming_images
from deskhand.writing.drafts import DRAFTS, in_trash, live
from deskhand.writing.file_records import FILES, FOLDERS, current_folder
from deskhand.writing.working_copy import DRAFT_FILES

_Kind = Literal["tasks", "drafts", "images", "set_aside"]


class Emptied(Model):
    tasks: int
    drafts: int
    images: int
    summary: str


class SetAsideDraft(Model):
    id: str
    title: str
    path: str
    folder: str | None
    """The drafts folder that it belongs to, if that is not the one in use. Otherwise its file is away."""


class SetAside(Page):
    drafts: list[SetAsideDraft]


def _look_over_folder(session: Session, arguments: Any) -> None:
    DRAFT_FILES.pull(session, None)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_look_over_folder)
def find_set_aside(ctx: Context, limit: Limit = PAGE_SIZE, cursor: str | None = None) -> SetAside:
    """List the drafts that the desk keeps though they are neither in the folder nor in the trash: those of
    an earlier drafts_folder, and those whose files are away on another drive or Git branch. No agent can see
    them. To erase them, use empty_trash with the kind set_aside."""
    rows, offset = _set_aside(ctx.tx), read_cursor(cursor)
    others = {each.id: each.setting or DEFAULT_DRAFTS_FOLDER for each in ctx.tx.find(FOLDERS)}
    others.pop(current_folder(ctx.tx), None)
    drafts = [
        SetAsideDraft(id=row.id, title=row.title, path=row.path, folder=others.get(row.folder))
        for row in rows[offset : offset + limit]
    ]
    return SetAside(drafts=drafts, total=len(rows), next_cursor=next_cursor(offset, limit, len(rows)))


def _kind_of(tx: Transaction, kind: _Kind | None, ids: Sequence[str] | None) -> _Kind | None:
    """Where only tasks are named, no draft need be looked at."""
    return "tasks" if ids and not kind and all(tx.count(TASKS, id=each) for each in ids) else kind


def _finish_trashing(session: Session, arguments: Any) -> Path | None:
    """A trashed draft whose file is still there may have been written in since, and a file may be back."""
    with session.read() as tx:
        kind = _kind_of(tx, arguments.kind, arguments.ids)
    if kind in (None, "drafts", "set_aside"):
        with session.read() as tx:
            fileless = FILES.c.id.not_in(tx.subquery(DRAFTS, "id", live()))
            ids = [row.id for row in tx.values(FILES, ["id"], fileless)]
            is_unopened = not tx.count(FOLDERS, id=current_folder(tx), in_use=True)
            # A file may be back under another name, and a folder that is new has yet to claim its drafts.
            must_scan = tx.count(FILES, missing=True) or (is_unopened and tx.count(DRAFTS))
        DRAFT_FILES.pull(session, None if must_scan else [*ids, *(arguments.ids or ())])
    return find_backups(session, arguments)


@tool(
    effect="destructive", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_finish_trashing
)
def empty_trash(
    ctx: Context,
    kind: _Kind | None = None,
    ids: Annotated[list[str] | None, Field(description="Only these")] = None,
) -> Emptied:
    """Erase what is in the trash, and tasks and drafts whose creation was undone, for good: with their
    history, whatever belongs to them (such as logged time and suggestions) and the assistant's conversations
    that mention them. Drafts that find_set_aside lists go only by their ids or the kind `set_aside`, and
    their files stay. On a hosted desk, images that only those drafts show go too, and the kind `images`
    erases all that no version of any draft shows. This cannot be undone: try dry_run."""
    tx, kind = ctx.tx, _kind_of(ctx.tx, kind, ids)
    removed_tasks = {each.id: each for each in tx.past.removed(TASKS)} if kind in (None, "tasks") else {}
    removed_drafts = (
        {each.id: each.path for each in tx.past.removed(DRAFTS)} if kind in (None, "drafts") else {}
    )
    tasks = _discarded_tasks(tx, removed_tasks) if kind in (None, "tasks") else []
    drafts = removed_drafts | _trashed_drafts(tx) if kind in (None, "drafts") else {}
    aside = {row.id: row.path for row in _set_aside(tx)} if kind in (None, "drafts", "set_aside") else {}
    if ids or kind == "set_aside":
        drafts |= aside
    elif aside:
        left = counted(len(aside), "draft")
        ctx.warn(
            Message(
                f"The desk still keeps {left} that it has set aside.",
                agent="Erase those with the kind set_aside.",
                terminal="To erase those, run: deskhand erase set-aside",
            )
        )
    if ids:
        _require_among(ids, {*tasks, *drafts})
        named = set(ids)
        tasks = [each for each in tasks if each in named]
        drafts = {each: path for each, path in drafts.items() if each in named}
    undone = {
        "task": len(set(tasks) & removed_tasks.keys()),
        "draft": len(drafts.keys() & removed_drafts.keys()),
    }
    gone = " and ".join(counted(count, noun) for noun, count in undone.items() if count)
    images = erase_unused_images(tx, drafts, only_theirs=kind != "images")
    warn_of_posts(ctx, drafts)
    # A draft goes with its images, or it could be brought back without them.
    first, *later = in_parts(tasks, drafts, urgent=naming_images(tx, drafts) if images else ())
    conversations = erase_part(ctx, first)
    owe(ctx, later)
    warn_of_comments(ctx, drafts.keys() - first.drafts.keys())
    warn_of_backups(ctx)
    following = sum(len(part.tasks) + len(part.drafts) for part in later)
    whole = " and ".join(
        counted(len(each), noun) for each, noun in ((tasks, "task"), (drafts, "draft")) if each
    )
    remarks = [
        f"With the {following:,} that follow, and the conversations that mention those, that makes {whole}."
        if later
        else "",
        f"Gone from the history: {gone} whose creation was undone." if gone else "",
        f"With that goes what mentions it: {counted(conversations, 'conversation')}."
        if conversations
        else "",
        f"Gone: {counted(images, 'image')} that no draft shows." if images else "",
    ]
    summary = " ".join(filter(None, remarks))
    return Emptied(tasks=len(tasks), drafts=len(drafts), images=images, summary=summary)


def _discarded_tasks(tx: Transaction, removed: dict[str, Task]) -> list[str]:
    trashed = [row.id for row in tx.values(TASKS, ["id"], state="trashed")]

    def continues_a_series(task: Task) -> bool:
        """A withdrawn occurrence stays in the history: without it, a redo would end its series."""
        seen = {task.id}
        while (origin := removed.get(task.follows or task.parent or "")) and origin.id not in seen:
            task = origin
            seen.add(task.id)
        previous = tx.get(TASKS, task.follows) if task.follows else None
        return bool(previous and not previous.trashed_at)

    return [*trashed, *(task.id for task in removed.values() if not continues_a_series(task))]


def _trashed_drafts(tx: Transaction) -> dict[str, str]:
    """The path of each, by its id."""
    return {row.id: row.path for row in tx.values(DRAFTS, ["id", "path"], in_trash())}


def _set_aside(tx: Transaction) -> Sequence[Any]:
    names, order = ["id", "title", "path", "folder"], [DRAFTS.c.folder, DRAFTS.c.path]
    return tx.values(DRAFTS, names, set_aside(tx), trashed=False, order_by=order)


def _require_among(ids: list[str], trashed: set[str]) -> None:
    for at, given in enumerate(ids):
        if given not in trashed:
            problem = f"ids[{at}]: this is neither in the trash nor set aside."
            raise Refusal(
                "not_found",
                problem,
                Message(agent=f"Trash {given[:80]!r} first.", person="Trash it first."),
                field=f"ids[{at}]",
            )


TRASH_CATALOG = Catalog([find_set_aside, empty_trash], tables=[OWED_ERASURES], syncs=[UNFINISHED_ERASURES])
