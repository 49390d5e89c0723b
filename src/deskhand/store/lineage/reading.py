"""Past versions of a prose field, with the ids of their characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE, Entry
from deskhand.store.versions import FieldVersions, passages_of
from deskhand.text.lineage.document import Name, TrackedText
from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.ids import NEW, IdRun, Ids, birth, is_real
from deskhand.text.lineage.regions import Region, regions_of
from deskhand.text.passages import Passage, apply_passages

Key = tuple[int, int]
"""An entry's change and position."""

EMPTY = TrackedText("", Ids())


def key_of(entry: Entry) -> Key:
    return entry.change, entry.position


def link_to(own: Name, key: Key, other: Name) -> list[Any]:
    """As it is stored: with a table and a field only if they are others, so that renaming one breaks few."""
    table, record, field = other
    return [*key, record] if (table, field) == own[::2] else [*key, record, table, field]


def _name(own: Name, record: str, table: str = "", field: str = "") -> Name:
    return table or own[0], record, field or own[2]


def flat(runs: Iterable[tuple[int, int]]) -> list[int]:
    return [number for run in runs for number in run]


def runs_in(numbers: list[int]) -> list[IdRun]:
    return list(map(IdRun, numbers[::2], numbers[1::2]))


def lineage_in(entry: Entry, field: str) -> dict[str, Any]:
    found: dict[str, Any] = (entry.lineage or {}).get(field, {})
    return found


def links_in(entry: Entry, field: str, way: str) -> list[tuple[Key, Name]]:
    own = entry.table, entry.record, field
    return [((change, at), _name(own, *rest)) for change, at, *rest in lineage_in(entry, field).get(way, ())]


class Version(NamedTuple):
    """What one entry did to a text. Where its record does not exist, a text is empty."""

    entry: Entry
    field: str
    before: TrackedText
    after: TrackedText

    @property
    def pieces(self) -> list[IdRun]:
        return _pieces(self.entry, self.field, len(self.after.text))

    @property
    def taken(self) -> Ids:
        """What it has from elsewhere, such as a paste's text."""
        return Ids(run for run in self.pieces if is_real(run.first))

    @property
    def passages(self) -> list[Passage]:
        is_whole = self.entry.field == EXISTENCE
        return [Passage(0, self.before.text, self.after.text)] if is_whole else passages_of(self.entry)

    @property
    def name(self) -> Name:
        return self.entry.table, self.entry.record, self.field

    def linked(self, way: str) -> list[tuple[Key, Name]]:
        """`way` is "from", "to" or "doubted"."""
        return links_in(self.entry, self.field, way)

    def with_link(self, way: str, other: "Version") -> list[list[Any]]:
        """Its links that way and one more, as they are stored."""
        return [link_to(self.name, *each) for each in (*self.linked(way), (key_of(other.entry), other.name))]

    def regions(self) -> Iterator[Region]:
        return regions_of(self.before.layout, self.after.layout, self.passages)

    def edit(self) -> PastEdit:
        return PastEdit.of(self.name, self.entry.change, self.before, self.after, self.passages)


class Lineage(FieldVersions):
    """Every text that one field of one record has had, with its ids."""

    def __init__(self, history: History, table: str, record: str, field: str) -> None:
        super().__init__(history, table, record, field)
        self._last: tuple[int, TrackedText] = (-1, EMPTY)

    def as_of(self, key: Key) -> TrackedText:
        """The text once that entry, of whichever record, had been made."""
        return self._document(bisect_right(self._places, key) - 1)

    def last_known(self) -> TrackedText:
        """The text now or, if the record is gone, when it went."""
        is_gone = self.entries[-1].field == EXISTENCE and not self.entries[-1].after
        return self._document(len(self.entries) - 1 - is_gone)

    def when_removed(self, text: str, before: Key | None = None) -> TrackedText | None:
        """The ids that a record comes back with: those it had when it last went with this text."""
        for index in range(bisect_left(self._places, before) if before else len(self.entries))[::-1]:
            is_removal = self.entries[index].field == EXISTENCE and not self.entries[index].after
            if is_removal and (found := self._document(index - 1)).text == text:
                return found
        return None

    def version(self, key: Key) -> Version | None:
        """`None` if the entry has been erased."""
        found = next(self.since(key), None)
        return found if found and key_of(found.entry) == key else None

    def since(self, key: Key = (0, 0), *, trusting: bool = True) -> Iterator[Version]:
        """Unless it is `trusting`, it works each checkpoint's ids out again."""
        first = bisect_left(self._places, key)
        before = self._document(first - 1)
        for index in range(first, len(self.entries)):
            after = self._step(index, before, trusting=trusting)
            yield Version(self._entry(index), self._field, before, after)
            before = after

    def _document(self, index: int) -> TrackedText:
        if index < 0:
            return EMPTY
        start, document = self._last
        checkpoint = next(at for at in range(index, -1, -1) if self._is_checkpoint(at))
        if not checkpoint <= start <= index:
            start, document = checkpoint - 1, EMPTY
        for step in range(start + 1, index + 1):
            document = self._step(step, document)
        return document

    def _step(self, index: int, before: TrackedText, *, trusting: bool = True) -> TrackedText:
        after = _after(self._entry(index), self._field, before, trusting=trusting)
        self._last = index, after
        return after


def versions_from(before: TrackedText, entries: Iterable[Entry], field: str) -> Iterator[Version]:
    """What a record's entries make of a text that is at hand."""
    for entry in (each for each in entries if each.field in (EXISTENCE, field)):
        yield Version(entry, field, before, before := _after(entry, field, before))


def _after(entry: Entry, field: str, before: TrackedText, *, trusting: bool = True) -> TrackedText:
    ids = lineage_in(entry, field).get("ids")
    if entry.field == EXISTENCE:
        text = (entry.after or {}).get(field) or ""
    else:
        text = apply_passages(before.text, passages_of(entry)) if entry.after is None else entry.after
    if ids is not None and trusting:
        return TrackedText(text, Ids(runs_in(ids)))
    return TrackedText(text, before.ids.after(_pieces(entry, field, len(text)), birth(*key_of(entry))))


def _pieces(entry: Entry, field: str, length: int) -> list[IdRun]:
    return runs_in(lineage_in(entry, field).get("pieces", [NEW, length]))
