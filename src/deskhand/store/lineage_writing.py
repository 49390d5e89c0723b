"""Working out the lineage of a change as it is journaled, or of a whole journal afresh."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from deskhand.store.audit_rows import UNREADABLE
from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE, Entry, entries, sentences
from deskhand.store.lineage import Lineage, flat, key_of
from deskhand.store.lineage_links import Linker, Traced
from deskhand.store.table import Table
from deskhand.store.versions import Versions, passages_of
from deskhand.text.lineage.ids import NEW, Run
from deskhand.text.lineage.linking import with_ids
from deskhand.text.lineage.sentences import words_in
from deskhand.text.lineage.tracing import trace


def traced(entry: Entry, table: Table[Any], before: str = "", after: str = "") -> tuple[Entry, list[Traced]]:
    """An edit's entry with its lineage. `before` and `after` are for one that has a delta."""
    if entry.field != EXISTENCE:
        found = trace(before, after, passages_of(entry))
        entry = replace(entry, lineage={entry.field: {"pieces": flat(found.pieces)}})
        return entry, [Traced(entry, entry.field, before, after, found)]
    texts = {field: text for field in table.prose if (text := (entry.after or {}).get(field))}
    return entry, [Traced(entry, field, "", text, trace("", text)) for field, text in texts.items()]


def complete(
    connection: sa.Connection, owner: str, stored: Sequence[tuple[Entry, Table[Any]]], edits: Sequence[Traced]
) -> None:
    """What needs the journal, once a change's entries are in it."""
    history, linker = History(connection, owner), Linker(connection, owner)
    for entry, table in stored:
        is_return = entry.field == EXISTENCE and entry.after is not None and entry.edit != entry.change
        is_checkpoint = entry.delta is not None and entry.after is not None
        for field in table.prose if is_return else [entry.field] if is_checkpoint else ():
            lineage = Lineage(history, entry.table, entry.record, field)
            if is_return:
                _as_it_was(linker, lineage, entry)
            elif version := next(lineage.since(key_of(entry), trusting=False), None):
                linker.store(version, ids=flat(version.after.ids.runs()))
    if edits := [each for each in edits if each.written or each.trace.cut]:
        linker.link(edits)


def rebuild(connection: sa.Connection, tables: Mapping[str, Table[Any]], owner: str | None = None) -> None:
    """Forget all lineage, of one owner or of all, and work it out again from the texts in the journal."""
    of_prose = entries.c.table.in_([name for name, table in tables.items() if table.prose])
    owners = [owner] if owner else connection.scalars(sa.select(entries.c.owner).distinct()).all()
    for whose in owners:
        own = entries.c.owner == whose
        given = _given(connection, whose)
        connection.execute(entries.update().where(own, entries.c.lineage.is_not(None)).values(lineage=None))
        for change, position, lineage in given:
            this = own, entries.c.change == change, entries.c.position == position
            connection.execute(entries.update().where(*this).values(lineage=lineage))
        connection.execute(sentences.delete().where(sentences.c.owner == whose))
        is_text = entries.c.delta.is_not(None) | (entries.c.field == EXISTENCE)
        numbers = (
            sa.select(entries.c.change).where(own, of_prose, is_text).distinct().order_by(entries.c.change)
        )
        rebuilder = _Rebuilder(connection, tables, whose)
        for number in connection.scalars(numbers).all():
            rebuilder.take(number)


def _given(connection: sa.Connection, owner: str) -> list[Any]:
    """The lineage that stands for an erased past, and so cannot be worked out again."""
    of_additions = entries.c.owner == owner, entries.c.field == EXISTENCE, entries.c.lineage.is_not(None)
    found = []
    for key in connection.execute(sa.select(entries.c.change, entries.c.position).where(*of_additions)).all():
        this = entries.c.change == key.change, entries.c.position == key.position
        with suppress(*UNREADABLE):
            lineage = connection.scalar(sa.select(entries.c.lineage).where(*of_additions, *this))
            if any(each.get("given") for each in lineage.values()):
                found.append((*key, lineage))
    return found


class _Rebuilder:
    def __init__(self, connection: sa.Connection, tables: Mapping[str, Table[Any]], owner: str) -> None:
        self._connection = connection
        self._tables = tables
        self._owner = owner
        self._history = History(connection, owner)
        self._versions = lru_cache(maxsize=64)(lambda *key: Versions(self._history, *key))

    def take(self, number: int) -> None:
        found = [each for each in self._history.entries_of(number) if each.table in self._tables]
        # One undo may change a text many times, and each step builds on the ids of the last.
        for _, group in groupby(found, key=lambda each: each.edit == number or each.position + 1):
            stored, edits = [], []
            for entry in group:
                table = self._tables[entry.table]
                if entry.delta is not None or (table.prose and entry.field == EXISTENCE):
                    edits += self._trace(entry, table)
                    stored.append((entry, table))
            complete(self._connection, self._owner, stored, edits)

    def _trace(self, entry: Entry, table: Table[Any]) -> list[Traced]:
        if entry.delta is None:
            return traced(entry, table)[1] if entry.edit == entry.change else []
        entry, edits = traced(
            entry, table, *self._versions(entry.table, entry.record, entry.field).around(entry)
        )
        if entry.edit != entry.change:
            revived = self._revived(entry, edits.pop())
            entry = replace(entry, lineage={entry.field: {"pieces": flat(revived)}})
        this = (
            entries.c.owner == self._owner,
            entries.c.change == entry.change,
            entries.c.position == entry.position,
        )
        self._connection.execute(entries.update().where(*this).values(lineage=entry.lineage))
        return edits

    def _revived(self, entry: Entry, edit: Traced) -> list[Run]:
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
            (word.start, Run(removed[word.key].popleft(), len(word.key)))
            for word in words
            if removed[word.key]
        ]
        return with_ids(edit.trace.pieces, given, only_new=True)


def _new_spans(pieces: Sequence[Run]) -> Iterator[tuple[int, int]]:
    at = 0
    for first, size in pieces:
        if first == NEW:
            yield at, at + size
        at += size


def _as_it_was(linker: Linker, lineage: Lineage, entry: Entry) -> None:
    """A record that comes back has the ids that it had when it went."""
    back = lineage.version(key_of(entry))
    if back and back.after.text and (gone := lineage.when_removed(back.after.text, key_of(entry))):
        linker.store(back, pieces=flat(gone.ids.runs()))
