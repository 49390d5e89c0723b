"""Reading and changing the lineage of entries that are in the journal already."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE, Entry, entries
from deskhand.store.lineage.fingerprints import is_shared
from deskhand.store.lineage.reading import Key, Lineage, Version, flat, key_of, lineage_in
from deskhand.store.prepared import Prepared
from deskhand.store.table import Table
from deskhand.text.lineage.document import Name, TrackedText

_HEAD = Prepared(
    sa.select(entries.c.table, entries.c.record, entries.c.field, entries.c.lineage).where(
        *(entries.c[name] == sa.bindparam(name) for name in ("owner", "change", "position"))
    )
)


class Rows:
    """One owner's, whoever is calling: text is followed into records that an agent cannot see, too."""

    def __init__(self, connection: sa.Connection, owner: str, tables: Mapping[str, Table[Any]]) -> None:
        self._tables = tables
        self._connection = connection
        self._owner = owner
        self.history = History(connection, owner)
        self.lineage = lru_cache(maxsize=16)(lambda *key: Lineage(self.history, *key))
        self._head = lru_cache(maxsize=None)(self._read_head)

    def actor(self, key: Key) -> str:
        return self.history.change(key[0]).actor

    def name(self, key: Key, own: Name) -> Name | None:
        """The text that an entry wrote, if it is still there and can share words with the text `own`."""
        head = self._head(key)
        if head and head.table == own[0]:
            return head.table, head.record, own[2]
        table = self._tables.get(head.table) if head else None
        return (table.name, head.record, *table.prose) if table and is_shared(table) else None

    def is_all_by(self, key: Key, actor: str) -> bool:
        """Whether an entry made a record whose every word is that actor's."""
        head = self._head(key)
        is_linked = any("pieces" in each for each in (head.lineage or {}).values())
        return head.field == EXISTENCE and not is_linked and self.actor(key) == actor

    def version(self, key: Key, name: Name | None) -> Version | None:
        """`None` if the entry has been erased."""
        return self.lineage(*name).version(key) if name else None

    def text_as_of(self, entry: Entry, name: Name) -> TrackedText:
        """Once the entry, of whichever record, had been made."""
        return self.lineage(*name).as_of(key_of(entry))

    def update(self, version: Version, values: dict[str, Any]) -> None:
        """Set part of an entry's lineage. If its pieces change, so do the checkpoints after it."""
        entry, field = version.entry, version.field
        self._update(entry, field, values)
        later = self.lineage(entry.table, entry.record, field).since(key_of(entry), trusting=False)
        for each in later if "pieces" in values else ():
            known = lineage_in(each.entry, field)
            if "pieces" not in known and each.entry.field != EXISTENCE:
                break  # The lineage is being rebuilt, and ends here.
            if "ids" in known:
                self._update(each.entry, field, {"ids": flat(each.after.ids.runs())})

    def stored(self, key: Key) -> dict[str, Any]:
        return self._connection.scalar(sa.select(entries.c.lineage).where(*self._at(key))) or {}

    def replace(self, key: Key, lineage: dict[str, Any]) -> None:
        self._connection.execute(entries.update().where(*self._at(key)).values(lineage=lineage))
        self.lineage.cache_clear()
        self._head.cache_clear()

    def _update(self, entry: Entry, field: str, values: dict[str, Any]) -> None:
        stored = self.stored(key_of(entry))
        self.replace(key_of(entry), stored | {field: stored.get(field, {}) | values})

    def _read_head(self, key: Key) -> Any:
        rows = _HEAD.rows(self._connection, {"owner": self._owner, "change": key[0], "position": key[1]})
        return rows[0] if rows else None

    def _at(self, key: Key) -> tuple[Any, ...]:
        return entries.c.owner == self._owner, entries.c.change == key[0], entries.c.position == key[1]
