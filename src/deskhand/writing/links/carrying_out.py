"""After a folder's move, or its undo, is stored: its other files, and a large one's links and drafts.

Each step can be taken again, so a crash leaves the rest for next time.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from deskhand.settings.private_folders import is_private, private_keys
from deskhand.settings.values import SETTINGS, SETTINGS_ID, settings_of
from deskhand.text.folding import name_key
from deskhand.toolkit import PERSON, Refusal, Session, Sync, Transaction
from deskhand.writing.assets import holding_assets, open_assets
from deskhand.writing.books.moves import drafts_in, follow_moves
from deskhand.writing.drafts import DRAFTS, live
from deskhand.writing.file_records import add_private_folders, current_folder
from deskhand.writing.link_names import RELINKING_TOOL
from deskhand.writing.links.folder_moves import FOLDER_MOVES, MADE_MOVES, FolderMove, MadeMove, newly_private
from deskhand.writing.links.undone_moves import follow_late_links
from deskhand.writing.links.vaults import attachments_of
from deskhand.writing.working_copy import open_copy
from deskhand.writing.working_copy.private_folders import PRIVATE_FOLDER_MOVED
from deskhand.writing.working_copy.turns import let_others_in

DRAFTS_AT_ONCE = 500
"""So many can move in one transaction, and back, with no writer waiting long."""
TEXTS_AT_ONCE = 150
"""Likewise, for drafts whose links are rewritten."""

_SOME_STAY = "Some drafts stay, or keep their links: they have changed since, or others have their names."
_LOCK_SECONDS = 600
_PUSHED_AT_ONCE = 25_000  # SQLite takes no more values in a query.


def finish_folder_moves(session: Session) -> None:
    """Until then, links lead to where drafts will be, so no other move may read them."""
    with suppress(Refusal):  # Whoever moved it has been told.
        _carry_out(replace(session, warnings=[]))


def _resume(session: Session) -> None:
    """A start does not wait for a program that is still at it."""
    with suppress(TimeoutError):
        _work_off(session, wait_seconds=0)


def _before_undoing(session: Session, ids: Collection[str] | None) -> None:
    """Half a move must not be taken for one that was never begun."""
    if ids and any(move.id in ids for moves in _due(session) for move in moves):
        _carry_out(session)


def _carry_out(session: Session, ids: Collection[str] = ()) -> None:
    try:
        _work_off(session, _LOCK_SECONDS)
    except TimeoutError:
        problem = "Another program has been moving a folder for too long."
        raise Refusal("unavailable", problem, "Try again in a minute.", retry=True) from None


def _work_off(session: Session, wait_seconds: float) -> None:
    """All that are due, since each may depend on those before it."""
    if not any(_due(session)):
        return
    with session.lock("folder_moves", wait_seconds):
        undone, new = _due(session)
        for made in undone:
            _reverse(session, made)
        for move in new:
            _make(session, move)


def _due(session: Session) -> tuple[list[MadeMove], list[FolderMove]]:
    """Those to reverse, the last first, and those to make."""
    with session.unrestricted().read() as tx:
        wanted, made = ({row.id for row in tx.values(each, ["id"])} for each in (FOLDER_MOVES, MADE_MOVES))
        if wanted == made:
            return [], []
        folder = current_folder(tx)
        undone = [move for each in made - wanted if (move := tx.require(MADE_MOVES, each)).folder == folder]
        new = [
            each
            for each in (tx.require(FOLDER_MOVES, each) for each in wanted - made)
            if each.folder == folder
        ]
        # One redo may bring several back.
        first = {each.id: tx.past.numbers(FOLDER_MOVES, each.id)[:1] for each in (*undone, *new)}
        return (
            sorted(undone, key=lambda each: (each.change, first[each.id]), reverse=True),
            sorted(new, key=lambda each: (each.revision, first[each.id])),
        )


def _make(session: Session, move: FolderMove) -> None:
    with session.unrestricted().read() as tx:
        parts = _parts_to_redo(tx, move)
        # A redo's new name may have been taken off the list. An agent's move leaves what is private behind.
        private = settings_of(tx).private_folders if tx.past.change(move.revision).actor == PERSON else ()
        exposed = newly_private(tx, move.old_path, move.new_path, private)
    _stay_private(session, exposed)
    moved = _take_back(session, move, parts, move.old_path, move.new_path, move.revision)
    moved += _rewrite_links(session, move) if move.linking else []
    moved += _move_drafts(session, move, move.old_path, move.new_path, move.revision, move.revision)
    _move_files(session, move, move.old_path, move.new_path, moved)
    if move.drafts:
        follow_late_links(session, move.revision)
    with session.unrestricted().write() as tx:
        tx.insert(MADE_MOVES, MadeMove(**vars(move), change=move.revision))


def _reverse(session: Session, made: MadeMove) -> None:
    everything, moved = session.unrestricted(), []
    with everything.read() as tx:
        exposed = _exposed_by_undo(tx, made)
    _stay_private(session, exposed)
    if made.drafts:
        with everything.read() as tx:
            undo, parts = tx.past.numbers(FOLDER_MOVES, made.id)[-1], _parts(tx, made, made.change)
        moved = _take_back(session, made, parts, made.new_path, made.old_path, undo)
        # No part knows any more of a draft whose past was erased.
        moved += _move_drafts(session, made, made.new_path, made.old_path, made.change, undo)
    _move_files(session, made, made.new_path, made.old_path, moved)
    if made.made_parents and (copy := open_copy(everything)):
        copy.files.remove_empty(reversed(made.made_parents))
    with everything.write() as tx:
        tx.delete(MADE_MOVES, made.id)


def _exposed_by_undo(tx: Transaction, made: MadeMove) -> list[str]:
    """The old names of what is private now, unless that is only because it was moved into a private place."""
    old, new = made.old_path, made.new_path
    before = tx.past.value_at(SETTINGS, SETTINGS_ID, "private_folders", made.change - 1) or ()
    since = [each for each in settings_of(tx).private_folders if each not in before]
    dropped = newly_private(tx, old, old, before)
    still = [each for each in dropped if is_private(new + each.removeprefix(old), private_keys(tx))]
    return [*newly_private(tx, new, old, since), *still]


def _stay_private(session: Session, folders: Sequence[str]) -> None:
    if folders:
        with session.unrestricted().write(PRIVATE_FOLDER_MOVED) as tx:
            add_private_folders(tx, folders)
        session.warn("What was private in the folder stays private, under the name that it has now.")


def _take_back(
    session: Session, move: FolderMove, parts: list[int], old: str, new: str, undo: int
) -> list[str]:
    """`undo` may be a redo. Gives the ids that changed."""
    moved: list[str] = []
    with session.working("Moving drafts back", len(move.touched)) as job:
        for part in parts:
            _keep_private(session, old, new, undo)
            ids, is_any_kept = session.unrestricted().take_back(part, undo=undo)
            moved += ids
            job.done = len(moved)
            if is_any_kept:
                session.warn(_SOME_STAY)
            let_others_in()
    return moved


def _parts_to_redo(tx: Transaction, move: FolderMove) -> list[int]:
    """Its undo's, if the redo has moved some drafts itself, so that links cannot be read afresh."""
    if not (move.drafts and any(tx.past.change(each).is_part for each in tx.past.edits_in(move.revision))):
        return []
    undo = tx.past.numbers(FOLDER_MOVES, move.id)[-2]
    return [each.number for each in tx.past.parts_of(undo) if each.group == move.id]


def _parts(tx: Transaction, move: FolderMove, made_by: int) -> list[int]:
    """The move's, newest first. A redo may have made some of them again itself."""
    found = *tx.past.parts_of(made_by), *map(tx.past.change, tx.past.edits_in(made_by))
    return sorted((each.number for each in found if each.group == move.id), reverse=True)


def _set_by_parts(tx: Transaction, move: FolderMove, made_by: int, field: str) -> set[str]:
    return {each for part in _parts(tx, move, made_by) for each in tx.past.values_set(DRAFTS, field, part)}


def _rewrite_links(session: Session, move: FolderMove) -> list[str]:
    """Before any draft moves, so that they can be read as they were meant. Gives the drafts that changed."""
    from deskhand.writing.links.moving import edits_in  # Slow to load.
    from deskhand.writing.links.relinking import read_only_drafts

    everything, old, new = session.unrestricted(), move.old_path, move.new_path
    with everything.read() as tx:
        if _set_by_parts(tx, move, move.revision, "path"):
            return []
        done, own = _set_by_parts(tx, move, move.revision, "text"), set(move.drafts)
        paths = [path for id_, path in drafts_in(tx, f"{old}/").items() if id_ in own]
        # How a link is spelt must not tell an agent of a private draft.
        reader = session if tx.past.change(move.revision).actor == session.grant.actor else everything
    moves = {
        path: new + path.removeprefix(old) for path in (*paths, *(f"{old}/{each}" for each in move.others))
    }
    attachments, due = attachments_of(reader), [each for each in move.linking if each not in done]
    with reader.read() as tx, session.working("Reading links", len(due)) as job:
        found = edits_in(tx, job.counting(due), moves, attachments)
        edits = [(draft.id, draft.revision, passages) for draft, passages in found]
    rewritten = []
    with session.working("Rewriting links", len(edits)) as job:
        for at in range(0, len(edits), TEXTS_AT_ONCE):
            job.done, some = at, edits[at : at + TEXTS_AT_ONCE]
            with reader.continuing(move.revision, move.id, tool=RELINKING_TOOL) as tx:
                now = {id_: each for id_, version, each in some if tx.count(DRAFTS, id=id_, revision=version)}
                if changed := [id_ for id_, _, _ in some if id_ not in now]:
                    now |= {draft.id: each for draft, each in edits_in(tx, changed, moves, attachments)}
                read_only = read_only_drafts(tx)
                for draft_id, passages in now.items():
                    if passages is None or (passages and draft_id in read_only):
                        is_own = reader is session  # Or the draft may be hidden from the caller.
                        where = tx.require(DRAFTS, draft_id).path if is_own else "some drafts"
                        session.warn(f"Links could not be rewritten in {where}.")
                    elif passages:
                        tx.splice(DRAFTS, draft_id, "text", passages)
                        tx.set_exact_lineage(DRAFTS, draft_id, "text")
                        rewritten.append(draft_id)
            let_others_in()
    return rewritten


def _move_drafts(
    session: Session, move: FolderMove, old: str, new: str, made_by: int, change: int
) -> list[str]:
    """Those in `old` that no part of the move has dealt with, as parts of `change`. Gives their ids."""
    if not move.drafts:
        return []
    everything, own = session.unrestricted(), set(move.drafts)
    with everything.read() as tx:
        done = _set_by_parts(tx, move, made_by, "path")
        rows = tx.values(DRAFTS, ["id", "path"], folder=move.folder)
    paths = {id_: path for id_, path in rows if id_ in own}
    due = [each for each in move.drafts if each not in done and paths.get(each, "").startswith(f"{old}/")]
    brought = {*paths.values(), *(new + paths[each].removeprefix(old) for each in due)}
    moved: list[str] = []
    with session.working("Moving drafts", len(due)) as job:
        for at in range(0, len(due), DRAFTS_AT_ONCE):
            job.done = at
            _keep_private(session, old, new, change)
            with everything.continuing(change, move.id) as tx:
                free = _free_to_move(tx, due[at : at + DRAFTS_AT_ONCE], old, new, move.folder, own)
                tx.preload(DRAFTS, (draft_id for draft_id, _, _ in free))
                for draft_id, _, path in free:
                    tx.update(DRAFTS, draft_id, path=path)
                follow_moves(tx, {was: path for _, was, path in free}, brought)
            moved += (draft_id for draft_id, _, _ in free)
            let_others_in()
    _keep_private(session, old, new, change)
    if len(moved) < len(due):
        session.warn("Some of the folder's drafts stay, since they have moved or others have their names.")
    return moved


def _keep_private(session: Session, old: str, new: str, change: int) -> None:
    """What the person has made private since that change, while it still had its old name."""
    everything = session.unrestricted()
    with everything.read() as tx:
        before = tx.past.value_at(SETTINGS, SETTINGS_ID, "private_folders", change) or ()
        since = [each for each in settings_of(tx).private_folders if each not in before]
        folders = newly_private(tx, old, new, since)
    if folders:
        with everything.write(PRIVATE_FOLDER_MOVED) as tx:
            add_private_folders(tx, folders)


def _free_to_move(
    tx: Transaction, ids: Sequence[str], old: str, new: str, folder: str, own: Collection[str]
) -> list[tuple[str, str, str]]:
    """Each with its path and its new one."""
    found = sorted((path, id_) for id_, path in tx.values(DRAFTS, ["id", "path"], DRAFTS.c.id.in_(ids)))
    rows = [(id_, path, new + path.removeprefix(old)) for path, id_ in found if path.startswith(f"{old}/")]
    is_there = DRAFTS.c.path_key.in_([name_key(path) for _, _, path in rows])
    there = [
        each
        for each in tx.values(DRAFTS, ["id", "path", "folder"], is_there, live())
        if each.folder == folder
    ]
    # The folder's own drafts may differ in letter case alone, as may its two names.
    paths, keys = {each.path for each in there}, {name_key(each.path) for each in there if each.id not in own}
    return [row for row in rows if row[2] not in paths and name_key(row[2]) not in keys]


def _move_files(session: Session, move: FolderMove, old: str, new: str, moved: Collection[str]) -> None:
    """The drafts' go first, so that the folders which they leave empty can be removed."""
    ids = [*filter(set(moved).__contains__, dict.fromkeys(move.touched))]
    for at in range(0, len(ids), _PUSHED_AT_ONCE):
        session.pass_on(DRAFTS, ids[at : at + _PUSHED_AT_ONCE])
    assets = open_assets(session.unrestricted())
    with holding_assets(session):
        stayed = assets.move_all(old, new, move.others)
    if stayed:
        session.warn("Some of the folder's files stay where they were, since others have their new names.")


MOVED_FILES = Sync(FOLDER_MOVES, _before_undoing, _carry_out, _resume)
