"""Working out the lineage of a whole journal afresh, from its texts."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from deskhand.store.audit_rows import UNREADABLE
from deskhand.store.journal_schema import EXISTENCE, Entry, entries
from deskhand.store.lineage.linking import Traced
from deskhand.store.lineage.reading import Key, Lineage, flat, key_of, lineage_in
from deskhand.store.lineage.rows import Rows
from deskhand.store.lineage.writing import complete, traced
from deskhand.store.table import Table
from deskhand.store.versions import FieldVersions
from deskhand.text.lineage.ids import NEW, IdRun
from deskhand.text.lineage.recognising import with_ids
from deskhand.text.lineage.sentences import words_in


def owners(connection: sa.Connection) -> Sequence[str]:
    return connection.scalars(sa.select(entries.c.owner).distinct()).all()


def rebuild(connection: sa.Connection, tables: Mapping[str, Table[Any]], owner: str, after: int = 0) -> None:
    """Work out the lineage of an owner's changes `after` that one, which have no sentences stored yet."""
    own, is_delta = (entries.c.owner == owner) & (entries.c.change > after), entries.c.delta.is_not(None)
    rows = Rows(connection, owner, tables)
    given = list(_given(connection, own, rows))
    connection.execute(entries.update().where(own, entries.c.lineage.is_not(None)).values(lineage=None))
    for key, lineage in given:
        rows.replace(key, lineage)
    of_prose = entries.c.table.in_([name for name, table in tables.items() if table.prose])
    numbers = sa.select(entries.c.change).where(own, of_prose, is_delta | (entries.c.field == EXISTENCE))
    rebuilder = _Rebuilder(connection, tables, owner)
    for number in connection.scalars(numbers.distinct().order_by(entries.c.change)).all():
        rebuilder.take(number)


def _given(connection: sa.Connection, own: Any, rows: Rows) -> Iterator[tuple[Key, Any]]:
    """What cannot be worked out again: an erased past's lineage, the times of saves, and what was hidden."""
    for change, position in connection.execute(
        sa.select(entries.c.change, entries.c.position).where(own, entries.c.lineage.is_not(None))
    ).all():
        with suppress(*UNREADABLE):
            lineage = rows.stored((change, position))
            if any(each.get("given") for each in lineage.values()):
                yield (change, position), lineage
            elif marks := {name: found for name, each in lineage.items() if (found := _marks(each))}:
                yield (change, position), marks


def _marks(lineage: Mapping[str, Any]) -> dict[str, Any]:
    return {name: lineage[name] for name in ("saved", "unseen") if name in lineage}


class _Rebuilder:
    def __init__(self, connection: sa.Connection, tables: Mapping[str, Table[Any]], owner: str) -> None:
        self._connection = connection
        self._tables = tables
        self._owner = owner
        self._rows = Rows(connection, owner, tables)
        self._history = self._rows.history
        self._versions = lru_cache(maxsize=64)(lambda *key: FieldVersions(self._history, *key))

    def take(self, number: int) -> None:
        found = [each for each in self._history.entries_of(number) if each.table in self._tables]
        # One undo may change a text many times, and each step builds on the ids of the last.
        for _, group in groupby(found, key=lambda each: each.edit == number or each.position + 1):
            stored, edits = [], []
            for entry in group:
                table = self._tables[entry.table]
                if entry.delta is not None or (table.prose and entry.field == EXISTENCE):
                    edits += self._trace(entry, table)
                    stored.append(entry)
            complete(self._connection, self._owner, self._tables, stored, edits)

    def _trace(self, entry: Entry, table: Table[Any]) -> list[Traced]:
        if entry.delta is None:
            return traced(entry, table)[1] if entry.edit == entry.change else []
        texts = self._versions(entry.table, entry.record, entry.field).around(entry)
        marks = _marks(lineage_in(entry, entry.field))
        saved = {(entry.table, entry.record, entry.field): marks.get("saved", ())}
        entry, edits = traced(entry, table, *texts, saved=saved)
        entry = replace(entry, lineage={entry.field: marks | lineage_in(entry, entry.field)})
        if entry.edit != entry.change:
            entry = replace(entry, lineage={entry.field: {"pieces": flat(self._revived(entry, edits.pop()))}})
        self._rows.replace(key_of(entry), entry.lineage)
        return edits

    def _revived(self, entry: Entry, edit: Traced) -> list[IdRun]:
        """The words that an undo or redo wrote are those that the entry which it reversed had removed."""
        lineage = Lineage(self._history, entry.table, entry.record, entry.field)
        earlier = (each for each in reversed(lineage.entries) if key_of(each) < key_of(entry))
        alive = lineage.as_of((entry.change, entry.position - 1)).ids
        removed: defaultdict[str, deque[int]] = defaultdict(deque)
        source = next(
            (each for each in earlier if each.edit == entry.edit and each.forward != entry.forward), None
        )
        if source and (version := lineage.version(key_of(source))):
            gone = version.before.ids.without(version.after.ids).without(alive)
            for place in sorted(version.before.ids.places(gone.runs())):
                for word in words_in(version.before.text, place.start, place.end):
                    removed[word.key].append(place.first + word.start - place.start)
        words = (word for span in _new_spans(edit.trace.pieces) for word in words_in(edit.after, *span))
        given = [
            (word.start, IdRun(removed[word.key].popleft(), len(word.key)))
            for word in words
            if removed[word.key]
        ]
        return with_ids(edit.trace.pieces, given, only_new=True)


def _new_spans(pieces: Sequence[IdRun]) -> Iterator[tuple[int, int]]:
    at = 0
    for first, size in pieces:
        if first == NEW:
            yield at, at + size
        at += size
