"""Appending to the journal. Only the write gate does it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from deskhand.store.change import ERASED_SUMMARY, Change, ChangeKind, Origin
from deskhand.store.effects import Effect
from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE, SETS_A_VALUE, Entry, attempts, changes, entries
from deskhand.store.prepared import Prepared, channel
from deskhand.store.table import Record, Table
from deskhand.text.passages import Moved, Passage, changed_passages, refined

if TYPE_CHECKING:
    from deskhand.store.lineage.fingerprints import Fingerprints
    from deskhand.store.lineage.linking import Traced
    from deskhand.store.lineage.unseen import Hides
    from deskhand.text.lineage.ids import Ids

CHECKPOINT_EVERY = 100
AUTOSAVE_PAUSE = timedelta(minutes=10)

# Not `max`, for which PostgreSQL reads all of an owner's changes if it takes them to be few.
LAST_NUMBER = Prepared(
    sa.select(changes.c.number)
    .where(changes.c.owner == sa.bindparam("owner"))
    .order_by(changes.c.number.desc())
    .suffix_with("LIMIT 1")
)
_INSERT_CHANGE, _INSERT_ENTRY = Prepared(changes.insert()), Prepared(entries.insert())
_WHOSE, _TOUCHED = sa.bindparam("whose", type_=sa.Text), sa.bindparam("touched", type_=sa.BigInteger)
_OF_RECORD = (
    entries.c.owner == _WHOSE,
    entries.c.record == sa.bindparam("of_record"),
    entries.c.table == sa.bindparam("of_table"),
)
_CHANGES_TO = Prepared(sa.select(entries.c.change).where(*_OF_RECORD))
_ERASE = Prepared(entries.delete().where(*_OF_RECORD))
_TRIED = sa.select(attempts.c.change).where(attempts.c.owner == _WHOSE, attempts.c.target == _TOUCHED)
_BLANK = Prepared(
    changes.update()
    .where(changes.c.owner == _WHOSE, changes.c.number.in_(_TRIED.union(sa.select(_TOUCHED))))
    .values(summary=sa.bindparam("blank"))
)
_ARE_CHECKPOINTS = (
    sa.select(entries.c.after.is_not(None))
    .where(*(entries.c[name] == sa.bindparam(name) for name in ("owner", "record", "table")))
    .where(entries.c.field.in_((sa.bindparam("field"), EXISTENCE)))
    .order_by(entries.c.change.desc(), entries.c.position.desc())
    .limit(CHECKPOINT_EVERY - 1)
)


@dataclass(frozen=True)
class UndoAttempt:
    """An undo or redo, with the entries that it worked out for itself."""

    kind: ChangeKind
    targets: Sequence[Change]
    entries: Sequence[Entry]
    """Of those for one prose field, only the last has `after`."""


class Journal:
    """The change that one transaction will append."""

    def __init__(
        self,
        connection: sa.Connection,
        tables: Mapping[str, Table[Any]],
        owner: str,
        now: datetime,
        last: int | None,
    ) -> None:
        """`last` is the last change's number, if it was read as the transaction began."""
        self._connection = connection
        self._tables = tables
        self._last = last
        self._owner = owner
        self._now = now
        self.erased: set[tuple[str, str]] = set()
        self._blanked: set[int] = set()
        self._lost_prose: set[int] = set()
        """The changes from which entries about prose were erased."""
        self._beginnings: list[tuple[Table[Any], Record, Mapping[str, Ids]]] = []
        self.attempt: UndoAttempt | None = None
        self.splices: dict[tuple[str, str, str], list[Sequence[Passage]]] = {}
        """By table, record and field: the edits that the caller says it made."""
        self.exact: dict[tuple[str, str, str], tuple[str, Sequence[Moved]]] = {}
        """Likewise: a text whose lineage needs no guessing, and what was moved to make it."""
        self.saved: dict[tuple[str, str, str], tuple[float, int]] = {}
        """Likewise: of a text that comes late, what is known of when it was written."""
        self.suggested: set[tuple[str, str, str]] = set()
        """Likewise: the texts whose new words someone else has proposed."""
        self.hides: Hides | None = None
        """Set while the change is appended."""

    def fingerprints(self) -> Fingerprints:
        from deskhand.store.lineage.fingerprints import Fingerprints

        return Fingerprints(self._connection, self._owner)

    @cached_property
    def number(self) -> int:
        """This change's number. The transaction holds its owner's lock, so nobody else can get it."""
        if self._last is not None:
            return self._last + 1
        rows = LAST_NUMBER.rows(self._connection, {"owner": self._owner})
        return int(rows[0].number) + 1 if rows else 1

    def erase(self, table: Table[Any], record_id: str) -> None:
        """Forget all that was journaled of a record, and the summaries that may quote it."""
        given = {"whose": self._owner, "of_record": record_id, "of_table": table.name}
        numbers = {row.change for row in _CHANGES_TO.rows(self._connection, given)}
        self._blank_summaries(numbers)
        _ERASE.run(self._connection, given)
        self.erased.add((table.name, record_id))
        if table.prose:
            self._lost_prose |= numbers

    def begin_anew(self, table: Table[Any], record: Record, ids: Mapping[str, Ids]) -> None:
        """Erase a record's history, and have this change add the record, with these ids for its prose."""
        self.erase(table, record.id)
        self._beginnings.append((table, record, ids))

    def forget_links(self, table: Table[Any], field: str) -> None:
        """Forget the summaries of changes to a link that led to an erased record, since they name it."""
        of_field = (entries.c.owner == self._owner, entries.c.table == table.name, entries.c.field == field)
        rows = self._connection.execute(
            sa.select(entries.c.change, entries.c.before, entries.c.after).where(
                *of_field, sa.text(SETS_A_VALUE)
            )
        )
        gone = {record_id for name, record_id in self.erased if name == table.links[field]}
        self._blank_summaries({row.change for row in rows if row.before in gone or row.after in gone})

    def _blank_summaries(self, numbers: set[int]) -> None:
        """And those of the attempts to reverse these changes."""
        given = {"whose": self._owner, "blank": ERASED_SUMMARY}
        _BLANK.run(self._connection, *(given | {"touched": each} for each in numbers - self._blanked))
        self._blanked |= numbers

    def commit(self, effects: Sequence[Effect[Any]], origin: Origin | None, summary: str) -> str | None:
        change_id = self.append(effects, origin, summary)
        channel(self._connection).commit()
        return change_id

    def is_undoable(self, effects: Sequence[Effect[Any]]) -> bool:
        """Whether a change with these effects could be taken back."""
        has_undoable = any(effect.table.history == "undoable" for effect in effects)
        return bool(self.attempt) or (has_undoable and not self.erased)

    def append(self, effects: Sequence[Effect[Any]], origin: Origin | None, summary: str) -> str | None:
        if not (effects or self.attempt or self.erased):
            return None
        if origin is None:
            raise RuntimeError("A change to a journaled table needs an origin.")
        effects = [effect for effect in effects if (effect.table.name, effect.id) not in self.erased]
        tables = {effect.table.name for effect in effects} | {name for name, _ in self.erased}
        if self.attempt:
            tables.update(name for target in self.attempt.targets for name in target.tables.split())
        change = Change(
            owner=self._owner,
            number=self.number,
            at=self._now,
            kind=self.attempt.kind if self.attempt else "edit",
            actor=origin.actor,
            surface=origin.surface,
            tool=origin.tool,
            group=origin.group,
            run=self._run_continued(effects, origin) if origin.autosave else origin.part_of,
            destructive=origin.destructive,
            undo=origin.undo if self.is_undoable(effects) else "never",
            tables=f" {' '.join(sorted(tables))} ",
            summary=summary,
        )
        if self.attempt:
            self._insert(change, self.attempt.entries)
        else:
            self._insert_edit(change, effects)
        if self._lost_prose:
            self.fingerprints().forget_erased(self._lost_prose)
        return change.id

    def _insert_edit(self, change: Change, effects: Sequence[Effect[Any]]) -> None:
        rows: list[Entry] = []
        edits: list[Traced] = []
        for effect in effects:
            came_or_went = effect.before is None or effect.after is None
            for field in [EXISTENCE] if came_or_went else effect.table.with_companions(effect.changed_fields):
                place = self.number, len(rows), effect.table.name, effect.id, field
                entry = Entry(*place, self.number, True, "stands", *self._values(effect, field))
                if _writes_prose(entry, effect.table):
                    from deskhand.store.lineage.writing import traced

                    texts = (getattr(record, field, "") for record in (effect.before, effect.after))
                    entry, found = traced(entry, effect.table, *texts, exact=self.exact, saved=self.saved)
                    edits += found
                    if place[2:] in self.suggested and self.hides and not self.hides(*place[2:4]):
                        entry = _with_unseen(entry)
                rows.append(entry)
        self._insert(change, rows, edits)
        for position, beginning in enumerate(self._beginnings, len(rows)):
            self._insert_beginning(position, *beginning)

    def _insert_beginning(
        self, position: int, table: Table[Any], record: Record, ids: Mapping[str, Ids]
    ) -> None:
        """Later copies can find its sentences, but they are linked to nothing, since they are not new."""
        from deskhand.store.lineage.reading import flat, key_of
        from deskhand.store.lineage.writing import traced

        place = self.number, position, table.name, record.id, EXISTENCE
        lineage = {field: {"pieces": flat(each.runs()), "given": True} for field, each in ids.items()}
        entry = Entry(
            *place, self.number, True, "stands", after=table.to_json(record), lineage=lineage or None
        )
        _INSERT_ENTRY.run(self._connection, vars(entry) | {"owner": self._owner})
        written = {found for each in traced(entry, table)[1] for found in each.written.values()}
        self.fingerprints().add((found, key_of(entry)) for found in written)

    def _values(self, effect: Effect[Any], field: str) -> tuple[Any, Any, Any]:
        if field not in effect.table.prose:
            return entry_values(effect, field)
        before, after = getattr(effect.before, field), getattr(effect.after, field)
        if edits := self.splices.get((effect.table.name, effect.id, field)):
            from deskhand.text.lineage.document import composed

            # Edits that only quote the same words do not overlap, and must not be compared as one.
            narrowed = [refined(each) for each in edits] if edits[1:] else edits
            # The tool may have set the field again since.
            if (known := composed(before, narrowed)).text == after:
                return None, refined(known.passages()), after
        return None, changed_passages(before, after), after

    def _insert(self, change: Change, rows: Sequence[Entry], edits: Sequence[Traced] = ()) -> None:
        _INSERT_CHANGE.run(self._connection, vars(change))
        rows = list(self._thinned(rows))
        _INSERT_ENTRY.run(self._connection, *(vars(entry) | {"owner": self._owner} for entry in rows))
        if prose := [each for each in rows if _writes_prose(each, self._tables[each.table])]:
            from deskhand.store.lineage.writing import complete

            complete(self._connection, self._owner, self._tables, prose, edits, self.hides)
        if self.attempt:
            tried = {"owner": self._owner, "change": change.number, "actor": change.actor}
            targets = [tried | {"target": target.number} for target in self.attempt.targets]
            self._connection.execute(attempts.insert(), targets)

    def _thinned(self, rows: Sequence[Entry]) -> Iterator[Entry]:
        """The entries, with prose's whole text dropped except where a checkpoint is due."""
        deltas: Counter[tuple[str, str, str]] = Counter()
        for entry in rows:
            if entry.delta is not None:
                key = (entry.table, entry.record, entry.field)
                deltas[key] += 1 if key in deltas else self._deltas_since_checkpoint(entry) + 1
                entry = entry if deltas[key] >= CHECKPOINT_EVERY else replace(entry, after=None)
            yield entry

    def _deltas_since_checkpoint(self, entry: Entry) -> int:
        given = {"owner": self._owner, "record": entry.record, "table": entry.table, "field": entry.field}
        return [*self._connection.scalars(_ARE_CHECKPOINTS, given), True].index(True)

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


def _with_unseen(entry: Entry) -> Entry:
    """Its words are then linked as an agent's are: to no text that agents cannot see."""
    assert entry.lineage
    return replace(entry, lineage={entry.field: entry.lineage[entry.field] | {"unseen": []}})


def _writes_prose(entry: Entry, table: Table[Any]) -> bool:
    if entry.field != EXISTENCE:
        return entry.delta is not None
    return bool(table.prose and entry.after) and any(map(entry.after.get, table.prose))


def entry_values(effect: Effect[Any], field: str) -> tuple[Any, Any, Any]:
    """The `before`, `delta` and `after` of an entry that is not about prose."""
    table = effect.table
    if field == EXISTENCE:
        return (
            effect.before and table.to_json(effect.before),
            None,
            effect.after and table.to_json(effect.after),
        )
    before, after = getattr(effect.before, field), getattr(effect.after, field)
    return table.columns[field].to_json(before), None, table.columns[field].to_json(after)
