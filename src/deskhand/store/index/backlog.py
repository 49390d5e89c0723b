"""The records whose words wait to be indexed. A search reads these itself, so it is only slower for them."""

import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any
from zlib import crc32

import sqlalchemy as sa

from deskhand.store.audit_rows import UNREADABLE
from deskhand.store.index.schema import Shard, indexed, is_waiting
from deskhand.store.index.writing import Entry, Keys, keys_in
from deskhand.store.prepared import Prepared
from deskhand.store.table import Table

_INDEXED_AT_ONCE = 10
_SHORT, _GATHERED = 200, 100
_WAITING = sa.select(indexed.c.record, indexed.c.waiting).where(
    *is_waiting(sa.bindparam("owner"), sa.bindparam("table"))
)
_MOST_DUE = Prepared(_WAITING.order_by(indexed.c.waiting.desc()).suffix_with("LIMIT 1"))
_OLDEST = Prepared(
    _WAITING.where(indexed.c.waiting == sa.bindparam("is_due"))
    .order_by(indexed.c.number)
    .suffix_with("LIMIT 1")
)


class Backlog:
    """As one transaction meets it. That indexes the first few records which it writes, and adds the rest."""

    def __init__(self, connection: sa.Connection, owner: str) -> None:
        self._connection = connection
        self._owner = owner
        self._written = 0
        self.is_met = False
        """Whether it has added a record that is due to be indexed, or has had to read one."""

    def write(
        self,
        table: Table[Any],
        record: Any,
        row: Mapping[str, Any],
        *,
        is_new: bool,
        keys: Keys | None = None,
    ) -> None:
        """`row` has the derived columns, apart from costly ones that have not changed."""
        assert table.index
        entry = Entry(self._connection, self._owner, table, record.id, is_new=is_new)
        has_text, text = table.index.column in row, row.get(table.index.column) or ""
        self._written += 1
        # Whoever has worked the keys out ahead has many records, and others waiting.
        is_much = self._written > _INDEXED_AT_ONCE or keys is not None
        if is_much or (is_new and table.index.gathers_short and len(text) < _SHORT):
            # One short record in so many calls for them all to be indexed, and nothing has to be counted.
            is_due = is_much or crc32(record.id.encode()) % _GATHERED == 0
            entry.put_off(is_due=is_due)
            self.is_met |= is_due
        elif has_text:
            entry.put_words(record, text)
        else:
            entry.put_name(record)
        if has_text:
            entry.put_keys(keys_in(table, record) if keys is None else keys)

    def remove(self, table: Table[Any], record_id: str) -> None:
        Entry(self._connection, self._owner, table, record_id).remove()

    def forget(self, erased: Iterable[tuple[Table[Any], str]]) -> list[Shard]:
        """Remove the words that these records had only in their past. Gives the shards that held any."""
        entries = [Entry(self._connection, self._owner, table, record_id) for table, record_id in erased]
        for entry in entries:
            entry.drop_old_words()
        return [entry.shard for entry in entries]

    def has_any(self, table: Table[Any]) -> bool:
        rows = _MOST_DUE.rows(self._connection, {"owner": self._owner, "table": table.name})
        self.is_met |= any(row.waiting for row in rows)
        return bool(rows)

    def read(self, table: Table[Any], record_id: str) -> tuple[Any, str]:
        """A record, and what the index's column holds of it."""
        assert table.index
        query, given = table.sql.select(self._owner, (*table.columns, table.index.column), {"id": record_id})
        *values, text = query.rows(self._connection, given)[0]
        return table.from_rows([values])[0], text or ""

    def work_off(self, tables: Iterable[Table[Any]], seconds: float) -> bool:
        """False if the time ran out first."""
        deadline = time.monotonic() + seconds
        for table, record_id in self._waiting(tables):
            entry = Entry(self._connection, self._owner, table, record_id)
            try:
                entry.put_words(*self.read(table, record_id))
            except IndexError:  # Its row was removed past the gate.
                entry.remove()
            except UNREADABLE:  # The store's check reports it, and the rest must not wait for it.
                entry.put_nothing()
            if time.monotonic() > deadline:
                return False
        return True

    def _waiting(self, tables: Iterable[Table[Any]]) -> Iterator[tuple[Table[Any], str]]:
        # Those that are due go last, so that one is left to call for the rest.
        for is_due, table in product((False, True), (each for each in tables if each.index)):
            given = {"owner": self._owner, "table": table.name, "is_due": is_due}
            while rows := _OLDEST.rows(self._connection, given):
                yield table, rows[0].record
