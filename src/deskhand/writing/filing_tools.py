"""Making, describing, moving, trashing and restoring drafts."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from deskhand.settings.private_folders import is_private, private_keys
from deskhand.text.folding import name_key
from deskhand.toolkit import (
    EVERYONE,
    Context,
    Message,
    Model,
    Refusal,
    Session,
    Synonyms,
    Transaction,
    invalid,
    tool,
)
from deskhand.writing.drafts import (
    DRAFTS,
    FIRST_STATUS,
    MAX_TITLE_LENGTH,
    TRASHED,
    Draft,
    DraftName,
    Prose,
    check_size,
    live,
)
from deskhand.writing.file_records import current_folder
from deskhand.writing.links.backlinks import may_concern_files
from deskhand.writing.links.carrying_out import finish_folder_moves
from deskhand.writing.links.vaults import attachments_of, is_name_in_use
from deskhand.writing.lookup import draft_named, open_draft, require_in_use
from deskhand.writing.paths import (
    file_name_for,
    new_folder_path,
    new_path,
    numbered,
    plain_path,
)
from deskhand.writing.where_published import published_at
from deskhand.writing.working_copy import (
    catch_up,
    follow_private_folders,
    open_copy,
    refresh_all,
    refresh_named,
)
from deskhand.writing.working_copy.disk.files import out_of_reach
from deskhand.writing.working_copy.missing_files import stop_waiting
from deskhand.writing.working_copy.reconciling import WorkingCopy
from deskhand.writing.working_copy.watch import watch_of

Title = Annotated[str, Field(max_length=MAX_TITLE_LENGTH), Synonyms("name")]
Label = Annotated[str, Field(max_length=100)]
TargetWords = Annotated[int, Field(ge=1, le=10_000_000)]
DraftNames = Annotated[list[DraftName], Synonyms("ids", "draft")]
Neighbours = dict[str, str]
"""The paths in use on disk near some path, by `name_key`. The store does not know every file."""


class Surroundings(NamedTuple):
    neighbours: Neighbours
    attachments: list[str]


class Filed(Model):
    id: str
    path: str
    title: str
    version: int


class Updated(Filed):
    summary: str


class FiledMany(Model):
    drafts: list[Filed]


class Trashed(FiledMany):
    summary: str


def _before_creating(session: Session, arguments: Any) -> Neighbours:
    copy, watch = open_copy(session), watch_of(session)
    path = _path_for(arguments.title, arguments.folder)
    if copy and arguments.folder:
        follow_private_folders(session)
        copy.disk.check_room_for(path, "folder")
    catch_up(session, copy)
    if copy and watch:
        with watch.held():
            # Then the store knows every file but those that cannot be used.
            if watch.accounts_for(copy):
                return {name_key(path): path for path in watch.problems.values()}
    return neighbours(copy, [path])


def _path_for(title: str, folder: str | None) -> str:
    if not folder or plain_path(folder.strip().strip("/")) == ".":
        return file_name_for(title)
    return f"{new_folder_path(folder, 'folder')}/{file_name_for(title)}"


@tool(effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=_before_creating)
def create_draft(
    ctx: Context,
    title: Title,
    text: Annotated[Prose, Field(description="Markdown, stored as given"), Synonyms("content", "body")] = "",
    genre: Label | None = None,
    brief: Annotated[str | None, Field(description="What the piece is for, and for whom")] = None,
    target_words: TargetWords | None = None,
    folder: Annotated[str | None, Field(max_length=1_000)] = None,
) -> Filed:
    """Start a new draft, as a Markdown file named after its title. It never replaces one: to change a draft
    that exists, use edit_draft."""
    check_size(text, "text")
    title = _one_line(title, "title")
    path = _path_for(title, folder)
    if ctx.tx.for_agent and is_private(path, private_keys(ctx.tx)):
        raise out_of_reach(path, "folder")
    if ctx.tx.count(DRAFTS, live(), title_key=name_key(title), folder=current_folder(ctx.tx)):
        ctx.warn(Message(f"Another draft is titled “{title}”.", agent="Refer to this one by its id."))
    draft = Draft(
        title=title,
        folder=current_folder(ctx.tx),
        path=free_path(ctx, path),
        text=text,
        genre=genre and _one_line(genre, "genre"),
        brief=brief,
        target_words=target_words,
    )
    return _filed(add_draft(ctx, draft))


def look_before_moving(session: Session, drafts: list[str], path: str | None) -> Surroundings:
    """For the refresh of a tool that may give a draft this path."""
    paths = [new_path(path, "path")] if path else []
    if paths:
        finish_folder_moves(session)
        follow_private_folders(session)
    copy = refresh_named(session, drafts)
    if copy and paths:
        copy.disk.check_room_for(paths[0], "path")
    concerns_files = any(_may_concern_files(session, name, path) for name in drafts for path in paths)
    return Surroundings(neighbours(copy, paths), attachments_of(session) if concerns_files else [])


def _may_concern_files(session: Session, name: str, path: str) -> bool:
    with suppress(Refusal), session.read() as tx:  # The tool refuses in its turn.
        return may_concern_files(draft_named(tx, name), path)
    return False


def _before_updating(session: Session, arguments: Any) -> Surroundings:
    if arguments.path:
        # Any file may have gained a link to it. What is wrong with the others is no news here.
        refresh_all(replace(session, warnings=[]), to_the_moment=True)
    return look_before_moving(session, [arguments.draft], arguments.path)


@tool(effect="write", idempotent=True, scope="drafts:write", audience=EVERYONE, refresh=_before_updating)
def update_draft(
    ctx: Context,
    draft: DraftName,
    title: Title | None = None,
    path: Annotated[str | None, Field(description="Moves its file, within the drafts folder")] = None,
    genre: Label | None = None,
    brief: str | None = None,
    target_words: TargetWords | None = None,
    status: Annotated[Label | None, Field(description="Such as idea, draft, revising or final")] = None,
    clear: list[Literal["genre", "brief", "target_words", "status"]] | None = None,
) -> Updated:
    """Change a draft's details, or rename or move its file, which rewrites the links to and from it. A new
    title leaves the file's name alone. For the text, use edit_draft."""
    found = open_draft(ctx.tx, draft)
    given = {
        "title": title and _one_line(title, "title"),
        "genre": genre and _one_line(genre, "genre"),
        "brief": brief,
        "target_words": target_words,
        "status": status and name_key(_one_line(status, "status")),
    }
    changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if changes.get("status") == TRASHED:
        next_step = Message(agent="Use trash_drafts.", person="Use “Move to the trash” for that.")
        raise invalid("status", "a status does not move a draft to the trash.", next_step)
    for name in dict.fromkeys(clear or ()):
        if name in changes:
            raise invalid(
                "clear",
                "a detail is both set and cleared.",
                Message("Do one or the other.", agent=f"It is {name}."),
            )
        changes[name] = FIRST_STATUS if name == "status" else None
    summary = move_draft(ctx, found, path) if path else ""
    if changes.get("title", found.title) != found.title:
        changes["text"] = _under_title(ctx, ctx.tx.require(DRAFTS, found.id), changes["title"])
    return Updated(**vars(_filed(ctx.tx.update(DRAFTS, found.id, **changes))), summary=summary)


def move_draft(ctx: Context, draft: Draft, given: str) -> str:
    """For a tool whose refresh gave `look_before_moving`. Gives a sentence on the links that followed."""
    from deskhand.writing.links.moving import edits_for, move_drafts  # Slow to load.

    if (path := new_path(given, "path")) == draft.path:
        return ""
    if others := _holders(ctx, path) - {draft.path}:
        problem = f"path: {min(others)} exists already."
        raise Refusal("conflict", problem, "Choose another name.", field="path")
    moves = {draft.path: path}
    edits = edits_for(ctx.tx, [draft.id], moves, ctx.refreshed.attachments)
    return move_drafts(ctx, {draft.path: draft.id}, moves, edits)


def add_draft(ctx: Context, draft: Draft) -> Draft:
    """The links to another of its name go on leading there."""
    with _making_way(ctx, draft.path):
        return ctx.tx.insert(DRAFTS, draft)


def _making_way(ctx: Context, path: str) -> AbstractContextManager[None]:
    if not is_name_in_use(ctx.tx, path):
        return nullcontext()
    from deskhand.writing.links.moving import making_way_for  # Slow to load.

    return making_way_for(ctx, path)


def _under_title(ctx: Context, draft: Draft, title: str) -> str:
    """Its text, so that readers get neither two titles nor the old one."""
    # Slow to load, and few calls read Markdown.
    from deskhand.text.markdown.front_matter import split_front_matter
    from deskhand.text.markdown.metadata import read_front_matter
    from deskhand.text.markdown.retitling import retitled

    text = retitled(draft.text, draft.title, title)
    check_size(text, "title")
    if read_front_matter(split_front_matter(text)[0]).title not in ("", title):
        ctx.warn("The front matter has a title of its own, which is the one that readers get.")
    return text


def _before_trashing(session: Session, arguments: Any) -> list[str]:
    """Gives the places that show a post of any of these drafts."""
    refresh_named(session, arguments.drafts)
    posts = []
    with suppress(Refusal):  # The tool refuses in its turn.
        posts = [post for name in arguments.drafts for post in published_at(session, name)]
    for place in (post["to"] for post in posts if post.get("visibility") == "scheduled"):
        session.warn(f"A post is still scheduled on {place}, and goes public unless it is withdrawn.")
    return [post["to"] for post in posts if post.get("state") != "trashed"]


@tool(
    effect="destructive", idempotent=True, scope="drafts:write", audience=EVERYONE, refresh=_before_trashing
)
def trash_drafts(ctx: Context, drafts: DraftNames) -> Trashed:
    """Move drafts to the trash, which removes their files. restore_drafts brings them back. To cut only some
    text, use edit_draft."""
    found = _all_named(ctx.tx, drafts, prefer_trashed=False)
    trashed = (
        each
        if each.trashed
        else ctx.tx.update(DRAFTS, each.id, trashed=True, trashed_at_desk=each.absence == "trashed")
        for each in found
    )
    places = ", ".join(sorted(set(ctx.refreshed)))
    return Trashed(
        drafts=[_filed(each) for each in trashed], summary=places and f"What was published stays on {places}."
    )


def _before_restoring(session: Session, arguments: Any) -> Neighbours:
    copy = refresh_named(session, arguments.drafts)
    drafts = []
    with suppress(Refusal), session.read() as tx:  # The tool refuses in its turn.
        drafts = _all_named(tx, arguments.drafts, prefer_trashed=True)
    if (waiting := [each.id for each in drafts if each.is_waiting]) and not arguments.dry_run:
        stop_waiting(session, waiting)
    return neighbours(copy, [each.path for each in drafts])


@tool(effect="write", idempotent=True, scope="drafts:write", audience=EVERYONE, refresh=_before_restoring)
def restore_drafts(ctx: Context, drafts: DraftNames) -> FiledMany:
    """Bring drafts back from the trash, with their files. For an earlier text, use edit_draft's
    restore_from."""
    restored = []
    for draft in _all_named(ctx.tx, drafts, prefer_trashed=True):
        path = draft.path if draft.is_live else free_path(ctx, draft.path)
        if draft.is_waiting:
            ctx.warn(f"The file of “{draft.title}” is gone, and would be written anew.")
        if path != draft.path:
            ctx.warn(f"Another file is named {draft.path} now, so “{draft.title}” returns as {path}.")
        absence = None if draft.is_waiting else draft.absence
        with nullcontext() if draft.is_live else _making_way(ctx, path):
            ctx.tx.update(DRAFTS, draft.id, trashed=False, path=path, absence=absence)
        restored.append(_filed(ctx.tx.require(DRAFTS, draft.id)))
    return FiledMany(drafts=restored)


def _all_named(tx: Transaction, names: Sequence[str], *, prefer_trashed: bool) -> list[Draft]:
    found = {}
    for at, name in enumerate(names):
        draft = draft_named(tx, name, f"drafts[{at}]", prefer_trashed=prefer_trashed)
        require_in_use(tx, draft, f"drafts[{at}]")
        found[draft.id] = draft
    return list(found.values())


def neighbours(copy: WorkingCopy | None, paths: Sequence[str]) -> Neighbours:
    if copy is None:
        return {}
    return {name_key(found): found for path in paths for found in copy.disk.paths_like(path)}


def _holders(ctx: Context, path: str) -> set[str]:
    """The drafts and files that would clash with this path where letter case is ignored."""
    key = name_key(path)
    rows = ctx.tx.values(DRAFTS, ["path"], live(), path_key=key, folder=current_folder(ctx.tx))
    on_disk = ctx.refreshed.neighbours if isinstance(ctx.refreshed, Surroundings) else ctx.refreshed
    return {row.path for row in rows} | ({on_disk[key]} if key in on_disk else set())


def free_path(ctx: Context, wanted: str) -> str:
    return next(path for path in numbered(wanted) if not _holders(ctx, path))


def _one_line(text: str, field: str) -> str:
    if not text.strip():
        raise invalid(field, "this holds only white space.", "Give some words.")
    return " ".join(text.split())


def _filed(draft: Draft) -> Filed:
    return Filed(id=draft.id, path=draft.path, title=draft.title, version=draft.revision)
