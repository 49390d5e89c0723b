"""The files beside a desk's drafts: in the drafts folder or, where there is none, in the store."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from deskhand.toolkit import Refusal, Session, Transaction
from deskhand.writing.assets.base import Assets
from deskhand.writing.assets.in_folder import FolderAssets
from deskhand.writing.assets.in_store import StoredAssets
from deskhand.writing.working_copy import open_copy

__all__ = ["Assets", "assets_in", "holding_assets", "open_assets"]

_LOCK_SECONDS = 600


def open_assets(session: Session) -> Assets:
    """For use outside any transaction. Its streams stay usable for as long as they are open."""
    copy = open_copy(session)
    if copy:
        return FolderAssets(copy.disk)
    return StoredAssets(session.read, session.write, for_agent=session.for_agent)


def assets_in(tx: Transaction) -> Assets:
    """A hosted desk's, for work that holds one transaction throughout."""
    return StoredAssets(lambda: nullcontext(tx), lambda: nullcontext(tx))


@contextmanager
def holding_assets(session: Session) -> Iterator[None]:
    """For moving or removing them after a commit, and for copying them with the store as it is at one moment.

    Take it before the drafts folder's lock.
    """
    with ExitStack() as held:
        try:
            held.enter_context(session.lock("assets", _LOCK_SECONDS))
        except TimeoutError:
            problem = "Another program has been copying or moving the desk's images for too long."
            raise Refusal("unavailable", problem, "Try again in a minute.", retry=True) from None
        yield
