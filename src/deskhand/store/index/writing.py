"""Keeping a record's words and keys in the index."""

from collections.abc import Iterable, Mapping
from itertools import count, filterfalse
from typing import Any

import sqlalchemy as sa

from deskhand.store.index.schema import (
    MAX_KEY_LENGTH,
    Shard,
    indexed,
    keys,
    of_record,
    offset_of,
    shards_in,
    tokens_in,
)
from deskhand.store.prepared import Prepared, channel
from deskhand.store.table import Table
from deskhand.text.folding import search_key
from deskhand.text.search_tokens import Part, parts_of

Keys = set[tuple[str, str]]
"""Each with its kind before it."""

_OF_NAME = "n"
"""Begins the digest of the part that holds a record's names."""
_ABOUT = ("length", "is_too_varied", "digests", "waiting")


def _given(*names: str) -> dict[str, Any]:
    return {name: sa.bindparam(name) for name in names}


def _update(*names: str) -> Prepared:
    return Prepared(indexed.update().where(*of_record(indexed)).values(_given(*names)))


_WHOSE: dict[str, Any] = {name: sa.bindparam(f"_{name}") for name in ("owner", "table", "record")}
_STORED = Prepared(sa.select(indexed).where(*of_record(indexed)))
_INSERT = Prepared(indexed.insert().values(_WHOSE | _given(*_ABOUT)).inline())
_UPDATE, _UPDATE_DIGESTS, _UPDATE_WAITING = _update(*_ABOUT), _update("digests"), _update("waiting")
_DELETE = Prepared(indexed.delete().where(*of_record(indexed)))
_KEYS = Prepared(sa.select(keys.c.kind, keys.c.key).where(*of_record(keys)))
_INSERT_KEY = Prepared(keys.insert().values(_WHOSE | _given("kind", "key")))
_DELETE_KEY = Prepared(
    keys.delete().where(
        *of_record(keys), keys.c.kind == sa.bindparam("kind"), keys.c.key == sa.bindparam("key")
    )
)
NOTHING = {"length": 0, "is_too_varied": False, "digests": ""}


def keys_in(table: Table[Any], record: Any) -> Keys:
    assert table.index
    return {(kind, key[:MAX_KEY_LENGTH]) for kind, read in table.index.keys.items() for key in read(record)}


def name_part(table: Table[Any], record: Any) -> Part:
    index = table.index
    assert index
    text = str(table.derived[index.name_column](record) or "") if index.name_column else ""
    return Part(text, [*map(search_key, index.names(record))])


def parts_in(table: Table[Any], record: Any, text: str) -> dict[str, Part]:
    """By their digests. `text` is what the index's column holds."""
    name = name_part(table, record)
    named = {_OF_NAME + name.digest: name} if name.text or name.names else {}
    return named | {part.digest: part for part in parts_of(text)}


def about(text: str, wanted: Mapping[str, Part]) -> dict[str, Any]:
    return {"length": len(text), "is_too_varied": any(part.text is None for part in wanted.values())}


class Entry:
    """What the index holds of one record. Only what differs from that is written."""

    def __init__(
        self,
        connection: sa.Connection,
        owner: str,
        table: Table[Any],
        record_id: str,
        *,
        is_new: bool = False,
    ) -> None:
        self._connection, self._owner, self._table, self._is_new = connection, owner, table, is_new
        self.whose = {"_owner": owner, "_table": table.name, "_record": record_id}

    @property
    def shard(self) -> Shard:
        return tokens_in(self._connection, self._owner, self._table).shard_of(self.whose["_record"])

    def stored(self) -> Any:
        """Its row of `indexed`, if it has one."""
        return None if self._is_new else next(iter(_STORED.rows(self._connection, self.whose)), None)

    def stored_keys(self) -> Keys:
        assert self._table.index
        if self._is_new or not self._table.index.keys:
            return set()
        return set(map(tuple, _KEYS.rows(self._connection, self.whose)))

    def put_keys(self, new: Keys) -> None:
        old = self.stored_keys()
        for statement, changed in ((_DELETE_KEY, old - new), (_INSERT_KEY, new - old)):
            if changed:
                rows = ({**self.whose, "kind": kind, "key": key} for kind, key in changed)
                statement.run(self._connection, *rows)

    def put_words(self, record: Any, text: str) -> None:
        wanted, stored = parts_in(self._table, record, text), self.stored()
        values = self.whose | about(text, wanted) | {"waiting": None}
        self._put_parts(stored, wanted, _UPDATE if stored else _INSERT, values)

    def put_name(self, record: Any) -> None:
        self._put_parts(
            self.stored(), parts_in(self._table, record, ""), _UPDATE_DIGESTS, self.whose, _OF_NAME
        )

    def put_off(self, *, is_due: bool = True) -> None:
        """Its old tokens stay, since most will be wanted again. No search goes by them meanwhile."""
        values = {**self.whose, **NOTHING, "waiting": is_due}
        (_INSERT if self._is_new else _UPDATE_WAITING).run(self._connection, values)

    def put_nothing(self) -> None:
        self._put_parts(self.stored(), {}, _UPDATE, {**self.whose, **NOTHING, "waiting": None})

    def drop_old_words(self) -> None:
        if (stored := self.stored()) and stored.waiting is not None:
            self._put_parts(stored, {}, _UPDATE_DIGESTS, self.whose)

    def remove(self) -> None:
        self._put_parts(self.stored(), {}, _DELETE, self.whose)
        self.put_keys(set())

    def _put_parts(
        self,
        stored: Any,
        wanted: Mapping[str, Part],
        statement: Prepared,
        values: Mapping[str, Any],
        replacing: str = "",
    ) -> None:
        """In place of those whose digests begin with `replacing`. The statement gets the new `digests`."""
        connection, had = self._connection, places_in(stored.digests) if stored else {}
        replaced = {digest for digest in had if digest.startswith(replacing)}
        # In order, since FTS5 begins a new segment whenever a row's id is lower than the last.
        gone = sorted(had.pop(digest) for digest in replaced - wanted.keys())
        shard, tokens = self.shard, tokens_in(connection, self._owner, self._table)
        shard.delete.run(connection, *({**self.whose, "offset": offset_of(place)} for place in gone))
        free = filterfalse(set(had.values()).__contains__, count())
        added = {digest: next(free) for digest in wanted if digest not in had}
        digests = " ".join(f"{place}:{digest}" for digest, place in (had | added).items())
        statement.run(connection, {**values, "digests": digests})
        for digest, place in added.items():
            given = tokens.written(wanted[digest].tokens)
            shard.insert.run(connection, {**self.whose, "offset": offset_of(place), "given": given})


def clear_index(connection: sa.Connection, owner: str, tables: Iterable[Table[Any]]) -> None:
    names = [table.name for table in tables if table.index]
    if not names:
        return
    numbers = sa.select(indexed.c.number).where(indexed.c.owner == owner, indexed.c.table.in_(names))
    for shard in shards_in(connection):
        connection.execute(shard.parts.delete().where(shard.number_of_part.in_(numbers)))
    for each in (indexed, keys):
        connection.execute(each.delete().where(each.c.owner == owner, each.c.table.in_(names)))


def drop_removed_tokens(connection: sa.Connection, shards: Iterable[Shard]) -> None:
    """FTS5 only marks a token as removed, until its segments are merged into one."""
    write = channel(connection).write
    for name in {each.name for each in shards} if connection.dialect.name == "sqlite" else ():
        # It would leave a lone segment as it is.
        write(f"INSERT INTO {name}(rowid, tokens) VALUES (0, 'x')", ())
        write(f"DELETE FROM {name} WHERE rowid = 0", ())
        write(f"INSERT INTO {name}({name}) VALUES ('optimize')", ())


def places_in(digests: str) -> dict[str, int]:
    """By a part's digest, which of its record's rows it has."""
    return {digest: int(place) for place, _, digest in (each.partition(":") for each in digests.split())}
