"""Moving a folder."""

from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field

from deskhand.settings.private_folders import is_private, key_of, private_keys
from deskhand.settings.values import settings_of
from deskhand.text.passages import Passage
from deskhand.toolkit import EVERYONE, Context, Model, Refusal, Session, Synonyms, Transaction, invalid, tool
from deskhand.writing.assets import open_assets
from deskhand.writing.books.moves import drafts_in
from deskhand.writing.books.tree import folder_named, read_folders
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.file_records import add_private_folders, current_folder
from deskhand.writing.links import carrying_out
from deskhand.writing.links.backlinks import may_concern_files
from deskhand.writing.links.folder_moves import FOLDER_MOVES, FolderMove, newly_private
from deskhand.writing.links.vaults import attachments_of
from deskhand.writing.paths import folders_around, is_markdown, new_folder_path
from deskhand.writing.suggestions.making import must_suggest_in_any, set_to_suggestions
from deskhand.writing.working_copy import open_copy, refresh_all
from deskhand.writing.working_copy.disk.files import out_of_reach

if TYPE_CHECKING:
    from deskhand.writing.links.moving import Survey

_MANY_DRAFTS = 100

FolderPath = Annotated[str, Field(max_length=1_000)]


class MovedFolder(Model):
    folder: str
    drafts: int
    summary: str = ""


class _Beforehand(NamedTuple):
    files: list[str]
    """Of all that the folder holds, and of what lies in its new place."""
    attachments: list[str]
    surveyed: "Survey | None"
    made_parents: tuple[str, ...]


def _before_moving(session: Session, arguments: Any) -> _Beforehand:
    to = new_folder_path(arguments.to, "to")
    carrying_out.finish_folder_moves(session)
    refresh_all(session, about=arguments.folder, to_the_moment=True)
    parents: tuple[str, ...] = ()
    if copy := open_copy(session):
        copy.disk.check_room_for(f"{to}/file", "to")
        parents = tuple(each for each in folders_around(to) if not copy.disk.is_taken(each))
    assets = open_assets(session)
    with session.read() as tx:
        folder, drafts = _folder_and_drafts(tx, arguments.folder)
        is_large = len(drafts) > _MANY_DRAFTS
        concerns_files = is_large or any(
            may_concern_files(tx.require(DRAFTS, draft_id), path) for path, draft_id in drafts.items()
        )
    if not folder:
        return _Beforehand([], [], None, ())
    files = [*assets.paths(at=folder), *assets.unlisted(folder)]
    concerns_files = concerns_files or not all(map(is_markdown, files))
    attachments, surveyed = attachments_of(session) if concerns_files else [], None
    files += assets.paths(at=to)
    if is_large:
        from deskhand.writing.links.moving import survey  # Slow to load.

        surveyed = survey(session, drafts, _moves(folder, to, [*drafts, *files]), attachments, "to")
    return _Beforehand(files, attachments, surveyed, parents)


@tool(effect="write", idempotent=False, scope="drafts:write", audience=EVERYONE, refresh=_before_moving)
def move_folder(
    ctx: Context,
    folder: Annotated[FolderPath, Synonyms("from", "path")],
    to: Annotated[FolderPath, Field(description="Its whole new path"), Synonyms("new_path")],
) -> MovedFolder:
    """Rename or move a folder of drafts, with its images. Links are rewritten. For one draft, use
    update_draft."""
    from deskhand.writing.links.moving import edits_for, move_drafts  # Slow to load.

    tx = ctx.tx
    (old, drafts), new = _folder_and_drafts(tx, folder), new_folder_path(to, "to")
    if old == new:
        return MovedFolder(folder=new, drafts=len(drafts))
    files, attachments, surveyed, parents = ctx.refreshed
    _require_room(tx, old, new, files)
    moves = _moves(old, new, [*drafts, *files])
    within = tuple(path.removeprefix(f"{old}/") for path in sorted(moves.keys() - drafts))
    if private := tx.for_agent and private_keys(tx):
        for path in moves.values():
            if is_private(path, private):
                raise out_of_reach(path, "to")
    drafts = dict(sorted(drafts.items()))
    move = FolderMove(
        folder=current_folder(tx), old_path=old, new_path=new, others=within, made_parents=parents
    )
    edits = edits_for(tx, drafts.values(), moves, attachments, field="to", surveyed=surveyed)
    if len(drafts) > carrying_out.DRAFTS_AT_ONCE or len(edits) > carrying_out.TEXTS_AT_ONCE:
        summary = _leave_to_parts(ctx, replace(move, drafts=tuple(drafts.values())), edits)
    else:
        tx.insert(FOLDER_MOVES, move)
        summary = move_drafts(ctx, drafts, moves, edits)
    if not tx.for_agent:
        add_private_folders(tx, newly_private(tx, old, new, settings_of(tx).private_folders))
    return MovedFolder(folder=new, drafts=len(drafts), summary=summary)


def _leave_to_parts(ctx: Context, move: FolderMove, edits: dict[str, list[Passage]]) -> str:
    """All but the edits that may call for a suggestion or a warning."""
    from deskhand.writing.links.moving import links_follow
    from deskhand.writing.links.relinking import apply_relinks, read_only_drafts

    special = read_only_drafts(ctx.tx) | (set_to_suggestions(ctx.tx) if ctx.tx.for_agent else set())
    linking = tuple(each for each in edits if each not in special)
    ctx.tx.insert(FOLDER_MOVES, replace(move, linking=linking))
    now = {each: passages for each, passages in edits.items() if each in special}
    return links_follow(
        len(linking) + apply_relinks(ctx, now, is_asked=must_suggest_in_any(ctx, move.drafts))
    )


def _moves(old: str, new: str, paths: list[str]) -> dict[str, str]:
    return {path: new + path.removeprefix(old) for path in paths if path.startswith(f"{old}/")}


def _folder_and_drafts(tx: Transaction, name: str) -> tuple[str, dict[str, str]]:
    """Its path, and their ids by their paths. Most names are a path, and then the tree need not be read."""
    if drafts := drafts_in(tx, f"{name}/"):
        return name, {path: draft_id for draft_id, path in drafts.items()}
    found = folder_named(read_folders(tx), name, "folder")
    return found.path, {each.path: each.id for each in found.all_drafts()}


def _require_room(tx: Transaction, old: str, new: str, files: list[str]) -> None:
    if not old:
        raise invalid("folder", "this is the drafts folder itself.", "Name a folder within it.")
    old_key, new_key = key_of(old), key_of(new)
    if new_key != old_key and new_key.startswith(old_key):
        raise invalid("to", "a folder cannot be moved into itself.", "Choose another place.")
    is_there = (DRAFTS.c.path_key + "/").startswith(new_key, autoescape=True)
    drafts = (
        row.live_path for row in tx.values(DRAFTS, ["live_path"], is_there, live(), folder=current_folder(tx))
    )
    depth = new.count("/") + 1
    places = {"/".join(path.split("/", depth)[:depth]) for path in chain(files, drafts)}
    # A change of letter case alone finds the folder itself there.
    if any(key_of(place) == new_key for place in places - {old}):
        inside = f"{new}/{old.rpartition('/')[2]}"
        next_step = f"Choose another name. To put the folder inside that one, give {inside}."
        raise Refusal("conflict", f"to: {new} exists already.", next_step, field="to")
