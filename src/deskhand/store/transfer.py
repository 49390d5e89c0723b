"""All that one owner has, as JSON values, to carry it into another store of either kind."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Iterable, Iterator, Set
from contextlib import contextmanager
from datetime import UTC
from functools import partial
from typing import Any
from zlib import crc32

import sqlalchemy as sa

from deskhand.store.audit import audit
from deskhand.store.columns import Column, moment_from_text, moment_to_text
from deskhand.store.journal_schema import attempts, changes, entries, sentences
from deskhand.store.lineage.rebuilding import rebuild
from deskhand.store.owners import delete_rows
from deskhand.store.plugins.installing import adopt
from deskhand.store.plugins.registry import read_descriptions
from deskhand.store.plugins.schema import PluginDescription, TableDescription
from deskhand.store.store import Store
from deskhand.store.table import Table
from deskhand.store.transaction import Transaction
from deskhand.text.batching import batches
from deskhand.text.collecting import without_collecting
from deskhand.version import __version__

__all__ = ["JOURNAL", "PluginDescription", "Row", "TableDescription", "Transfer", "transferring"]

JOURNAL = {"changes": changes, "entries": entries, "attempts": attempts, "sentences": sentences}
Row = dict[str, Any]

_COUNTED = "counts checksum"  # No field can have this name.
_BATCH_ROWS = 500
_BATCH_CHARACTERS = 8_000_000


@contextmanager
def transferring(store: Store, owner: str, *, writable: bool) -> Iterator["Transfer"]:
    """One snapshot to read from, or one transaction to fill, which rolls back unless `tx` is committed."""
    database = store.open()
    with store.indexer, database.writing(owner) if writable else database.reading() as connection:
        if writable:
            store.check_owner(connection, owner)
        yield (transfer := Transfer(store, connection, owner, writable=writable))
    if transfer.tx.has_met_backlog:
        store.indexer.wake(owner)


class Transfer:
    """Rows go in past the write gate, since they bring their journal with them. `damage` checks the two."""

    def __init__(self, store: Store, connection: sa.Connection, owner: str, *, writable: bool) -> None:
        self._store = store
        self._connection = connection
        self._tables = dict(store.plugins.tables_at(connection))
        now = store.clock().astimezone(UTC)
        self._new_tx = partial(Transaction, connection, self._tables, owner, now, writable=writable)
        self.tx = self._new_tx()

    def plugins(self) -> dict[str, PluginDescription]:
        """All that have been used with this store, loaded or not."""
        return read_descriptions(self._connection)

    def add_plugin(self, name: str, description: PluginDescription) -> None:
        """Make room for its rows. Raises `ValueError` or the like for a description that is wrong."""
        self._tables |= adopt(self._connection, name, description)

    def grant_scopes_beyond(self, known: Set[str]) -> None:
        """Treat the loaded plugins' other scopes as new to this owner's agents."""
        new = {scope for plugin in self._store.plugins.loaded for scope in plugin.scopes} - known
        self._store.plugins.grant_scopes(self._connection, new, known, self.tx.owner)

    def records(self, table: Table[Any], *, with_derived: bool = False) -> Iterator[Row]:
        """Derived columns are for a store that may lack the code to work them out.

        Without them, the costly counts still come along, so that `add_records` need not make them again.
        """
        counts = [] if with_derived else _costly_counts(table)
        for row in self._rows(
            table.sql.table, [*table.columns, *(table.derived if with_derived else counts)]
        ):
            row |= {name: _to_json(column, row[name]) for name, column in table.columns.items()}
            yield row | {_COUNTED: _checksum(table, counts, row)} if counts else row

    def journal(self, part: str) -> Iterator[Row]:
        table = JOURNAL[part]
        for row in self._rows(table, [column.name for column in table.c if column.name != "owner"]):
            yield row | {"at": moment_to_text(row["at"])} if table is changes else row

    def add_records(self, table: Table[Any], rows: Iterable[Row]) -> None:
        """Raises `ValueError`, `TypeError` or `KeyError` for a row that is no such record."""
        counts = _costly_counts(table)

        def stored(row: Row) -> Row:
            given = row.keys() - table.derived.keys() - {_COUNTED}
            record = table.record(**{name: _from_json(table.columns[name], row[name]) for name in given})
            are_right = _COUNTED in row and row[_COUNTED] == _checksum(table, counts, row)
            known = {name: row[name] for name in counts if are_right and type(row[name]) is int}
            row = table.row_of(record, without=known) | known
            if table.index:
                self.tx.backlog.write(table, record, row, is_new=True)
            return row

        self._insert(table.sql.table, rows, stored)

    def add_journal(self, part: str, rows: Iterable[Row]) -> None:
        table = JOURNAL[part]

        def stored(row: Row) -> Row:
            return {**row, "at": moment_from_text(row["at"])} if table is changes else row

        self._insert(table, rows, stored)
        if table is sentences and not self._connection.scalar(
            sa.select(sa.exists().where(table.c.owner == self.tx.owner))
        ):
            # They come last. A journal that has none is from before text had a lineage.
            rebuild(self._connection, self.tx.tables, self.tx.owner)

    def has_history_beyond(self, table: Table[Any]) -> bool:
        others = sa.exists().where(entries.c.owner == self.tx.owner, entries.c.table != table.name)
        return bool(self._connection.scalar(sa.select(others)))

    def clear(self, tables: Iterable[Table[Any]]) -> None:
        """Remove these tables' rows, and the whole journal. `tx` is then a new one, which remembers none."""
        delete_rows(self._connection, tables, self.tx.owner)
        self.tx = self._new_tx()

    def damage(self) -> Iterator[str]:
        return audit(self._connection, self.tx.tables, self.tx.now, owner=self.tx.owner, is_fresh=True)

    def _rows(self, table: sa.Table, names: Collection[str]) -> Iterator[Row]:
        query = sa.select(*(table.c[name] for name in names)).where(table.c.owner == self.tx.owner)
        in_order = query.order_by(*table.primary_key).execution_options(yield_per=20)
        return (dict(zip(names, row, strict=True)) for row in self._connection.execute(in_order))

    def _insert(self, table: sa.Table, rows: Iterable[Row], stored: Callable[[Row], Row]) -> None:
        try:
            for batch in batches(rows, _size, _BATCH_ROWS, _BATCH_CHARACTERS):
                with without_collecting():
                    self._connection.execute(
                        table.insert(), [stored(row) | {"owner": self.tx.owner} for row in batch]
                    )
        except sa.exc.OperationalError:
            raise
        except sa.exc.StatementError as error:
            raise ValueError(str(error.orig).partition("\n")[0]) from error


def _costly_counts(table: Table[Any]) -> list[str]:
    return [name for name in table.derived_integers if name in table.derived_from]


def _checksum(table: Table[Any], counts: Collection[str], row: Row) -> int:
    """It differs if the row was edited, or another version did the counting."""
    values = (row.get(each) for name in counts for each in (name, *table.derived_from[name]))
    return crc32("\0".join(map(str, (__version__, *values))).encode(errors="replace"))


def _size(value: Any) -> int:
    """About the length of its `str`, which is slow to make of a long text."""
    if not isinstance(value, dict):
        return len(str(value))
    size = 0
    for each in value.values():
        kind = type(each)
        size += len(each) if kind is str else _size(each) if kind is dict or kind is list else 1
    return size


def _to_json(column: Column, value: Any) -> Any:
    return b64encode(value).decode() if isinstance(value, bytes) else column.to_json(value)


def _from_json(column: Column, value: Any) -> Any:
    if column.kind == "bytes" and value is not None:
        return b64decode(value, validate=True)
    return column.from_json(value)
