"""Drafts whose files have gone. A file's going is nobody's change, so none of it is in the history."""

import os
from collections.abc import Iterable

from deskhand.settings.desk_folder import DeskFolder
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context, Origin, Session, Transaction
from deskhand.writing.drafts import DRAFTS, TAKING_UP_TOOL, Absence
from deskhand.writing.file_records import FILES
from deskhand.writing.working_copy.disk.placeholders import is_evicted

DELETED_ON_DISK = Origin("person", "disk", "delete_file", destructive=True, undo="when_named")


def note_missing(tx: Transaction, draft_id: str, absence: Absence) -> None:
    if (draft := tx.get(DRAFTS, draft_id)) and not draft.trashed:
        tx.update(FILES, draft_id, missing=True, signature=None)
        tx.update(DRAFTS, draft_id, absence=absence)
    else:
        tx.delete(FILES, draft_id)  # It was owed its removal.


def has_just_gone(ctx: Context, draft_id: str) -> bool:
    """Whether a file has left since the folder was last read. For a call that shows a draft in passing."""
    if (file := ctx.tx.get(FILES, draft_id)) is None:
        return False
    root = ctx.service(DeskFolder).drafts(settings_of(ctx.tx))
    return not (os.path.lexists(root / file.path) or is_evicted(root, file.path))


def missing_ids(tx: Transaction) -> set[str]:
    return {row.id for row in tx.values(FILES, ["id"], missing=True)}


def stop_waiting(session: Session, ids: Iterable[str]) -> None:
    """Put drafts in the trash as a change, so that restoring them is one too, and can be undone."""
    with session.write(DELETED_ON_DISK) as tx:
        for draft_id in ids:
            tx.update(DRAFTS, draft_id, trashed=True, trashed_at_desk=False, absence="trashed")
            forget_file(tx, draft_id)


def forget_file(tx: Transaction, draft_id: str) -> None:
    """A file that turns up afterwards is owed nothing, least of all its removal."""
    if tx.get(FILES, draft_id):
        tx.delete(FILES, draft_id)


def note_old_deletions(tx: Transaction) -> None:
    """For rows of release 0.1.0, where only the history tells a deleted file from a trashed draft."""
    touched = tx.past.changed_ids(DRAFTS, not_tool=TAKING_UP_TOOL, field="trashed")
    for draft in (each for each in tx.values(DRAFTS, ["id"], absence=None) if each.id in touched):
        tools = [tx.past.change(each).tool for each in tx.past.numbers(DRAFTS, draft.id, "trashed")[1:]]
        if [each for each in tools if each in (DELETED_ON_DISK.tool, "trash_drafts")][-1:] == [
            DELETED_ON_DISK.tool
        ]:
            tx.update(DRAFTS, draft.id, absence="trashed")
