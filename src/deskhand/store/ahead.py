"""Doing the costly part of a write before its transaction, so that other writers need not wait for it."""

from itertools import chain
from typing import Any

from deskhand.store.table import R, Table


class Ahead:
    """A record's costly columns and its keys for the index, to give to `Transaction.insert` or `restore`."""

    def __init__(self, table: Table[R], record: R) -> None:
        from deskhand.store.index.writing import keys_in

        read = chain(*table.derived_from.values(), table.index.fields if table.index else ())
        self._table: Table[Any] = table
        self._read = {name: getattr(record, name) for name in read}
        self.derived = {name: table.derived[name](record) for name in table.derived_from}
        self.keys = keys_in(table, record) if table.index else None

    def fits(self, table: Table[R], record: R) -> bool:
        return table is self._table and self._read.items() <= vars(record).items()
