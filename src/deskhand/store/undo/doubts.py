"""Words of an agent's that the person may have had first, in a file that was read only later."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from deskhand.store.journal_schema import Entry
from deskhand.store.lineage.reading import Key, Lineage, Version, key_of, links_in
from deskhand.store.table import Record
from deskhand.store.transaction import Transaction
from deskhand.text.lineage.document import Name, TrackedText
from deskhand.text.lineage.ids import Ids, made_in, origin_of, originals_of
from deskhand.text.lineage.recognising import unclaimed


def doubters(tx: Transaction, source: Entry) -> Iterator[tuple[Key, Key, Name]]:
    """For an edit or its redo: the entry that wrote some words, and a late one that has them too."""
    if source.forward:
        yield from _doubters_of(source) if source.edit == source.change else tx.once(_by_edit)(source.edit)


def _by_edit(tx: Transaction) -> Callable[[int], list[tuple[Key, Key, Name]]]:
    """A redo may have thousands of entries about one edit."""
    return cache(lambda edit: [each for own in tx.history.entries_of(edit) for each in _doubters_of(own)])


def _doubters_of(own: Entry) -> Iterator[tuple[Key, Key, Name]]:
    for field in own.lineage or ():
        yield from ((key_of(own), *each) for each in links_in(own, field, "doubted"))


def in_doubt(
    tx: Transaction,
    source: Entry,
    records: Mapping[tuple[str, str], Record | None],
    present: Mapping[Name, TrackedText],
) -> Ids:
    """Those of them that must stay, since the late entry's text has no copy of them that would."""
    found: list[tuple[int, int]] = []
    for own, key, name in doubters(tx, source):
        table, lineage = tx.tables.get(name[0]), Lineage(tx.history, *name)
        if not table or not (late := lineage.version(key)) or _is_one_paste(late):
            continue
        place = name[0], name[1]
        record = records[place] if place in records else tx.get(table, name[1])
        is_live = record and not (table.is_discarded and table.is_discarded(record))
        now = (present.get(name) or lineage.last_known()).ids if is_live else Ids()
        copies = Ids(run for run in now.runs() if made_in(run[0]) == key[0])
        lost = unclaimed(late.after, (each for region in late.regions() for each in region.new), copies)
        had = originals_of(late.taken)
        ids = Ids.joined([*(late.after.ids.cut(*each[:2]) for each in lost), had.without(had.without(now))])
        found += (run for run in originals_of(ids).runs() if origin_of(run[0])[:2] == own)
    return Ids(found)


def _is_one_paste(late: Version) -> bool:
    """If so, that is what its last save did, and that save came after the agent's write."""
    was, now, written = late.before, late.after, late.after.ids.without(late.before.ids)
    own = written.without(late.taken)
    return (
        len(late.linked("from")) <= 1
        and len(late.passages) == 1
        and not _has_words(now, own)
        and not _has_words(was, was.ids.without(now.ids))
    )


def _has_words(document: TrackedText, ids: Ids) -> bool:
    places = document.ids.places(ids.runs())
    return any(character.isalnum() for each in places for character in document.text[each.start : each.end])
