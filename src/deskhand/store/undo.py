"""Selective undo and redo: reverse any changes, and keep whatever was done since.

docs/undo.md has the rules.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from deskhand.store.change import Change, ChangeKind
from deskhand.store.effects import Effect
from deskhand.store.errors import Refusal
from deskhand.store.gate import Transaction
from deskhand.store.journal import Attempt, entry_values
from deskhand.store.journal_schema import EXISTENCE, Entry, Standing
from deskhand.store.ledger import Ledger
from deskhand.store.rules import Violation, violations
from deskhand.store.table import Record, Table
from deskhand.store.versions import Versions
from deskhand.text.merging import Conflict, merge
from deskhand.text.passages import Passage, changed_passages

_Key = tuple[str, str]


@dataclass(frozen=True)
class Step:
    """One entry that was reversed."""

    source: Entry
    effect: Effect[Any]
    standing: Standing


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
    conflict: Conflict | None = None


@dataclass
class Reversal:
    steps: list[Step] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)


def reverse(
    tx: Transaction, kind: ChangeKind, targets: Sequence[Change], sources: Sequence[Entry]
) -> Reversal:
    """Reverse `sources`, the entries of `targets`, as far as can be. The caller commits."""
    planner = _Planner(tx, sorted(sources, key=lambda entry: (entry.change, entry.position), reverse=True))
    while True:
        reversal = planner.apply()
        # Rules are checked on the end state. Holding one record back can break another, so go round again.
        broken = [*violations(tx, tx.effects), *_parts_of_kept(tx, reversal)]
        if not broken:
            break
        planner.hold_back(broken)
    if reversal.steps or reversal.kept:
        rows = [_entry(tx.journal.number, position, step) for position, step in enumerate(reversal.steps)]
        tx.journal.attempt = Attempt(kind, targets, rows)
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
    for step in reversal.steps if kept else ():
        effect, table = step.effect, step.effect.table
        if table.part_of and effect.after is None:
            target = tx.tables[table.links[table.part_of]]
            if whole := kept.get((step.source.edit, target.name, getattr(effect.before, table.part_of))):
                refusal = Refusal("conflict", f"It stays with its {target.noun}.", "Undo that first.")
                yield Violation(effect, [], refusal, whole)


def _entry(change: int, position: int, step: Step) -> Entry:
    before, delta, after = entry_values(step.effect, step.source.field)
    return replace(
        step.source,
        change=change,
        position=position,
        forward=not step.source.forward,
        standing=step.standing,
        before=before,
        delta=delta,
        after=after,
    )


class _Planner:
    def __init__(self, tx: Transaction, sources: Sequence[Entry]) -> None:
        self._tx = tx
        self._sources = sources
        keys = dict.fromkeys((entry.table, entry.record) for entry in sources)
        self._outlines = {key: tx.history.outline(*key) for key in keys}
        self._originals = {key: tx.get(tx.tables[key[0]], key[1]) for key in keys}
        self._held_back: dict[tuple[_Key, str], Violation] = {}
        self._versions = lru_cache(maxsize=None)(lambda *key: Versions(tx.history, *key))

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

    def apply(self) -> Reversal:
        """Work the reversal out afresh from the original records, and write its end state."""
        reversal = Reversal()
        records = dict(self._originals)
        ledgers = {key: Ledger(outline) for key, outline in self._outlines.items()}
        for source in self._sources:
            key = (source.table, source.record)
            if ledgers[key].is_reversed(source):
                continue
            for outcome in self._reverse(source, records[key], ledgers[key]):
                if isinstance(outcome, Kept):
                    reversal.kept.append(outcome)
                    continue
                records[key] = outcome.effect.after
                number, position = self._tx.journal.number, len(reversal.steps)
                ledgers[key].add(replace(source, change=number, position=position, standing=outcome.standing))
                reversal.steps.append(outcome)
        for (table, record_id), record in records.items():
            self._tx.restore(self._tx.tables[table], record_id, record)
        return reversal

    def _reverse(self, source: Entry, record: Record | None, ledger: Ledger) -> Iterator[Step | Kept]:
        table = self._tx.tables[source.table]
        if table.history != "undoable" or self._tx.history.change(source.edit).undo == "never":
            yield Kept(source, record, problem="This kind of change cannot be undone.")
        elif obstacle := self._obstacle(table, source, record, ledger):
            yield Kept(source, record, by=self._change(obstacle))
        elif violation := self._held_back.get(((source.table, source.record), source.field)):
            by = self._change(violation.because_of.revision) if violation.because_of else None
            yield Kept(source, record, by=by, problem=violation.refusal.problem)
        elif source.delta is not None:
            assert record is not None
            yield from self._reverse_prose(table, source, record, ledger)
        else:
            restored = self._restored(table, source, record, ledger)
            yield Step(
                source, Effect(table, source.record, record, restored), "gone" if source.forward else "stands"
            )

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
            return ledger.overwritten_by(source) or (ledger.built_on_by(source) if record else None)
        return ledger.replaced_by(source) or (
            None if source.delta is not None else ledger.overwritten_by(source)
        )

    def _reverse_prose(
        self, table: Table[Any], source: Entry, record: Record, ledger: Ledger
    ) -> Iterator[Step | Kept]:
        versions = self._versions(source.table, source.record, source.field)
        before, after = versions.around(source)
        current = getattr(record, source.field)
        merged = merge(after, current, before)
        conflicts = merged.conflicts
        is_in_parts = "partly" in (source.standing, ledger.standing(source))
        if merged.text == current and not (conflicts or is_in_parts) and ledger.overwritten_by(source):
            # Someone got there first. Those words are theirs, and if they go, this can be tried again.
            conflicts = [Conflict(p.start, p.old, p.new, p.new) for p in changed_passages(after, before)]
        if merged.text != current or not conflicts:
            standing = "partly" if conflicts else ledger.standing_once_reversed(source)
            changes: dict[str, Any] = {source.field: merged.text}
            yield Step(source, Effect(table, source.record, record, replace(record, **changes)), standing)
        if conflicts:
            writers = self._last_writers(versions, source, after, conflicts)
            for conflict in conflicts:
                yield Kept(source, record, by=writers.get(conflict), conflict=conflict)

    def _last_writers(
        self, versions: Versions, source: Entry, base: str, conflicts: Sequence[Conflict]
    ) -> dict[Conflict, Change]:
        """Who last changed each passage, found by stepping back through the writers' turns at the text."""
        later = [
            self._tx.history.change(each.change) for each in versions.entries if each.change > source.change
        ]
        turns = [list(turn) for _, turn in groupby(later, key=lambda change: change.actor)]
        # The target's own later edits may be going back in this same undo, so others are asked first.
        own = self._tx.history.change(source.change).actor
        writers: dict[Conflict, Change] = {}
        for turn in sorted(turns, key=lambda turn: (turn[0].actor == own, -turn[0].number)):
            texts = (versions.at(number) or "" for number in (turn[0].number - 1, turn[-1].number))
            found, left = (changed_passages(base, text) for text in texts)
            for conflict in conflicts:
                if _within(conflict, found) != _within(conflict, left):
                    writers.setdefault(conflict, turn[-1])
            if len(writers) == len(conflicts):
                break
        return writers

    def _change(self, number: int) -> Change | None:
        """`None` for the change that is being made now."""
        return self._tx.history.change(number) if 0 < number < self._tx.journal.number else None


def _within(conflict: Conflict, passages: Sequence[Passage]) -> list[Passage]:
    end = conflict.start + len(conflict.base)
    return [passage for passage in passages if passage.start <= end and passage.end >= conflict.start]
