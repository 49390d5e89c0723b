"""Working the index out again from the records, to replace it or to check it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from deskhand.store.audit_rows import UNREADABLE, Owned
from deskhand.store.index.backlog import Backlog
from deskhand.store.index.schema import Shard, indexed, keys, offset_of, shards_in, tokens_in
from deskhand.store.index.writing import (
    NOTHING,
    Entry,
    about,
    drop_removed_tokens,
    keys_in,
    parts_in,
    places_in,
)
from deskhand.store.table import Table

_REBUILD = "It can be rebuilt from the records."


def rebuild_index(connection: sa.Connection, tables: Iterable[Table[Any]]) -> None:
    """In one transaction, with the derived columns of the tables that have an index. Most words will wait."""
    for owner, records in empty_index(connection, tables).items():
        backlog = Backlog(connection, owner)
        for table, record_id in records:
            derive_again(connection, backlog, owner, table, record_id)


def empty_index(
    connection: sa.Connection, tables: Iterable[Table[Any]]
) -> dict[str, list[tuple[Table[Any], str]]]:
    """Leave every record waiting, with its keys, so that a search still finds it. Gives each owner's."""
    shards = shards_in(connection)
    for name in (each.name for each in shards if connection.dialect.name == "sqlite"):
        # A damaged index cannot have rows taken out, so it is made anew from none.
        connection.exec_driver_sql(f"DELETE FROM {name}_content")
        connection.exec_driver_sql(f"INSERT INTO {name}({name}) VALUES ('rebuild')")
    for each in (*(shard.parts for shard in shards), indexed):
        connection.execute(each.delete())
    drop_removed_tokens(connection, shards)
    found = defaultdict(list)
    for table in (each for each in tables if each.index):
        given = {"table": table.name, "waiting": True, **NOTHING}
        rows = sa.select(table.c.owner, table.c.id)
        marked = rows.add_columns(*map(sa.literal, given.values()))
        connection.execute(indexed.insert().from_select(["owner", "record", *given], marked))
        for owner, record_id in connection.execute(rows):
            found[owner].append((table, record_id))
    has_record = sa.exists().where(
        *(indexed.c[name] == keys.c[name] for name in ("owner", "table", "record"))
    )
    connection.execute(keys.delete().where(~has_record))
    return found


def derive_again(
    connection: sa.Connection, backlog: Backlog, owner: str, table: Table[Any], record_id: str
) -> None:
    """A record's derived columns and keys, unless it has gone."""
    query = table.sql.by_id(owner, record_id)
    for record in table.from_rows(query.prepared.rows(connection, query.parameters)):
        row = table.row_of(record)
        table.sql.update.run(connection, row | {"_owner": owner, "_id": record_id})
        backlog.write(table, record, row, is_new=False)


def index_faults(connection: sa.Connection, table: Table[Any], owned: Owned) -> Iterator[str]:
    try:
        for owner, record in _records(connection, table, owned):
            if not _is_stored(connection, owner, table, record):
                yield f"The search index is wrong about the {table.noun} {record.id}. {_REBUILD}"
    except UNREADABLE:
        return  # The audit of the rows reports it.


def strays(
    connection: sa.Connection, tables: Iterable[Table[Any]], owned: Owned, *, is_whole_store: bool
) -> Iterator[str]:
    """Words that no record has, which an erasure would miss."""
    shards = shards_in(connection) if is_whole_store else ()
    questions: list[Any] = [sa.false()]
    for shard in shards:
        has_number = sa.exists().where(indexed.c.number == shard.number_of_part).correlate(shard.parts)
        questions.append(sa.exists().select_from(shard.parts).where(~has_number))
    for table in (each for each in tables if each.index):
        for each in (indexed, keys):
            has_record = sa.exists().where(table.c.owner == each.c.owner, table.c.id == each.c.record)
            questions.append(sa.exists().where(owned(each), each.c.table == table.name, ~has_record))
    if any(connection.execute(sa.select(*questions)).one()):
        yield f"The search index has words of records that are gone. {_REBUILD}"
    if connection.dialect.name == "sqlite" and not all(
        _is_inverted_whole(connection, each) for each in shards
    ):
        yield f"The search index is damaged. {_REBUILD}"


def _is_inverted_whole(connection: sa.Connection, shard: Shard) -> bool:
    """FTS5's own check would need the write lock."""
    parts, vocabulary = shard.parts, sa.table(f"{shard.name}_vocabulary", sa.column("doc", sa.BigInteger))
    spaces = sa.func.length(parts.c.tokens) - sa.func.length(sa.func.replace(parts.c.tokens, " ", ""))
    try:
        found = connection.scalar(sa.select(sa.func.sum(vocabulary.c.doc)))
        return bool(
            found == connection.scalar(sa.select(sa.func.sum(spaces + 1)).where(parts.c.tokens != ""))
        )
    except sa.exc.DatabaseError:
        return False


def _records(connection: sa.Connection, table: Table[Any], owned: Owned) -> Iterator[tuple[str, Any]]:
    """One at a time, since their texts may not fit in memory together."""
    for owner, record_id in connection.execute(
        sa.select(table.c.owner, table.c.id).where(owned(table.sql.table))
    ).all():
        query = table.sql.by_id(owner, record_id)
        yield owner, table.from_rows(query.prepared.rows(connection, query.parameters))[0]


def _is_stored(connection: sa.Connection, owner: str, table: Table[Any], record: Any) -> bool:
    assert table.index
    entry = Entry(connection, owner, table, record.id)
    if (stored := entry.stored()) is None or entry.stored_keys() != keys_in(table, record):
        return False
    if stored.waiting is not None:
        return True
    text = str(table.derived[table.index.column](record) or "")
    wanted, places = parts_in(table, record, text), places_in(stored.digests)
    tokens = tokens_in(connection, owner, table)

    def is_written(digest: str) -> bool:
        found = entry.shard.stored.rows(connection, {**entry.whose, "offset": offset_of(places[digest])})
        expected = tokens.written(wanted[digest].tokens)
        return [set(row.tokens.split(" ")) for row in found] == [set(expected.split(" "))]

    return (
        about(text, wanted).items() <= stored._asdict().items()
        and places.keys() == wanted.keys()
        and all(map(is_written, places))
    )
