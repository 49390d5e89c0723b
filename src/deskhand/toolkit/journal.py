"""For tools that read the past through `Transaction.history`. Importing this loads SQLAlchemy."""

from deskhand.store.history import ChangeFilter, History
from deskhand.store.journal_schema import Change, ChangeKind, Entry
from deskhand.store.ledger import Ledger
from deskhand.store.undo import is_spent
from deskhand.store.versions import Versions, passages_of

__all__ = [
    "Change",
    "ChangeFilter",
    "ChangeKind",
    "Entry",
    "History",
    "Ledger",
    "Versions",
    "is_spent",
    "passages_of",
]
