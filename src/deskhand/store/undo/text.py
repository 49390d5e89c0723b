"""Reversing changes to prose, in whichever records their words now are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from deskhand.store.journal_schema import EXISTENCE, Entry
from deskhand.store.lineage.fingerprints import family_of
from deskhand.store.lineage.reading import flat, lineage_in
from deskhand.store.table import Record, Table
from deskhand.store.transaction import Transaction
from deskhand.store.undo.discarded import MIN_COPIED, handed_down
from deskhand.store.undo.doubts import in_doubt
from deskhand.store.undo.last_copies import last_copies, written_in, written_in_new
from deskhand.store.undo.text_history import TextHistory
from deskhand.text.lineage.document import Name, TrackedText
from deskhand.text.lineage.ids import Ids
from deskhand.text.lineage.parts import Part
from deskhand.text.lineage.text_set import TextSet
from deskhand.text.lineage.undo import KeptText, UndoOptions, Why, reverse
from deskhand.text.passages import Passage, refined
from deskhand.text.short_forms import digest

_MAX_PASSES = 4
_LAST_COPY = "It holds a copy of text written by hand, whose original has since been discarded."
_IN_DOUBT = "It may have been written by hand first, in a file that was read only later."

RecordKey = tuple[str, str]


@dataclass(frozen=True)
class KeptPassage:
    why: Why
    table: str
    record: str
    field: str
    text: str
    """As it is now or, if it is in no text, as it last was."""
    old: str
    """What reversing would have made of it."""
    id: str
    """Names it, for as long as it reads the same."""
    by: int | None
    ids: Ids
    problem: str | None = None
    """Why it stays, if that is not for what was done to it."""


class Rewritten(NamedTuple):
    """One text, as a step leaves it."""

    name: Name
    text: str
    delta: list[Passage]
    lineage: dict[str, Any]


class Outcome(NamedTuple):
    texts: list[Rewritten]
    kept: list[KeptPassage]
    own: list[Name]
    """The texts that the edit was made in."""
    is_whole: bool


class TextUndo:
    """It is run in passes, since a sentence that is kept for one edit stays whole for all."""

    def __init__(self, tx: Transaction, sources: Sequence[Entry], anyway: Collection[str]) -> None:
        self._tx, self._history = tx, tx.history
        families: defaultdict[str, list[tuple[Entry, Name]]] = defaultdict(list)
        for source in sources:
            table = tx.tables[source.table]
            for field in {*self.fields(table, source), *self.edited_fields(tx, source)}:
                families[family_of(table, field)].append((source, (source.table, source.record, field)))
        self._texts = {
            name or family: texts
            for family, found in families.items()
            for name, texts in TextHistory(tx, found).divided().items()
        }
        self.records = [_record_of(name) for each in self._texts.values() for name in each.documents]
        self._anyway = anyway
        self.unknown = set(anyway)
        """The ids that name no kept passage."""
        self._forced: set[Part] = set()
        self._to_force: set[Part] = set()
        # Most of those that will be kept are known ahead, which saves a pass.
        self._frozen = Ids.joined(each.reworked() for each in self._texts.values() if len(sources) > 1)
        self._passes = 0
        self.begin()

    @staticmethod
    def fields(table: Table[Any], source: Entry) -> Collection[str]:
        """The prose that reversing an entry changes. What was moved into a new record leaves it first."""
        if source.field != EXISTENCE:
            return [source.field] if source.delta is not None else []
        return [field for field in table.prose if source.after and "from" in lineage_in(source, field)]

    @staticmethod
    def edited_fields(tx: Transaction, source: Entry) -> Collection[str]:
        """Of a record that an entry added, the prose that words may have left since."""
        fields = [
            each
            for each in tx.tables[source.table].prose
            if source.field == EXISTENCE and (source.after or {}).get(each)
        ]
        later = (
            tx.history.outline(source.table, source.record) if fields and source.edit == source.change else ()
        )
        return [
            field
            for field in fields
            if any(each.field == field and each.change > source.change for each in later)
        ]

    def begin(self) -> None:
        self._documents = {each: dict(each.documents) for each in self._texts.values()}
        self._reworded: list[Ids] = []
        self._is_torn = False
        self._swapped = Ids()
        """The words that went with one half of a move, and that its other half must leave alone."""
        self._moved_back: defaultdict[int, list[Ids]] = defaultdict(list)
        """For the change that is that other half, what has gone back already."""
        self._handed_down: set[Name] = set()
        self._gone_back: list[Part] = []
        """The rewordings that were reversed, newest first."""
        self._stayed: list[Part] = []
        """Those that were kept."""

    def needs_another_pass(self) -> bool:
        self._passes += 1
        if self._is_torn and self._passes < _MAX_PASSES:
            return True
        if self._to_force <= self._forced:
            return False
        self._forced, self._frozen, self._passes = set(self._to_force), Ids(), 0
        return True

    def reverse(self, source: Entry, field: str, records: Mapping[RecordKey, Record | None]) -> Outcome:
        texts = self._history_of((source.table, source.record, field))
        documents, present = self._documents[texts], self._present(texts, records)
        edit, done = texts.edit(source), texts.done(source)
        last = last_copies(self._tx, source, written_in(edit), records)
        doubted = in_doubt(self._tx, source, records, present)
        frozen = Ids.joined([self._frozen, last, doubted]) if last or doubted else self._frozen
        done = Ids.joined([done, self._swapped, *self._moved_back[source.change]]) if edit.partners else done
        options = UndoOptions(
            done,
            frozen,
            self._forced,
            partial(texts.was_moved, source),
            lambda ids, change: texts.follow(_with_parts(ids, self._stayed[::-1]), change),
            texts.returned,
            texts.has,
        )
        changed, kept, reworded = reverse(edit, present, options)
        stayed = {part for each in kept if each.why == "reworked" for part in each.parts}
        for part in (each for each in edit.parts if each.is_reworded):
            (self._stayed if part in stayed else self._gone_back).append(part)
        if edit.partners:
            now = Ids.joined(each.ids for each in changed.values())
            self._swapped = Ids.joined(
                [self._swapped, *(each.base.ids.without(now) for each in changed.values())]
            )
            held = {part for each in kept for part in (*each.parts, *each.departed)}
            moved = [
                part.ids for part in edit.parts if part.old and part.new and not (part.stays or part in held)
            ]
            for partner in edit.partners:
                self._moved_back[partner.regions[0].change] += moved
        documents.update({name: each.settled() for name, each in changed.items()})
        self._freeze(kept)
        self._reworded.append(reworded)
        shown = [each for each in kept if each.why != "removed" or not changed]
        own = [
            (source.table, source.record, field),
            *(name for _, name in texts.siblings(source) if name in present),
        ]
        if source.delta is not None and (changed or not kept):
            # Its own records say how much of the edit stands, though all the words have left them.
            changed = {name: present[name].settled() for name in own} | changed
        problems = (last, _LAST_COPY), (doubted, _IN_DOUBT)
        passages = [
            replace(
                self._passage(texts, source, field, each),
                problem=next((problem for ids, problem in problems if ids.overlaps(each.now.ids)), None),
            )
            for each in shown
        ]
        return Outcome(_rewritten(changed), passages, own, not kept)

    def keep_moved_out(
        self, source: Entry, field: str, records: Mapping[RecordKey, Record | None]
    ) -> Outcome:
        """A new record stays, and so do its words that are in others now, unless they are to go anyway."""
        texts = self._history_of(own := (source.table, source.record, field))
        others = self._present(texts, records)
        others.pop(own, None)
        edit = texts.edit(source)
        older = Ids.joined(part.ids for part in edit.parts if part.old)
        everything = Ids.joined(each.ids for each in others.values())
        changed, kept, _ = reverse(edit, others, UndoOptions(older, everything, self._forced))
        self._documents[texts].update({name: each.settled() for name, each in changed.items()})
        passages = [
            self._passage(texts, source, field, each._replace(why="taken")) for each in kept if each.name
        ]
        return Outcome(_rewritten(changed), passages, [own], False)

    def as_left(self, passage: KeptPassage) -> KeptPassage:
        """A passage that does not move back has had the earlier edits in it reversed all the same."""
        if passage.why != "moved":
            return passage
        texts = TextSet(self._documents[self._history_of((passage.table, passage.record, passage.field))])
        home = texts.home(_with_parts(passage.ids, self._gone_back))
        return replace(passage, text=texts.fragment(home).text) if home else passage

    def reason_to_keep(self, creation: Entry, records: Mapping[RecordKey, Record | None]) -> str | None:
        """A new record, for the words in it."""
        if last_copies(self._tx, creation, written_in_new(self._tx, creation), records):
            return _LAST_COPY
        if doubted := in_doubt(self._tx, creation, records, {}):
            size = sum(len(each.text) for each in written_in_new(self._tx, creation))
            return _IN_DOUBT if size and len(doubted) >= MIN_COPIED * size else None
        return None

    def _history_of(self, name: Name) -> TextHistory:
        return self._texts.get(name) or self._texts[family_of(self._tx.tables[name[0]], name[2])]

    def _present(
        self, texts: TextHistory, records: Mapping[RecordKey, Record | None]
    ) -> dict[Name, TrackedText]:
        """Only the texts of those `records` that exist take part."""
        documents, present = self._documents[texts], {}
        for name, document in documents.items():
            if record := records.get(_record_of(name)):
                text = getattr(record, name[2])
                present[name] = document if document.text == text else texts.come_back(name, text)
        for heirs in self._hand_down(texts, present, records):
            documents.update(heirs)
            present.update(heirs)
        return present

    def _hand_down(
        self,
        texts: TextHistory,
        present: Mapping[Name, TrackedText],
        records: Mapping[RecordKey, Record | None],
    ) -> Iterator[dict[Name, TrackedText]]:
        """An earlier step may have restored the discarded record, or removed its heirs."""
        for name, heirs in texts.heirs.items():
            is_discarded = self._tx.tables[name[0]].is_discarded
            assert is_discarded
            if name in present and name not in self._handed_down and is_discarded(records[_record_of(name)]):
                live = [each for each in heirs.names if each in present]
                if live := [each for each in live if not is_discarded(records[_record_of(each)])]:
                    self._handed_down.add(name)
                    yield handed_down(self._tx, name, present, heirs._replace(names=live))

    def _freeze(self, kept: Sequence[KeptText]) -> None:
        new = Ids.joined(each.now.ids for each in kept if each.why == "reworked").without(self._frozen)
        if new:
            self._frozen = Ids.joined([self._frozen, new])
            self._is_torn = self._is_torn or any(map(new.overlaps, self._reworded))

    def _passage(self, texts: TextHistory, source: Entry, field: str, kept: KeptText) -> KeptPassage:
        last = (part.new or part.old for part in kept.parts)
        text = kept.now.text or " ".join(each.fragment.text for each in last if each)
        identity = (kept.now.ids or kept.parts[0].ids).at(0)
        passage_id = digest([kept.name, identity, text])[:10]
        if passage_id in self._anyway:
            self.unknown.discard(passage_id)
            self._to_force.update(kept.parts)
        # The edit's own author may have later edits there too, which are kept for the same reason.
        own = self._history.change(source.change).actor
        suspects = [*texts.touching(kept.evidence, source), *texts.touching(kept.now.ids, source)]
        others = (
            each
            for each in suspects or texts.entries_since(source)
            if self._history.change(each.change).actor != own
        )
        by = next(others, suspects[0] if suspects else None)
        table, record, field = kept.name or (source.table, source.record, field)
        return KeptPassage(
            kept.why,
            table,
            record,
            field,
            text,
            kept.old,
            passage_id,
            by.change if by else None,
            kept.now.ids,
        )


def _with_parts(ids: Ids, parts: Iterable[Part]) -> Ids:
    """With all that some of these sentences have been, since a rewriting may keep no word."""
    for part in parts:
        if ids.overlaps(part.ids):
            ids = Ids.joined([ids, part.ids.without(ids)])
    return ids


def _rewritten(changed: Mapping[Name, TrackedText]) -> list[Rewritten]:
    return [
        Rewritten(name, each.text, refined(each.passages()), {"pieces": flat(each.trail.runs())})
        for name, each in changed.items()
    ]


def _record_of(name: Name) -> RecordKey:
    return name[0], name[1]
