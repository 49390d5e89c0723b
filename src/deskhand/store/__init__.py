"""The engine, the write gate, the journal and undo. Knows no task or draft.

Importing this package does not load SQLAlchemy; the first transaction does.
"""

from deskhand.store.change import Origin
from deskhand.store.effects import Effect
from deskhand.store.errors import Refusal
from deskhand.store.messages import Message
from deskhand.store.migrations import Migrations
from deskhand.store.read_transaction import First
from deskhand.store.store import Store
from deskhand.store.table import Guard, Index, Record, Table, Verb
from deskhand.store.transaction import Transaction

__all__ = [
    "Effect",
    "First",
    "Guard",
    "Index",
    "Message",
    "Migrations",
    "Origin",
    "Record",
    "Refusal",
    "Store",
    "Table",
    "Transaction",
    "Verb",
]
