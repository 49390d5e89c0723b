"""An agent's copy of the person's words outlives its undo, if the person has since deleted the original."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from deskhand.store.change import PERSON
from deskhand.store.journal_schema import EXISTENCE, Entry
from deskhand.store.lineage.fingerprints import family_of, fingerprint
from deskhand.store.lineage.late import was_saved_before
from deskhand.store.lineage.reading import Lineage, key_of, runs_in
from deskhand.store.table import Record
from deskhand.store.transaction import Transaction
from deskhand.store.undo.discarded import MIN_COPIED
from deskhand.store.undo.doubts import doubters
from deskhand.text.lineage import sentences
from deskhand.text.lineage.document import Fragment, Name, TrackedText
from deskhand.text.lineage.edit import PastEdit
from deskhand.text.lineage.ids import IdRun, Ids, is_copy, made_in, origin_of, original_of, originals_of
from deskhand.text.lineage.parts import new_of
from deskhand.text.lineage.recognising import MIN_TELLING_BYTES, unclaimed
from deskhand.text.lineage.sentences import Layout, Sentence

_COMMONPLACE = 20
"""A short sentence that has been written and cut so many times is nobody's in particular."""

_Place = tuple[str, str]
_Records = Mapping[_Place, Record | None]


def last_copies(tx: Transaction, source: Entry, written: Iterable[Fragment], records: _Records) -> Ids:
    """What an entry copied of the person's words, whose originals have since been discarded or deleted.

    `written` are the sentences that it added or changed.
    """
    table = tx.tables[source.table]
    if not source.forward:
        return Ids()
    copies = _copies_in(source)
    by_origin = defaultdict(list)
    by_place: defaultdict[_Place, list[IdRun]] = defaultdict(list)
    for run in copies:
        by_origin[origin_of(run.first)[:2]].append(run)
    for (change, position), runs in by_origin.items():
        if _is_persons(tx, change):
            by_place[tx.history.place_of(change, position) or (table.name, "")] += runs
    discarded: list[IdRun] = []
    deleted: list[IdRun] = []
    for key, found, places in _short_sentences(tx, source, written):
        # It may be equal by chance, so it stays only if the person has none like it left.
        lost = [each for at in places for each in _are_lost(tx, source, key, at, records)]
        if lost and all(lost):
            deleted += (IdRun(*run) for each in found for run in each.ids.runs())
    copies += deleted
    for place, runs in by_place.items():
        if origin := tx.tables.get(place[0]):
            record = records[place] if place in records else tx.get(origin, place[1])
            if origin.is_discarded and (record is None or origin.is_discarded(record)):
                discarded += runs
            elif record and (own := [each for each in runs if made_in(each.first) == source.change]):
                for field in origin.prose:
                    deleted += _deleted(tx, source, (*place, field), own, getattr(record, field))
    # A new record stays whole or not at all, and a bit that its source has lost is too little reason.
    is_enough = source.field != EXISTENCE or len(Ids(deleted)) >= MIN_COPIED * len(Ids(copies))
    return Ids(discarded + deleted if is_enough else discarded)


def may_have_copied(tx: Transaction, sources: Sequence[Entry]) -> bool:
    """If so, what has become of the originals bears on their undo."""
    lineage = lru_cache(maxsize=16)(partial(Lineage, tx.history))

    def written(source: Entry) -> Iterator[Fragment]:
        if source.delta is None:
            yield from written_in_new(tx, source) if source.field == EXISTENCE else ()
        elif version := lineage(source.table, source.record, source.field).version(key_of(source)):
            yield from written_in(version.edit())

    return any(_copies_in(each) or any(doubters(tx, each)) for each in sources) or any(
        any(_short_sentences(tx, each, written(each))) for each in sorted(sources, key=key_of)
    )


def written_in(edit: PastEdit) -> Iterator[Fragment]:
    return (new_of(part).fragment for part in edit.parts if part.is_reworded or not part.old)


def written_in_new(tx: Transaction, creation: Entry) -> Iterator[Fragment]:
    for field in tx.tables[creation.table].prose:
        text = (creation.after or {}).get(field) or ""
        yield from (Fragment.filler(text[each.start : each.end]) for each in Layout(text).sentences())


def _copies_in(source: Entry) -> list[IdRun]:
    pieces = (run for each in (source.lineage or {}).values() for run in runs_in(each.get("pieces", [])))
    return [each for each in pieces if is_copy(each.first)]


def _short_sentences(
    tx: Transaction, source: Entry, written: Iterable[Fragment]
) -> Iterator[tuple[str, list[Fragment], set[_Place]]]:
    """An agent's that are too short for ids to name an original, and where the person has had their like."""
    if not source.forward or _is_persons(tx, source.change):
        return
    short = defaultdict(list)
    for each in written:
        if _is_short(key := sentences.key_of(each.text)) and not is_copy(each.ids.at(0)):
            short[key].append(each)
    table = tx.tables[source.table]
    for key, found in short.items():
        families = {family_of(table, field) for field in table.prose}
        wanted = [fingerprint(f"{each} {kind}", key) for each in families for kind in ("written", "cut")]
        entries = {each for keys in tx.journal.fingerprints().since(0, wanted).values() for each in keys}
        own = (each for each in entries if len(entries) <= _COMMONPLACE and _is_persons(tx, each[0]))
        if places := {place for each in own if (place := tx.history.place_of(*each))}:
            yield key, found, places


def _is_short(key: str) -> bool:
    is_markup = key.startswith(("```", "~~~")) or not any(map(str.isalnum, key))
    return len(key.encode()) < MIN_TELLING_BYTES and not is_markup


def _are_lost(tx: Transaction, source: Entry, key: str, place: _Place, records: _Records) -> Iterator[bool]:
    """For each of a record's texts in which the person had this sentence at the entry, or has it now."""

    def persons(text: TrackedText) -> list[Sentence]:
        equal = (each for each in text.layout.sentences() if sentences.key_in(text.text, each) == key)
        return [each for each in equal if _is_persons(tx, origin_of(text.ids.at(each.start))[0])]

    table = tx.tables.get(place[0])
    if not table or not (record := records[place] if place in records else tx.get(table, place[1])):
        return
    is_discarded = table.is_discarded or (lambda record: False)
    if record.revision < source.change and is_discarded(replace(record, **dict.fromkeys(table.unjournaled))):
        return  # The journal shows that it was discarded first.
    for field in table.prose:
        lineage = Lineage(tx.history, *place, field)
        then, _ = _as_copied(tx, lineage, source)
        if not is_discarded(record) and persons(lineage.last_known()):
            yield False
        elif originals := persons(then):
            now = getattr(record, field)
            yield is_discarded(record) or bool(_cut_by_hand(tx, source, lineage, originals, now))


def _as_copied(tx: Transaction, lineage: Lineage, source: Entry) -> tuple[TrackedText, bool]:
    """A text as it was when an entry was made, and whether the journal heard of that only later."""
    following = next(lineage.since((source.change, source.position + 1)), None)
    if following and was_saved_before(tx.history, following, source.change):
        return following.after, True
    return lineage.as_of(key_of(source)), False


def _deleted(tx: Transaction, source: Entry, name: Name, copies: list[IdRun], now: str) -> Iterator[IdRun]:
    """The copies of those sentences that the person has since cut from a text."""
    lineage, originals = Lineage(tx.history, *name), originals_of(Ids(copies))
    then, _ = _as_copied(tx, lineage, source)
    places = then.ids.places(originals.runs())
    copied = sorted({each for at in places for each in then.sentences_in(at.start, at.end)})
    lost = Ids.joined(then.ids.cut(*each[:2]) for each in _cut_by_hand(tx, source, lineage, copied, now))
    for first, size in copies:
        for place in lost.places([IdRun(original_of(first), size)]):
            yield IdRun(first + place.first - original_of(first), place.size)


def _cut_by_hand(
    tx: Transaction, source: Entry, lineage: Lineage, some: list[Sentence], now: str
) -> list[Sentence]:
    """Of some sentences of a text at the entry, those that the person has since cut, and pasted nowhere.

    `now` is the text as the undo has left it so far.
    """
    then, is_late = _as_copied(tx, lineage, source)
    gone = unclaimed(then, some, lineage.last_known().ids)
    for version in lineage.since(key_of(source)) if gone else ():
        if not _is_persons(tx, version.entry.change):
            # What an agent cut comes back with that agent's undo.
            before, after = (set(unclaimed(then, gone, each.ids)) for each in (version.before, version.after))
            cut = after - before
            if is_late:  # Its cut and its copy are not known as one move, so that undo may be another.
                cut = {each for each in cut if sentences.key_in(then.text, each) in sentences.key_of(now)}
            gone = [each for each in gone if each not in cut]
        for key, other in version.linked("to"):
            if _is_persons(tx, key[0]) and (paste := Lineage(tx.history, *other).version(key)):
                gone = unclaimed(then, gone, paste.taken)
    return gone


def _is_persons(tx: Transaction, change: int) -> bool:
    return tx.history.change(change).actor == PERSON
