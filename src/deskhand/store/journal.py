"""Appending to the journal. Only the write gate does it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from deskhand.store.change import Change, ChangeKind
from deskhand.store.effects import Effect
from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE, Entry, attempts, changes, entries
from deskhand.store.prepared import Prepared, Query, channel
from deskhand.store.table import Table
from deskhand.text.passages import Passage, changed_passages

if TYPE_CHECKING:
    from deskhand.store.gate import Origin

CHECKPOINT_EVERY = 100
AUTOSAVE_PAUSE = timedelta(minutes=10)
ERASED_SUMMARY = "Changed something that has since been erased."

_LAST_NUMBER = Prepared(
    sa.select(sa.func.max(changes.c.number)).where(changes.c.owner == sa.bindparam("owner"))
)
_INSERT_CHANGE, _INSERT_ENTRY = Prepared(changes.insert()), Prepared(entries.insert())


def last_change(owner: str) -> Query:
    return Query(_LAST_NUMBER, {"owner": owner})


@dataclass(frozen=True)
class Attempt:
    """An undo or redo, with the entries that it worked out for itself."""

    kind: ChangeKind
    targets: Sequence[Change]
    entries: Sequence[Entry]


class Journal:
    """The change that one transaction will append."""

    def __init__(self, connection: sa.Connection, owner: str, now: datetime, last: Query | None) -> None:
        """`last` is `last_change`, if it was asked as the transaction began."""
        self._connection = connection
        self._last = last
        self._owner = owner
        self._now = now
        self.erased: set[tuple[str, str]] = set()
        self.attempt: Attempt | None = None
        self.splices: dict[tuple[str, str, str], list[Sequence[Passage]]] = {}
        """By table, record and field: the edits that the caller says it made."""

    @cached_property
    def number(self) -> int:
        """This change's number. One owner's writers take turns, so nobody else can get it."""
        rows = self._last.rows if self._last else _LAST_NUMBER.rows(self._connection, {"owner": self._owner})
        return int(rows[0][0] or 0) + 1

    def erase(self, table: Table[Any], record_id: str) -> None:
        """Forget all that was journaled of a record, and the summaries that may quote it."""
        of_record = (
            entries.c.owner == self._owner,
            entries.c.record == record_id,
            entries.c.table == table.name,
        )
        self._blank_summaries(*of_record)
        self._connection.execute(entries.delete().where(*of_record))
        self.erased.add((table.name, record_id))

    def forget_links(self, table: Table[Any], field: str) -> None:
        """Forget the summaries of changes to a link that led to an erased record, since they name it."""
        of_field = (entries.c.owner == self._owner, entries.c.table == table.name, entries.c.field == field)
        rows = self._connection.execute(
            sa.select(entries.c.change, entries.c.before, entries.c.after).where(*of_field)
        )
        gone = {record_id for name, record_id in self.erased if name == table.links[field]}
        for number in {row.change for row in rows if row.before in gone or row.after in gone}:
            self._blank_summaries(*of_field, entries.c.change == number)

    def _blank_summaries(self, *of_entries: Any) -> None:
        touched = sa.select(entries.c.change).where(*of_entries)
        tried = sa.select(attempts.c.change).where(
            attempts.c.owner == self._owner, attempts.c.target.in_(touched)
        )
        quoting = changes.c.number.in_(touched.union(tried))
        blank = changes.update().where(changes.c.owner == self._owner, quoting).values(summary=ERASED_SUMMARY)
        self._connection.execute(blank)

    def commit(self, effects: Sequence[Effect[Any]], origin: Origin | None, summary: str) -> str | None:
        change_id = self._append(effects, origin, summary)
        channel(self._connection).commit()
        return change_id

    def _append(self, effects: Sequence[Effect[Any]], origin: Origin | None, summary: str) -> str | None:
        if not (effects or self.attempt or self.erased):
            return None
        if origin is None:
            raise RuntimeError("A change to a journaled table needs an origin.")
        effects = [effect for effect in effects if (effect.table.name, effect.id) not in self.erased]
        tables = {effect.table.name for effect in effects} | {name for name, _ in self.erased}
        undoable = not self.erased and any(effect.table.history == "undoable" for effect in effects)
        if self.attempt:
            rows = list(self.attempt.entries)
            tables.update(name for target in self.attempt.targets for name in target.tables.split())
        else:
            rows = [entry for effect in effects for entry in self._entries(effect)]
        change = Change(
            owner=self._owner,
            number=self.number,
            at=self._now,
            kind=self.attempt.kind if self.attempt else "edit",
            actor=origin.actor,
            surface=origin.surface,
            tool=origin.tool,
            group=origin.group,
            run=self._run_continued(effects, origin) if origin.autosave else None,
            destructive=origin.destructive,
            undo=origin.undo if undoable or self.attempt else "never",
            tables=f" {' '.join(sorted(tables))} ",
            summary=summary,
        )
        self._insert(change, rows)
        return change.id

    def _insert(self, change: Change, rows: Sequence[Entry]) -> None:
        _INSERT_CHANGE.run(self._connection, vars(change))
        stored = [
            vars(entry) | {"owner": self._owner, "position": position}
            for position, entry in enumerate(self._thinned(rows))
        ]
        _INSERT_ENTRY.run(self._connection, *stored)
        if self.attempt:
            tried = {"owner": self._owner, "change": change.number, "actor": change.actor}
            targets = [tried | {"target": target.number} for target in self.attempt.targets]
            self._connection.execute(attempts.insert(), targets)

    def _entries(self, effect: Effect[Any]) -> Iterator[Entry]:
        came_or_went = effect.before is None or effect.after is None
        for field in [EXISTENCE] if came_or_went else effect.table.with_companions(effect.changed_fields):
            values = entry_values(effect, field)
            yield Entry(
                self.number, 0, effect.table.name, effect.id, field, self.number, True, "stands", *values
            )

    def _thinned(self, rows: Sequence[Entry]) -> Iterator[Entry]:
        """The entries, with prose's whole text dropped except where a checkpoint is due."""
        deltas: Counter[tuple[str, str, str]] = Counter()
        for entry in rows:
            if entry.delta is not None:
                key = (entry.table, entry.record, entry.field)
                if key not in deltas:
                    deltas[key] = self._deltas_since_checkpoint(entry)
                deltas[key] = (deltas[key] + 1) % CHECKPOINT_EVERY
                entry = replace(entry, after=None) if deltas[key] else entry
            yield entry

    def _deltas_since_checkpoint(self, entry: Entry) -> int:
        newest_first = (
            sa.select(entries.c.after.is_not(None))
            .where(entries.c.owner == self._owner, entries.c.record == entry.record)
            .where(entries.c.table == entry.table, entries.c.field.in_((entry.field, EXISTENCE)))
            .order_by(entries.c.change.desc(), entries.c.position.desc())
            .limit(CHECKPOINT_EVERY - 1)
        )
        return [*self._connection.scalars(newest_first), True].index(True)

    def _run_continued(self, effects: Sequence[Effect[Any]], origin: Origin) -> int | None:
        if len(effects) != 1 or effects[0].before is None:
            return None
        history = History(self._connection, self._owner)
        last = history.change(effects[0].before.revision)
        if (last.actor, last.surface, last.tool, last.undo) != (
            origin.actor,
            origin.surface,
            origin.tool,
            origin.undo,
        ) or self._now - last.at > AUTOSAVE_PAUSE:
            return None
        written = {(entry.record, entry.field) for entry in history.entries_of(last.number)}
        same_fields = written == {(effects[0].id, field) for field in effects[0].changed_fields}
        return (last.run or last.number) if same_fields else None


def entry_values(effect: Effect[Any], field: str) -> tuple[Any, Any, Any]:
    """An entry's `before`, `delta` and `after`."""
    table = effect.table
    if field == EXISTENCE:
        return (
            effect.before and table.to_json(effect.before),
            None,
            effect.after and table.to_json(effect.after),
        )
    before, after = getattr(effect.before, field), getattr(effect.after, field)
    if field in table.prose:
        return None, changed_passages(before, after), after
    return table.columns[field].to_json(before), None, table.columns[field].to_json(after)
