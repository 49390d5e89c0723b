"""The files beside a desk's drafts: in the drafts folder or, where there is none, in the store."""

from contextlib import nullcontext

from deskhand.toolkit import Session, Transaction
from deskhand.writing.shelf.in_folder import FolderShelf
from deskhand.writing.shelf.in_store import StoredShelf
from deskhand.writing.shelf.shelf import Shelf
from deskhand.writing.working_copy import open_copy

__all__ = ["Shelf", "open_shelf", "shelf_in"]


def open_shelf(session: Session) -> Shelf:
    """For use outside any transaction. Its streams stay usable for as long as they are open."""
    copy = open_copy(session)
    if copy:
        return FolderShelf(copy.disk)
    return StoredShelf(session.read, session.write, for_agent=session.for_agent)


def shelf_in(tx: Transaction) -> Shelf:
    """A hosted desk's, for work that holds one transaction throughout."""
    return StoredShelf(lambda: nullcontext(tx), lambda: nullcontext(tx))
