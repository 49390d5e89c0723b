"""A text that was copied and then discarded has moved, as when a file is split or two are merged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from deskhand.store.change import PERSON
from deskhand.store.journal_schema import EXISTENCE, Entry
from deskhand.store.lineage.fingerprints import family_of, fingerprint
from deskhand.store.lineage.reading import Key, Lineage, key_of, lineage_in, runs_in
from deskhand.store.table import Record, Table
from deskhand.store.transaction import Transaction
from deskhand.text.lineage.document import Fragment, Name, TrackedText
from deskhand.text.lineage.ids import IdRun, Ids, is_copy, made_in, origin_of, original_of, originals_of
from deskhand.text.lineage.recognising import ids_by_links, recognise, unclaimed, with_ids
from deskhand.text.lineage.sentences import Layout, key_in

_MIN_COPIED = 2 / 3
"""Below this share of the text, what the others have in common with it may be a template."""


class Heirs(NamedTuple):
    names: list[Name]
    since: int


def heirs_of(tx: Transaction, table: Table[Any], record: Record, field: str, since: int) -> Heirs:
    """The records that have been given this one's sentences after the change `since`."""
    text = getattr(record, field)
    wordings = (key_in(text, each) for each in Layout(text).sentences())
    sizes = {fingerprint(f"{family_of(table, field)} written", key): len(key) for key in wordings}
    writers = tx.journal.fingerprints().since(since + 1, sizes)
    places = sorted({key for found in writers.values() for key in found})
    found = {key: tx.history.place_of(*key) for key in places}
    records: dict[Key, Name] = {
        key: (*at, field) for key, at in found.items() if at and at[0] == table.name and at[1] != record.id
    }
    copied = {each: [records[key] for key in keys if key in records] for each, keys in writers.items()}
    is_moved = sum(sizes[each] for each in copied if copied[each]) >= _MIN_COPIED * sum(sizes.values())
    names = {name for found in copied.values() for name in found} if is_moved else ()
    return Heirs([name for name in dict.fromkeys(records.values()) if name in names], since)


def handed_down(name: Name, documents: Mapping[Name, TrackedText], heirs: Heirs) -> dict[Name, TrackedText]:
    """The heirs with the ids of the text `name` in place of their own, and that text with none."""
    gone = documents[name]
    olds, found = gone.layout.sentences(), {name: TrackedText(*Fragment.filler(gone.text))}
    for heir in heirs.names:
        text, ids = documents[heir].text, documents[heir].ids
        news = [
            each
            for each in documents[heir].layout.sentences()
            if any(made_in(first) > heirs.since for first, _ in ids.runs(each.start, each.end))
        ]
        same = recognise(gone.text, olds, text, news)
        pieces = with_ids([IdRun(0, len(text))], ids_by_links(gone.ids, same.links), only_new=False)
        found[heir] = TrackedText(text, ids.after(pieces))
        olds = sorted(set(olds).difference(same.old))
    return found


def last_copies(tx: Transaction, source: Entry, records: Mapping[tuple[str, str], Record | None]) -> Ids:
    """What an entry copied of the person's words, whose originals have since been discarded or deleted."""
    table = tx.tables[source.table]
    if not source.forward:
        return Ids()
    pieces = (run for field in table.prose for run in runs_in(lineage_in(source, field).get("pieces", [])))
    copies = [each for each in pieces if is_copy(each.first)]
    by_origin = defaultdict(list)
    by_place: defaultdict[tuple[str, str], list[IdRun]] = defaultdict(list)
    for run in copies:
        by_origin[origin_of(run.first)[:2]].append(run)
    for (change, position), runs in by_origin.items():
        if tx.history.change(change).actor == PERSON:
            by_place[tx.history.place_of(change, position) or (table.name, "")] += runs
    discarded: list[IdRun] = []
    deleted: list[IdRun] = []
    for place, runs in by_place.items():
        if origin := tx.tables.get(place[0]):
            record = records[place] if place in records else tx.get(origin, place[1])
            if origin.is_discarded and (record is None or origin.is_discarded(record)):
                discarded += runs
            elif record and (own := [each for each in runs if made_in(each.first) == source.change]):
                for field in origin.prose:
                    deleted += _deleted(tx, source, (*place, field), own)
    # A new record stays whole or not at all, and a bit that its source has lost is too little reason.
    is_enough = source.field != EXISTENCE or len(Ids(deleted)) >= _MIN_COPIED * len(Ids(copies))
    return Ids(discarded + deleted if is_enough else discarded)


def _deleted(tx: Transaction, source: Entry, name: Name, copies: list[IdRun]) -> Iterator[IdRun]:
    """The copies of those sentences that the person has since cut from a text, and pasted nowhere."""
    lineage, originals = Lineage(tx.history, *name), originals_of(Ids(copies))
    then = lineage.as_of(key_of(source))
    places = then.ids.places(originals.runs())
    sentences = sorted({each for at in places for each in then.sentences_in(at.start, at.end)})
    if not (gone := unclaimed(then, sentences, lineage.last_known().ids)):
        return
    for version in lineage.since(key_of(source)):
        if tx.history.change(version.entry.change).actor != PERSON:
            # What an agent cut comes back with that agent's undo.
            before, after = (set(unclaimed(then, gone, each.ids)) for each in (version.before, version.after))
            gone = [each for each in gone if each in before or each not in after]
        for key, other in version.linked("to"):
            is_own = tx.history.change(key[0]).actor == PERSON
            if is_own and (paste := Lineage(tx.history, *other).version(key)):
                gone = unclaimed(then, gone, paste.taken)
    lost = Ids.joined(then.ids.cut(each.start, each.end) for each in gone)
    for first, size in copies:
        for place in lost.places([IdRun(original_of(first), size)]):
            yield IdRun(first + place.first - original_of(first), place.size)
