"""A text that was copied and then discarded has moved, as when a file is split or two are merged."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from deskhand.store.gate import Transaction
from deskhand.store.lineage.fingerprints import fingerprint
from deskhand.store.table import Record, Table
from deskhand.text.lineage.document import Document, Fragment
from deskhand.text.lineage.ids import Run, made_in
from deskhand.text.lineage.recognising import ids_by_links, recognise, with_ids
from deskhand.text.lineage.sentences import Layout, key_in

_MIN_COPIED = 2 / 3
"""Below this share of the text, what the others have in common with it may be a template."""


class Heirs(NamedTuple):
    records: list[str]
    since: int


def heirs_of(tx: Transaction, table: Table[Any], record: Record, field: str, since: int) -> Heirs:
    """The records that have been given this one's sentences after the change `since`."""
    text = getattr(record, field)
    keys = (key_in(text, each) for each in Layout(text).sentences())
    sizes = {fingerprint(f"{table.name} {field} written", key): len(key) for key in keys}
    writers = tx.journal.fingerprints().since(since + 1, sizes)
    records = {
        (entry.change, entry.position): entry.record
        for number in sorted({key[0] for found in writers.values() for key in found})
        for entry in tx.history.entries_of(number)
        if entry.record != record.id
    }
    copied = {each: [records[key] for key in found if key in records] for each, found in writers.items()}
    is_moved = sum(sizes[each] for each in copied if copied[each]) >= _MIN_COPIED * sum(sizes.values())
    names = {name for found in copied.values() for name in found} if is_moved else ()
    return Heirs([name for name in dict.fromkeys(records.values()) if name in names], since)


def handed_down(name: str, documents: Mapping[str, Document], heirs: Heirs) -> dict[str, Document]:
    """The heirs with the ids of the text `name` in place of their own, and that text with none."""
    gone = documents[name]
    olds, found = gone.layout.sentences(), {name: Document(*Fragment.filler(gone.text))}
    for heir in heirs.records:
        text, ids = documents[heir].text, documents[heir].ids
        news = [
            each
            for each in documents[heir].layout.sentences()
            if any(made_in(first) > heirs.since for first, _ in ids.runs(each.start, each.end))
        ]
        same = recognise(gone.text, olds, text, news)
        pieces = with_ids([Run(0, len(text))], ids_by_links(gone.ids, same.links), only_new=False)
        found[heir] = Document(text, ids.after(pieces))
        olds = sorted(set(olds).difference(same.old))
    return found
