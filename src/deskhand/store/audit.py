"""Replaying the journal, to see that it leads to exactly the stored data."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from datetime import datetime
from itertools import compress, groupby
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from deskhand.store.audit_rows import UNREADABLE, Owned, bad_journal_rows, bad_records
from deskhand.store.effects import Effect
from deskhand.store.index import schema as index_schema
from deskhand.store.index.rebuilding import index_faults, strays
from deskhand.store.journal_schema import EXISTENCE, Entry, attempts, changes, entries, metadata, sentences
from deskhand.store.lineage.audit import lineage_faults
from deskhand.store.lineage.fingerprints import is_orphan
from deskhand.store.lineage.reading import lineage_in
from deskhand.store.table import Table
from deskhand.store.transaction import Transaction
from deskhand.store.versions import passages_of
from deskhand.text.passages import apply_passages

_REBUILD = "It can be rebuilt from the history."


class _Damage(Exception):
    pass


def audit(
    connection: sa.Connection,
    tables: Mapping[str, Table[Any]],
    now: datetime,
    owner: str | None = None,
    *,
    is_fresh: bool = False,
) -> Iterator[str]:
    """A sentence for each disagreement, in one owner's rows or in everyone's.

    `is_fresh` is for rows that this transaction stored, whose pages, derived columns and index are new.
    """

    def owned(table: Any) -> Any:
        return sa.true() if owner is None else table.c.owner == owner

    if connection.dialect.name == "sqlite" and not is_fresh:
        faults = connection.exec_driver_sql("PRAGMA integrity_check").scalars().all()
        yield from (f"The database file is damaged: {fault}" for fault in faults if fault != "ok")
    shards = (each.name for each in index_schema.shards_in(connection))
    if lost := {*tables, *metadata.tables, *index_schema.metadata.tables, *shards}.difference(
        sa.inspect(connection).get_table_names()
    ):
        yield f"The store has lost these tables: {', '.join(sorted(lost))}."
        return
    yield from _missing_changes(connection, owned)
    yield from bad_journal_rows(connection, owned)
    if connection.scalar(sa.select(sa.exists().select_from(sentences).where(owned(sentences), is_orphan()))):
        yield f"The lineage has fingerprints of text that the journal lacks. {_REBUILD}"
    # Most tables are empty, and one question about them all is cheaper than several about each.
    in_use = connection.execute(sa.select(*(_has_rows(each, owned) for each in tables.values()))).one()
    for table in compress(tables.values(), in_use):
        yield from bad_records(connection, table, owned, {} if is_fresh else table.derived)
        yield from _dangling_links(connection, table, tables, owned)
        if table.index and not is_fresh:
            yield from index_faults(connection, table, owned)
        if table.journaled:
            yield from _unjournaled_records(connection, table, owned)
    yield from strays(connection, tables.values(), owned, is_whole_store=owner is None)
    columns = [entries.c[each.name] for each in fields(Entry)]
    order = (entries.c.owner, entries.c.record, entries.c.change, entries.c.position)
    query = sa.select(entries.c.owner, *columns).where(owned(entries)).order_by(*order)
    rows = connection.execute(query.execution_options(yield_per=200))
    try:
        for (whose, _), of_id in groupby(rows, key=attrgetter("owner", "record")):
            tx = Transaction(connection, tables, whose, now, writable=False)
            # Records of two tables may share a natural id.
            by_table = sorted((Entry(*row[1:]) for row in of_id), key=lambda entry: entry.table)
            for name, history in groupby(by_table, key=lambda entry: entry.table):
                yield from _disagreement(tx, name, list(history))
    except UNREADABLE as error:
        yield f"A journal entry cannot be read: {error}"


def _has_rows(table: Table[Any], owned: Owned) -> Any:
    return sa.exists().select_from(table.sql.table).where(owned(table))


def _missing_changes(connection: sa.Connection, owned: Owned) -> Iterator[str]:
    numbering = sa.select(sa.func.count(), sa.func.max(changes.c.number)).group_by(changes.c.owner)
    for count, last in connection.execute(numbering.where(owned(changes))):
        if count != last:
            yield f"The journal holds {count} changes, but they are numbered up to {last}."
    for column in (entries.c.change, entries.c.edit, attempts.c.change, attempts.c.target):
        for number in _unknown_changes(connection, column, owned):
            yield f"The journal has entries of the change c{number}, but not the change itself."


def _unknown_changes(connection: sa.Connection, column: Any, owned: Owned) -> Iterable[int]:
    known = sa.exists().where(changes.c.owner == column.table.c.owner, changes.c.number == column)
    return connection.scalars(sa.select(column).where(owned(column.table), ~known).distinct())


def _unjournaled_records(connection: sa.Connection, table: Table[Any], owned: Owned) -> Iterator[str]:
    journaled = sa.exists().where(
        entries.c.owner == table.c.owner, entries.c.record == table.c.id, entries.c.table == table.name
    )
    for record_id in connection.scalars(sa.select(table.c.id).where(owned(table), ~journaled)):
        yield f"The {table.noun} {record_id} is in the store, but not in the journal."
    for number in _unknown_changes(connection, table.c.revision, owned):
        yield f"A record of {table.name} was last set by c{number}, which the journal lacks."


def _dangling_links(
    connection: sa.Connection, table: Table[Any], tables: Mapping[str, Table[Any]], owned: Owned
) -> Iterator[str]:
    for name, target_name in table.links.items():
        target = tables[target_name].sql.table.alias("target")
        exists = sa.exists().where(target.c.owner == table.c.owner, target.c.id == table.c[name])
        dangling = sa.select(table.c.id).where(owned(table), table.c[name].is_not(None), ~exists)
        for record_id in connection.scalars(dangling):
            yield f"The {table.noun} {record_id} has a {name} that does not exist."


def _disagreement(tx: Transaction, table_name: str, history: list[Entry]) -> Iterator[str]:
    record_id = history[0].record
    if (table := tx.tables.get(table_name)) is None:
        yield f"The journal speaks of a table {table_name}, which is not declared."
        return
    try:
        values = _replay(history)
        expected = None if values is None else table.from_json(record_id, values)
        stored = tx.get(table, record_id)
    except (_Damage, *UNREADABLE) as error:
        yield f"The history of the {table.noun} {record_id} does not replay: {error}"
        return
    if differing := Effect(table, record_id, expected, stored).changed_fields:
        if expected and stored:
            yield f"The {table.noun} {record_id} differs from the journal in: {', '.join(differing)}."
        else:
            yield f"The {table.noun} {record_id} {'is missing' if expected else 'should be gone'}."
    for field in table.prose:
        try:
            is_traced = any(
                each.delta is not None or lineage_in(each, field).keys() - {"saved"} for each in history
            )
            faults = list(lineage_faults(tx.history, table_name, record_id, field)) if is_traced else []
        except UNREADABLE:
            faults = ["it cannot be read"]
        for fault in faults:
            yield f"The lineage of the {table.noun} {record_id} is wrong: {fault}. {_REBUILD}"


def _replay(history: Iterable[Entry]) -> dict[str, Any] | None:
    values: dict[str, Any] | None = None
    for entry in history:
        if entry.field == EXISTENCE:
            if (values is None) != (entry.before is None):
                raise _Damage(f"c{entry.change} adds it twice, or removes it when it is not there.")
            values = entry.after
        elif values is None:
            raise _Damage(f"c{entry.change} changes it when it is not there.")
        elif entry.delta is not None:
            values[entry.field] = _replay_prose(values.get(entry.field, ""), entry)
        elif values.get(entry.field, entry.before) != entry.before:
            raise _Damage(f"c{entry.change} starts from a {entry.field} that it never had.")
        else:
            values[entry.field] = entry.after
    return values


def _replay_prose(text: str, entry: Entry) -> str:
    passages = passages_of(entry)
    result = apply_passages(text, passages)
    if any(text[each.start : each.end] != each.old for each in passages) or entry.after not in (None, result):
        raise _Damage(f"c{entry.change} starts from a {entry.field} that it never had.")
    return result
