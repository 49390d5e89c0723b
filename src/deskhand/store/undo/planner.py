"""Working out an undo or redo, entry by entry. docs/undo.md has the rules."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from deskhand.store.ahead import Ahead
from deskhand.store.change import Change, ChangeKind
from deskhand.store.constraints import Violation, needing_plugins, violations
from deskhand.store.effects import Effect
from deskhand.store.errors import Refusal
from deskhand.store.journal import UndoAttempt, entry_values
from deskhand.store.journal_schema import EXISTENCE, Entry, UndoStatus
from deskhand.store.ledger import Ledger
from deskhand.store.lineage.reading import key_of, link_to
from deskhand.store.messages import Message
from deskhand.store.table import Record, Table
from deskhand.store.transaction import Transaction
from deskhand.store.undo.text import KeptPassage, Outcome, TextUndo
from deskhand.text.lineage.document import Name
from deskhand.text.passages import changed_lines

_MANY_TEXTS = 20

_Key = tuple[str, str]


@dataclass(frozen=True)
class UndoStep:
    """One entry that was reversed, and the entry that says so. That has yet to be given its place."""

    source: Entry
    entry: Entry


@dataclass(frozen=True)
class Kept:
    """One entry, or one passage of it, that could not be reversed."""

    source: Entry
    record: Record | None
    """`None` if the record is gone."""
    by: Change | None = None
    """The change that stands in the way."""
    problem: str | None = None
    """The rule that reversing it would break."""
    passage: KeptPassage | None = None


@dataclass
class Reversal:
    records: dict[_Key, Record | None]
    """As it leaves them."""
    steps: list[UndoStep] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    effects: dict[int, dict[_Key, Effect[Any]]] = field(default_factory=dict)
    """What reversing each change does, for its summary. Of prose they hold only the lines that change."""


@dataclass(frozen=True)
class UndoPlan:
    """A reversal that was worked out ahead, so that others need not wait while it is."""

    sources: Sequence[Entry]
    last_change: int
    times_rewritten: int
    reversal: Reversal
    costly: Mapping[_Key, Ahead]
    """Of the records whose prose changes, if they are many."""

    def holds(self, tx: Transaction, sources: Sequence[Entry]) -> bool:
        since = (
            each
            for number in range(self.last_change, tx.journal.number)
            for each in tx.history.entries_of(number + 1)
        )
        is_affected = (
            (each.table, each.record) in self.reversal.records
            or any("from" in found for found in (each.lineage or {}).values())
            for each in since
        )
        is_same_past = tx.history.times_rewritten() == self.times_rewritten
        return is_same_past and sources == self.sources and not any(is_affected)


def plan(tx: Transaction, sources: Sequence[Entry], anyway: Collection[str] = ()) -> UndoPlan:
    """Needs no more than a transaction that reads."""
    reversal = _Planner(tx, sources, anyway).plan()
    keys = {(step.entry.table, step.entry.record) for step in reversal.steps if step.entry.delta}
    many = {key: reversal.records[key] for key in keys} if len(keys) > _MANY_TEXTS else {}
    costly = {key: Ahead(tx.tables[key[0]], record) for key, record in many.items() if record}
    return UndoPlan(sources, tx.journal.number - 1, tx.history.times_rewritten(), reversal, costly)


def reverse(
    tx: Transaction,
    kind: ChangeKind,
    targets: Sequence[Change],
    sources: Sequence[Entry],
    anyway: Collection[str] = (),
    ahead: UndoPlan | None = None,
) -> Reversal:
    """Reverse `sources`, the entries of `targets`, as far as can be. The caller commits.

    `anyway` has the ids of kept passages that are to go back all the same.
    """
    planner = _Planner(tx, sources, anyway)
    reversal = ahead.reversal if ahead and ahead.holds(tx, sources) else planner.plan()
    costly = ahead.costly if ahead else {}
    while True:
        for (table, record_id), record in reversal.records.items():
            tx.restore(tx.tables[table], record_id, record, costly.get((table, record_id)))
        # Rules are checked on the end state. Holding one record back can break another, so go round again.
        broken = [*needing_plugins(tx.effects), *violations(tx, tx.effects), *_parts_of_kept(tx, reversal)]
        if not broken:
            break
        planner.hold_back(broken)
        reversal = planner.plan()
    if reversal.steps or reversal.kept:
        tx.journal.attempt = UndoAttempt(kind, targets, _entries(tx.journal.number, reversal))
    return reversal


def is_spent(tx: Transaction, change: Change) -> bool:
    """Whether all of a change has been reversed already."""
    return all(
        Ledger(tx.history.outline(entry.table, entry.record)).is_reversed(entry)
        for entry in tx.history.entries_of(change.number)
    )


def _parts_of_kept(tx: Transaction, reversal: Reversal) -> Iterator[Violation]:
    """Records that would go, though the one that they were made with, and are part of, stays."""
    kept = {
        (each.source.edit, each.source.table, each.source.record): each.record
        for each in reversal.kept
        if each.source.field == EXISTENCE
    }
    for source, entry in ((step.source, step.entry) for step in reversal.steps) if kept else ():
        table = tx.tables[source.table]
        if table.part_of and entry.field == EXISTENCE and entry.after is None:
            target, part = tx.tables[table.links[table.part_of]], table.from_json(entry.record, entry.before)
            if whole := kept.get((source.edit, target.name, getattr(part, table.part_of))):
                refusal = Refusal("conflict", f"It stays with its {target.noun}.", "Undo that first.")
                yield Violation(Effect(table, entry.record, part, None), [], refusal, whole)


def _entries(change: int, reversal: Reversal) -> list[Entry]:
    rows = [replace(step.entry, change=change, position=at) for at, step in enumerate(reversal.steps)]
    together: dict[tuple[int, int, str], list[Entry]] = {}
    last: dict[_Key, dict[str, int]] = {}
    for step, row in zip(reversal.steps, rows, strict=True):
        if row.delta is not None:
            together.setdefault(
                (
                    step.source.change,
                    step.source.position,
                    row.field if step.source.field == EXISTENCE else "",
                ),
                [],
            ).append(row)
            last.setdefault((row.table, row.record), {})[row.field] = row.position
    for group in together.values():
        # One step that changes several texts has moved words between them.
        for row in group:
            others = [
                link_to(_name(row), key_of(each), _name(each))
                for each in group
                if each is not row and each.delta
            ]
            links = {"from": others, "to": others} if others and row.delta else {}
            rows[row.position] = replace(row, lineage={row.field: row.lineage | links})
    for key, positions in last.items():
        for name, at in positions.items() if reversal.records[key] else ():
            rows[at] = replace(rows[at], after=getattr(reversal.records[key], name))
    return rows


def _name(entry: Entry) -> Name:
    return entry.table, entry.record, entry.field


class _Planner:
    def __init__(self, tx: Transaction, sources: Sequence[Entry], anyway: Collection[str]) -> None:
        self._tx = tx
        self._sources = sorted(sources, key=lambda entry: (entry.change, entry.position), reverse=True)
        self._anyway = anyway
        self._held_back: dict[tuple[_Key, str], Violation] = {}

    @cached_property
    def _text(self) -> TextUndo:
        return TextUndo(self._tx, self._sources, self._anyway)

    @cached_property
    def _outlines(self) -> dict[_Key, list[Entry]]:
        keys = [
            *((entry.table, entry.record) for entry in self._sources),
            *self._text.records,
        ]
        return {key: self._tx.history.outline(*key) for key in dict.fromkeys(keys)}

    @cached_property
    def _originals(self) -> dict[_Key, Record | None]:
        """A plan that was made ahead may have been written already."""
        written = {(each.table.name, each.id): each.before for each in self._tx.effects}
        return {
            key: written[key] if key in written else self._tx.get(self._tx.tables[key[0]], key[1])
            for key in self._outlines
        }

    def hold_back(self, broken: Sequence[Violation]) -> None:
        held = set(self._held_back)
        for violation in broken:
            effect = violation.effect
            key, names = (effect.table.name, effect.id), effect.table.with_companions(violation.fields)
            # If holding the fields back did not help, the record's coming or going breaks the rule.
            if effect.before is None or all((key, name) in held for name in names):
                names = [EXISTENCE]
            self._held_back.update({(key, name): violation for name in names})
        if len(self._held_back) == len(held):
            raise broken[0].refusal

    def plan(self) -> Reversal:
        """Work the reversal out afresh from the original records."""
        reversal = self._pass()
        while self._text.needs_another_pass():
            reversal = self._pass()
        if unknown := sorted(self._text.unknown):
            problem = "anyway: a passage that was chosen is no longer among those that would be kept."
            next_step = Message(
                agent=f"None has the id {unknown[0][:80]!r}. Use the ids of a new dry run.",
                person="Choose again.",
            )
            raise Refusal("stale", problem, next_step, field="anyway")
        reversal.kept = [
            replace(each, passage=each.passage and self._text.as_left(each.passage)) for each in reversal.kept
        ]
        return reversal

    def _pass(self) -> Reversal:
        reversal = Reversal(dict(self._originals))
        ledgers = {key: Ledger(outline) for key, outline in self._outlines.items()}
        self._text.begin()
        for number, sources in groupby(self._sources, key=lambda entry: entry.change):
            before, first = dict(reversal.records), len(reversal.steps)
            for source in sources:
                ledger = ledgers[source.table, source.record]
                for entry in () if ledger.is_reversed(source) else self._reverse(source, reversal, ledger):
                    placed = replace(entry, change=self._tx.journal.number, position=len(reversal.steps))
                    ledgers[entry.table, entry.record].add(placed)
                    reversal.steps.append(UndoStep(source, entry))
            keys = dict.fromkeys((step.entry.table, step.entry.record) for step in reversal.steps[first:])
            if keys:
                reversal.effects[number] = {
                    key: self._effect(key, before[key], reversal.records[key]) for key in keys
                }
        return reversal

    def _effect(self, key: _Key, before: Record | None, after: Record | None) -> Effect[Any]:
        table = self._tx.tables[key[0]]
        if before and after and table.prose:
            lines = {name: changed_lines(getattr(before, name), getattr(after, name)) for name in table.prose}
            old: dict[str, Any] = {name: each.old for name, each in lines.items()}
            new: dict[str, Any] = {name: each.new for name, each in lines.items()}
            before, after = replace(before, **old), replace(after, **new)
        return Effect(table, key[1], before, after)

    def _reverse(self, source: Entry, reversal: Reversal, ledger: Ledger) -> Iterator[Entry]:
        """Changes the reversal's records, and gives the entries that say so."""
        table, key = self._tx.tables[source.table], (source.table, source.record)
        record = reversal.records[key]
        edit = self._tx.history.change(source.edit)
        if table.history != "undoable" or (edit.undo == "never" and not edit.is_part):
            reversal.kept.append(Kept(source, record, problem="This kind of change cannot be undone."))
        elif obstacle := self._obstacle(table, source, record, ledger):
            reversal.kept.append(Kept(source, record, by=self._change(obstacle)))
            for name in TextUndo.edited_fields(self._tx, source) if record else ():
                outcome = self._text.keep_moved_out(source, name, reversal.records)
                yield from self._take(source, outcome, reversal, ledger)
        elif (
            source.field == EXISTENCE
            and record
            and (problem := self._text.reason_to_keep(source, reversal.records))
        ):
            reversal.kept.append(Kept(source, record, problem=problem))
        elif violation := self._violation(source):
            by = self._change(violation.because_of.revision) if violation.because_of else None
            reversal.kept.append(Kept(source, record, by=by, problem=violation.refusal.problem))
        else:
            for name in TextUndo.fields(table, source) if record else ():
                outcome = self._text.reverse(source, name, reversal.records)
                yield from self._take(source, outcome, reversal, ledger)
            if source.delta is None:
                record = reversal.records[key]
                restored = reversal.records[key] = self._restored(table, source, record, ledger)
                before, _, after = entry_values(Effect(table, source.record, record, restored), source.field)
                yield _reversing(source, before=before, after=after)

    def _violation(self, source: Entry) -> Violation | None:
        """If a text that words would go to is held back, so are all that they could come from."""
        if source.delta is None:
            return self._held_back.get(((source.table, source.record), source.field))
        own = {(each.table, each.record) for each in self._sources} if self._held_back else ()
        held = (
            violation
            for (key, name), violation in self._held_back.items()
            if name in self._tx.tables[key[0]].prose
            and ((*key, name) == (source.table, source.record, source.field) or key not in own)
        )
        return next(held, None)

    def _restored(
        self, table: Table[Any], source: Entry, record: Record | None, ledger: Ledger
    ) -> Record | None:
        if source.field != EXISTENCE:
            assert record is not None
            return replace(record, **{source.field: table.columns[source.field].from_json(source.before)})
        if record is not None:
            return None
        # It may have come back and gone again since, and returns as it last was.
        (removal,) = self._tx.history.entries_between(ledger.latest(source), ledger.latest(source))
        restored: Record = table.from_json(source.record, removal.before)
        return restored

    def _obstacle(
        self, table: Table[Any], source: Entry, record: Record | None, ledger: Ledger
    ) -> int | None:
        if source.field == EXISTENCE:
            return ledger.overwritten_by(source) or (
                ledger.built_on_by(source, self._is_work) if record else None
            )
        return ledger.replaced_by(source) or (
            None if source.delta is not None else ledger.overwritten_by(source)
        )

    def _take(self, source: Entry, outcome: Outcome, reversal: Reversal, ledger: Ledger) -> Iterator[Entry]:
        records = reversal.records
        texts, kept, own, is_whole = outcome
        for each in texts:
            table, record_id, field = each.name
            record = records[table, record_id]
            assert record
            changes: dict[str, Any] = {field: each.text}
            records[table, record_id] = replace(record, **changes)
            entry = _reversing(source, table=table, record=record_id, field=field)
            entry = replace(entry, delta=each.delta, lineage=each.lineage)
            if each.name == own[0] and source.delta is not None:
                entry = replace(entry, standing=ledger.status_once_reversed(source))
            if each.name in own and not is_whole:
                entry = replace(entry, standing="partly")
            yield entry
        for passage in kept:
            record = records[passage.table, passage.record]
            by = self._change(passage.by or 0)
            reversal.kept.append(Kept(source, record, by, problem=passage.problem, passage=passage))

    def _is_work(self, number: int) -> bool:
        """What can never be undone, such as a change of folder, must not keep a record for ever."""
        change = self._tx.history.change(number)
        return self._tx.history.change(number if change.group else change.whole).undo != "never"

    def _change(self, number: int) -> Change | None:
        """`None` for the change that is being made now."""
        return self._tx.history.change(number) if 0 < number < self._tx.journal.number else None


def _reversing(source: Entry, **values: Any) -> Entry:
    standing: UndoStatus = "gone" if source.forward else "stands"
    blank = replace(source, before=None, delta=None, after=None, lineage=None)
    return replace(blank, forward=not source.forward, standing=standing, **values)
