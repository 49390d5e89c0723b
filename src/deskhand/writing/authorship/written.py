"""The words that each author wrote on each day."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from deskhand.settings.values import settings_of
from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import is_real, origin_of, original_of
from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.authorship.authors import Attribution, Authors
from deskhand.writing.authorship.spans import Span
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import current_folder
from deskhand.writing.working_copy.reconciling import TAKEN_UP

NOT_WRITING = frozenset(
    {TAKEN_UP.tool, "import_document", "update_draft", "move_folder", "move_text", "replace_in_drafts"}
)
"""Their words were written elsewhere, or by code."""


class Word(NamedTuple):
    by: Attribution
    identity: int
    """Of its first letter, which a copy shares."""


def words_written(
    tx: Transaction, start: datetime, end: datetime, among: Collection[str] | None = None
) -> dict[str, set[Word]]:
    """By live draft, the words first written in a period that stand now, or were cut on a later day."""
    period, folder = _Period(tx, start, end), current_folder(tx)
    changed = tx.past.changed_ids(DRAFTS, since=start, not_tool=TAKEN_UP.tool, field="text")
    wanted = changed if among is None else changed.intersection(among)
    return {
        draft_id: set(period.words_of(draft_id))
        for draft_id in wanted
        if any(path for (path,) in tx.values(DRAFTS, ["live_path"], id=draft_id, folder=folder))
    }


def agents_words(tx: Transaction, among: Collection[str]) -> dict[str, int]:
    """By draft, how many of the words that it has now are not the person's."""
    authors, counts = tx.once(Authors), {}
    changed = tx.past.changed_ids(DRAFTS, not_tool=TAKEN_UP.tool, field="text") if among else set()
    for draft_id in changed.intersection(among):
        document = tx.past.document_at(DRAFTS, draft_id, "text", tx.past.last_number())
        if any(by and by.actor != PERSON for _, by in authors.attributions(document)):
            by_author = authors.words(document, partial(bisect_left, authors.word_starts(document.text)))
            counts[draft_id] = sum(words for by, words in by_author.items() if by.actor != PERSON)
    return counts


def tally(words: Iterable[set[Word]]) -> dict[Attribution, int]:
    """A word that is in several drafts was written once. They come by day, and then by author."""
    counts = Counter(word.by for word in set().union(*words))
    return {by: counts[by] for by in sorted(counts, key=lambda by: (by.day, by.actor))}


class _Period:
    def __init__(self, tx: Transaction, start: datetime, end: datetime) -> None:
        self._past, self._end = tx.past, end
        self._zone, self._authors = settings_of(tx).zone, tx.once(Authors)
        self._last_before = tx.past.last_number(start - datetime.resolution)

    def words_of(self, draft_id: str) -> Iterator[Word]:
        changes = [self._past.change(each) for each in self._numbers(draft_id)]
        day_ends = {each.at.astimezone(self._zone).date(): each for each in changes if each.at < self._end}
        undone = self._past.undone(DRAFTS, draft_id) if len(changes) > 1 else set()
        for day, change in day_ends.items():
            if change is not changes[-1]:
                earlier = self._words_in(self._past.document_at(DRAFTS, draft_id, "text", change.number))
                yield from (w for w in earlier if w.by.day == day and origin_of(w.identity)[0] not in undone)
        if changes:
            yield from self._words_in(self._past.document_at(DRAFTS, draft_id, "text", changes[-1].number))

    def _numbers(self, draft_id: str) -> list[int]:
        first = max(self._last_before + 1, self._past.hidden_until(DRAFTS, draft_id))
        return [each for each in self._past.numbers(DRAFTS, draft_id, "text") if each >= first]

    def _words_in(self, document: TrackedText) -> Iterator[Word]:
        ahead = list(self._stretches(document))[::-1]
        for start in self._authors.word_starts(document.text) if ahead else ():
            while ahead and ahead[-1][0].end <= start:
                ahead.pop()
            if ahead and ahead[-1][0].start <= start:
                yield Word(ahead[-1][1], original_of(document.ids.at(start)))

    def _stretches(self, document: TrackedText) -> Iterator[tuple[Span, Attribution]]:
        """Those that were written in the period."""
        at = 0
        for first, size in document.ids.runs():
            if is_real(first) and (number := origin_of(first)[0]) > self._last_before:
                change = self._past.change(number)
                if change.at < self._end and change.tool not in NOT_WRITING:
                    found = self._authors.attributions(document, Span(at, at + size))
                    yield from ((span, by) for span, by in found if by)
            at += size
