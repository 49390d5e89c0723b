"""Checking that the stored lineage fits the texts that it is about."""

from collections.abc import Iterator

from deskhand.store.history import History
from deskhand.store.journal_schema import EXISTENCE
from deskhand.store.lineage.reading import Lineage, Version, lineage_in, runs_in
from deskhand.text.lineage.ids import FILLER, NEW, Ids, made_in
from deskhand.text.lineage.sentences import plain


def lineage_faults(history: History, table: str, record: str, field: str) -> Iterator[str]:
    """Stops at the first, since all that follows builds on it."""
    for version in Lineage(history, table, record, field).since(trusting=False):
        if fault := _fault(version):
            yield f"c{version.entry.change} {fault}"
            return


def _fault(version: Version) -> str | None:
    entry, _, before, after = version
    stored = lineage_in(entry, version.field)
    if entry.field != EXISTENCE and ("pieces" not in stored or (entry.after is None) == ("ids" in stored)):
        return "has none"
    if len(after.ids) != len(after.text) or Ids(runs_in(stored.get("ids", []))) not in (Ids(), after.ids):
        return "does not cover its text"
    at = 0
    for first, size in version.pieces:
        if NEW < first < FILLER and _letters(before.text[first : first + size], after.text[at : at + size]):
            return "takes some words for others"
        if made_in(first) > entry.change:
            return "names words that were written after it"
        at += size
    return None


def _letters(old: str, new: str) -> bool:
    """Whether they differ in more than white space and the style of quotes."""
    return old != new and plain(old).split() != plain(new).split()
