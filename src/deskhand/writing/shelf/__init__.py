"""The files beside a desk's drafts: in the drafts folder or, where there is none, in the store."""

from contextlib import nullcontext
from pathlib import Path

from deskhand.toolkit import Session, Transaction
from deskhand.writing.files import BACKUPS_FOLDER, folder_setting, root_of
from deskhand.writing.shelf.in_folder import FolderShelf
from deskhand.writing.shelf.in_store import StoredShelf
from deskhand.writing.shelf.shelf import Shelf
from deskhand.writing.working_copy import open_copy
from deskhand.writing.working_copy.disk import Disk

__all__ = ["Shelf", "open_shelf", "shelf_in"]


def open_shelf(session: Session) -> Shelf:
    """For use outside any transaction. Its streams stay usable for as long as they are open."""
    copy = open_copy(session)
    return FolderShelf(copy.disk) if copy else StoredShelf(session.read, session.write)


def shelf_in(tx: Transaction, desk: Path | None) -> Shelf:
    """For work that holds one transaction throughout. `desk` is the desk's folder, if it has one."""
    if desk is None:
        return StoredShelf(lambda: nullcontext(tx), lambda: nullcontext(tx))
    return FolderShelf(Disk(root_of(desk, folder_setting(tx)), left_out=desk / BACKUPS_FOLDER))
