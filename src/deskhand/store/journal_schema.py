"""The journal's tables and rows."""

import json
import zlib
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from deskhand.store.statements import Moment, owner_index

EXISTENCE = ""
"""The field name of an entry that adds or removes a whole record."""

UndoStatus = Literal["stands", "partly", "gone"]

_COMPRESS_FROM_BYTES, _SHORT_BYTES = 1000, 5000
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class _Packed(sa.TypeDecorator[Any]):
    """JSON, compressed when long. A zlib stream begins with "x", which no JSON does."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        if value is None:
            return None
        data = _as_json(value).encode()
        if len(data) < _COMPRESS_FROM_BYTES:
            return data
        # A page of prose repeats too little to be worth the search.
        strategy = zlib.Z_HUFFMAN_ONLY if len(data) < _SHORT_BYTES else zlib.Z_DEFAULT_STRATEGY
        packer = zlib.compressobj(strategy=strategy)
        return packer.compress(data) + packer.flush()

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        if value is None:
            return None
        return json.loads((zlib.decompress(value) if value.startswith(b"x") else value).decode())


metadata = sa.MetaData()

changes = sa.Table(
    "journal_changes",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("at", Moment, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("surface", sa.Text, nullable=False),
    sa.Column("tool", sa.Text, nullable=False),
    sa.Column("group", sa.Text),
    sa.Column("run", sa.BigInteger),
    sa.Column("destructive", sa.Boolean, nullable=False),
    sa.Column("undo", sa.Text, nullable=False),
    sa.Column("tables", sa.Text, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
)
owner_index(changes, "actor", "number")
owner_index(changes, "group", "number")
owner_index(changes, "run", "number")
owner_index(changes, "tables", "tool", "run")

entries = sa.Table(
    "journal_entries",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("change", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("table", sa.Text, nullable=False),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("field", sa.Text, nullable=False),
    sa.Column("edit", sa.BigInteger, nullable=False),
    sa.Column("forward", sa.Boolean, nullable=False),
    sa.Column("standing", sa.Text, nullable=False),
    sa.Column("before", _Packed),
    sa.Column("delta", _Packed),
    sa.Column("after", _Packed),
    sa.Column("lineage", _Packed),
)
owner_index(entries, "record", "change", "position")
IS_REMOVAL = "field = '' AND after IS NULL"
"""A query must have these very words for SQLite to use the index."""
owner_index(entries, "table", "record", where=IS_REMOVAL)
SETS_A_VALUE = "field <> '' AND delta IS NULL"
"""Likewise. Adding a record and editing prose cost this index nothing."""
owner_index(entries, "table", "field", where=SETS_A_VALUE)

attempts = sa.Table(
    "journal_attempts",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("target", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("change", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("actor", sa.Text, nullable=False),
)

sentences = sa.Table(
    "journal_sentences",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("change", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)

rewrites = sa.Table(
    "journal_rewrites",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, nullable=False),  # Of the times that the past was erased or rebuilt.
    sa.Column("traces", sa.Text),  # Until they are cleared. It names the shards that are yet to be merged.
)


@dataclass(frozen=True)
class Entry:
    """One field's change of value, or a record's coming or going.

    A *write* is one edit's change to one field. `edit` names the edit whose write this entry makes,
    takes back (`forward` is false) or makes again, and `standing` is what is left of it afterwards.
    Prose has `delta` in place of `before`, and `after` only at checkpoints. The package `lineage` describes
    `lineage`.
    """

    change: int
    position: int
    table: str
    record: str
    field: str
    edit: int
    forward: bool
    standing: UndoStatus
    before: Any = None
    delta: Any = None
    after: Any = None
    lineage: Any = None
