"""A text that was copied and then discarded has moved, as when a file is split or two are merged."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from deskhand.store.lineage.fingerprints import family_of, fingerprint
from deskhand.store.lineage.late import could_have_taken, saved_of
from deskhand.store.lineage.reading import Key, Lineage
from deskhand.store.table import Record, Table
from deskhand.store.transaction import Transaction
from deskhand.text.lineage.document import Fragment, Name, TrackedText
from deskhand.text.lineage.ids import IdRun, made_in
from deskhand.text.lineage.recognising import ids_by_links, recognise, with_ids
from deskhand.text.lineage.sentences import Layout, key_in

MIN_COPIED = 2 / 3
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
    is_moved = sum(sizes[each] for each in copied if copied[each]) >= MIN_COPIED * sum(sizes.values())
    names = {name for found in copied.values() for name in found} if is_moved else ()
    return Heirs([name for name in dict.fromkeys(records.values()) if name in names], since)


def handed_down(
    tx: Transaction, name: Name, documents: Mapping[Name, TrackedText], heirs: Heirs
) -> dict[Name, TrackedText]:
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
        lates = [each for each in Lineage(tx.history, *heir).since((heirs.since + 1, 0)) if saved_of(each)]
        made = {each.entry.change: each for each in lates}
        given = (
            (at, run)
            for at, run in ids_by_links(gone.ids, same.links)
            if not (late := made.get(made_in(ids.at(at)))) or could_have_taken(tx.history, late, run.first)
        )
        pieces = with_ids([IdRun(0, len(text))], given, only_new=False)
        found[heir] = TrackedText(text, ids.after(pieces))
        olds = sorted(set(olds).difference(same.old))
    return found
