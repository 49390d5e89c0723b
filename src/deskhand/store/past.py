"""What tools may ask about the past. The answers show nothing of how the journal is laid out."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from deskhand.store.change import Change, ChangeFilter
from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE
from deskhand.store.ledger import Ledger
from deskhand.store.table import R, Table
from deskhand.store.versions import FieldVersions
from deskhand.text.passages import Passage, changed_passages

if TYPE_CHECKING:
    from deskhand.store.lineage.reading import Lineage, Version
    from deskhand.text.lineage.document import TrackedText
    from deskhand.text.lineage.ids import Ids


class TextEdit(NamedTuple):
    change: Change
    original: int
    """The number of the change that this one makes, takes back or makes again."""
    before: str
    after: str
    passages: list[Passage]
    ids: Ids
    """Those of `after`."""
    position: int
    """Tells apart the edits of one change."""


class Past:
    """One owner's committed changes. They are numbered from 1, and a record's `revision` is such a number."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._versions = lru_cache(maxsize=1)(partial(FieldVersions, history))
        self._lineage = lru_cache(maxsize=1)(self._new_lineage)

    def change(self, number: int) -> Change:
        return self._history.change(number)

    def parts_of(self, number: int) -> list[Change]:
        """What `Session.continuing` has added to a change, newest first."""
        return self._history.parts_of(number, number)

    def last_number(self, until: datetime | None = None) -> int:
        """The number of the newest change, or of the newest made by a time; 0 if there is none."""
        return self._history.last_number(until)

    def times_rewritten(self) -> int:
        """It grows when any process erases or rebuilds. What was read of the past may then be wrong."""
        return self._history.times_rewritten()

    def numbers(self, table: Table[Any], record_id: str, field: str | None = None) -> list[int]:
        """The changes to a record, or to one field of it, oldest first. Adding and removing it count."""
        entries = self._history.outline(table.name, record_id)
        wanted = (each for each in entries if field is None or each.field in (field, EXISTENCE))
        return list(dict.fromkeys(each.change for each in wanted))

    def changes(self, table: Table[Any], record_id: str, field: str | None = None) -> list[Change]:
        """Those that `numbers` names."""
        found = {each.number: each for each in self._history.matching(ChangeFilter(record=record_id))}
        return [found[number] for number in self.numbers(table, record_id, field)]

    def changed_ids(
        self,
        table: Table[Any],
        *,
        not_by: str | None = None,
        since: datetime | None = None,
        not_tool: str | None = None,
        field: str | None = None,
    ) -> set[str]:
        """The records changed: by anyone but one actor, since a time, by any tool but one, or in a field."""
        return self._history.records_changed(
            table.name, not_by=not_by, since=since, not_tool=not_tool, field=field
        )

    def latest_ids(self, table: Table[Any]) -> list[str]:
        """The records that were changed of late, newest first. It reads only the end of the history."""
        return self._history.latest_records(table.name)

    def undone(self, table: Table[Any], record_id: str) -> set[int]:
        """The edits of a record that have been taken back, in whole or in part, and not made again."""
        latest = {(each.edit, each.field): each for each in self._history.outline(table.name, record_id)}
        return {each.edit for each in latest.values() if each.standing != "stands"}

    def edits_in(self, number: int) -> set[int]:
        """The edits that a change made, took back or made again."""
        return {entry.edit for entry in self._history.entries_of(number)}

    def value_at(self, table: Table[Any], record_id: str, field: str, number: int) -> Any:
        """A field that is not prose, once that change had been made; `None` before the record was added."""
        entries = self._history.outline(table.name, record_id)
        earlier = [each for each in entries if each.change <= number and each.field in (field, EXISTENCE)]
        if not earlier:
            return None
        after = self._history.entries_between(earlier[-1], earlier[-1])[0].after
        if earlier[-1].field == field:
            return table.columns[field].from_json(after)
        return after and getattr(table.from_json(record_id, after), field)

    def removed(self, table: Table[R]) -> list[R]:
        """The records that were deleted, or whose adding was undone, each as it last was."""
        return [table.from_json(*each) for each in self._history.removed(table.name).items()]

    def as_added(self, table: Table[R], record_id: str) -> R:
        """A record as it first was, whatever has become of it."""
        first = self._history.outline(table.name, record_id)[0]
        return table.from_json(record_id, self._history.entries_between(first, first)[0].after)

    def is_as_added(self, table: Table[Any], record_id: str, number: int) -> bool:
        """Whether that change added the record and no later edit of it stands."""
        entries = self._history.outline(table.name, record_id)
        return bool(entries) and entries[0].change == number and not Ledger(entries).built_on_by(entries[0])

    def values_set(self, table: Table[Any], field: str, number: int) -> dict[str, Any]:
        """What one change set a field to, by record id. For prose, use `text_at`."""
        if table.name not in self.change(number).tables.split():
            return {}
        return {
            entry.record: table.columns[field].from_json(entry.after)
            for entry in self._history.entries_of(number)
            if (entry.table, entry.field) == (table.name, field)
        }

    def values_replaced(self, table: Table[Any], field: str, number: int) -> dict[str, Any]:
        """Like `values_set`, but what the field held until then."""
        return {
            entry.record: table.columns[field].from_json(entry.before)
            for entry in reversed(self._history.entries_of(number))
            if (entry.table, entry.field) == (table.name, field)
        }

    def text_at(self, table: Table[Any], record_id: str, field: str, number: int) -> str | None:
        """A prose field once that change had been made; `None` if there was none that the caller may see."""
        if number < self._history.hidden_until(table.name, record_id):
            return None
        return self._versions(table.name, record_id, field).at(number)

    def document_at(self, table: Table[Any], record_id: str, field: str, number: int) -> TrackedText:
        """Like `text_at`, with each character's id. It is empty if the record did not exist."""
        return self._lineage(table.name, record_id, field).as_of((number + 1, -1))

    def exchanged_with(self, table: Table[Any], record_id: str, field: str) -> set[str]:
        """The table's other records to or from which this one's prose has ever been moved."""
        found = (each.get(field, {}) for each in self._history.lineages(table.name, record_id))
        links = (link for each in found for way in ("from", "to") for link in each.get(way, ()))
        return {record for _, _, record, *other_table in links if not other_table} - {record_id}

    def retraced_since(self, number: int) -> set[str]:
        """The records whose ids as of a change may be others now: a later change showed their source."""
        found = (each for by_field in self._history.lineages_after(number) for each in by_field.values())
        links = (link for each in found for way in ("to", "lent") for link in each.get(way, ()))
        return {record for change, _, record, *_ in links if change <= number}

    def borrowed_from(self, table: Table[Any], record_id: str, field: str) -> set[int]:
        """The changes, other than its own, that first wrote something which this prose has had."""
        from deskhand.text.lineage.ids import is_real, origin_of

        found = (each.get(field, {}) for each in self._history.lineages(table.name, record_id))
        firsts = {first for each in found for part in ("pieces", "ids") for first in each.get(part, ())[::2]}
        origins = {origin_of(first)[0] for first in filter(is_real, firsts)}
        return origins.difference(self.numbers(table, record_id, field))

    def hidden_until(self, table: Table[Any], record_id: str) -> int:
        """The caller may not see a record's versions before this number."""
        return self._history.hidden_until(table.name, record_id)

    def text_edits(self, table: Table[Any], record_id: str, field: str, after: int = 0) -> Iterator[TextEdit]:
        """The changes to a prose field after one, oldest first. A removed record comes back as it was."""
        self._history.matching(ChangeFilter(record=record_id))  # So that all are at hand.
        before = self.document_at(table, record_id, field, after).text if after else ""
        yield from self._edits(before, self._new_lineage(table.name, record_id, field).since((after + 1, -1)))

    def text_edits_after(
        self, table: Table[Any], record_id: str, field: str, last: TextEdit
    ) -> Iterator[TextEdit] | None:
        """Those that follow one, with no earlier one read. `None` if that one is no longer in the history."""
        from deskhand.store.lineage.reading import key_of, versions_from
        from deskhand.text.lineage.document import TrackedText

        key = last.change.number, last.position
        found = [
            each for each in self._history.entries_from(table.name, record_id, key[0]) if key_of(each) >= key
        ]
        # In a store that was put back from a backup, a number may have been given again.
        if not found or key_of(found[0]) != key or self.change(key[0]) != last.change:
            return None
        return self._edits(last.after, versions_from(TrackedText(last.after, last.ids), found[1:], field))

    def _edits(self, before: str, versions: Iterator[Version]) -> Iterator[TextEdit]:
        for version in versions:
            entry, text, ids = version.entry, version.after.text, version.after.ids
            if text != before and (entry.field != EXISTENCE or entry.after is not None):
                passages = changed_passages(before, text) if entry.delta is None else version.passages
                change = self.change(entry.change)
                yield TextEdit(change, entry.edit, before, text, passages, ids, entry.position)
                before = text

    def _new_lineage(self, *key: str) -> Lineage:
        from deskhand.store.lineage.reading import Lineage

        return Lineage(self._history, *key)
