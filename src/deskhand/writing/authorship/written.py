"""The words that each author wrote on each day."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from functools import lru_cache, partial
from typing import NamedTuple

from deskhand.text.counting import word_starts
from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import is_real, origin_of, original_of
from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.authorship.authors import Attribution, Authors
from deskhand.writing.authorship.keeping import KeptFigure
from deskhand.writing.authorship.selection import drafts_among
from deskhand.writing.authorship.spans import Span
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.working_copy.reconciling import TAKEN_UP

NOT_WRITING = frozenset(
    {TAKEN_UP.tool, "import_document", "update_draft", "move_folder", "move_text", "replace_in_drafts"}
)
"""Their words were written elsewhere, or by code."""
_CHARACTERS_A_WORD = 8
"""A kept word takes as much memory as so many characters of a kept trace."""


class Word(NamedTuple):
    by: Attribution
    identity: int
    """Of its first letter, which a copy shares."""


def words_written(
    tx: Transaction, start: datetime, end: datetime, among: Collection[str] | None = None
) -> dict[str, set[Word]]:
    """By live draft, the words first written in a period that stand now, or were cut on a later day."""
    changed = tx.past.changed_ids(DRAFTS, since=start, not_tool=TAKEN_UP.tool, field="text")
    rows = drafts_among(tx, changed if among is None else changed.intersection(among))
    last_before, written = tx.past.last_number(start - datetime.resolution) if rows else 0, {}
    for row in rows:
        standing, earlier = _WRITTEN.of(tx, row, last_before, end)
        undone = tx.past.undone(DRAFTS, row.id) if earlier else set()
        written[row.id] = standing | {each for each in earlier if origin_of(each.identity)[0] not in undone}
    return written


def agents_words(tx: Transaction, among: Collection[str]) -> dict[str, int]:
    """By draft, how many of the words that it has now are not the person's."""
    changed = tx.past.changed_ids(DRAFTS, not_tool=TAKEN_UP.tool, field="text") if among else set()
    return {row.id: _BY_AGENTS.of(tx, row) for row in drafts_among(tx, changed.intersection(among))}


def tally(words: Iterable[set[Word]]) -> dict[Attribution, int]:
    """A word that is in several drafts was written once. They come by day, and then by author."""
    counts = Counter(word.by for word in set().union(*words))
    return {by: counts[by] for by in sorted(counts, key=lambda by: (by.day, by.actor))}


def _by_agents(tx: Transaction, draft_id: str) -> tuple[int, Authors]:
    authors = Authors.of_draft(tx, draft_id)
    document = tx.past.document_at(DRAFTS, draft_id, "text", tx.past.last_number())
    if not any(by and by.actor != PERSON for _, by in authors.attributions(document)):
        return 0, authors
    by_author = authors.words(document, partial(bisect_left, tx.once(_word_starts)(document.text)))
    return sum(words for by, words in by_author.items() if by.actor != PERSON), authors


def _word_starts(tx: Transaction) -> Callable[[str], list[int]]:
    """A report counts each chapter for several figures."""
    return lru_cache(maxsize=200)(word_starts)


def _written(
    tx: Transaction, draft_id: str, last_before: int, end: datetime
) -> tuple[tuple[set[Word], set[Word]], Authors]:
    period = _Period(tx, draft_id, last_before, end)
    return period.words(), period.authors


_BY_AGENTS = KeptFigure(_by_agents, lambda _: 0)
_WRITTEN = KeptFigure(_written, lambda sets: _CHARACTERS_A_WORD * sum(map(len, sets)))


class _Period:
    """In one draft."""

    def __init__(self, tx: Transaction, draft_id: str, last_before: int, end: datetime) -> None:
        self._past, self._draft_id, self._last_before, self._end = tx.past, draft_id, last_before, end
        self._word_starts = tx.once(_word_starts)
        self.authors = Authors.of_draft(tx, draft_id)

    def words(self) -> tuple[set[Word], set[Word]]:
        """Those that stand, and the others that stood at the end of the day on which they were written."""
        changes, zone = (
            [self._past.change(each) for each in self._numbers()],
            self.authors.known.assumptions.zone,
        )
        day_ends = {each.at.astimezone(zone).date(): each for each in changes if each.at < self._end}
        earlier = {
            word
            for day, change in day_ends.items()
            if change is not changes[-1]
            for word in self._words_at(change.number)
            if word.by.day == day
        }
        standing = set(self._words_at(changes[-1].number) if changes else ())
        return standing, earlier - standing

    def _numbers(self) -> list[int]:
        first = max(self._last_before + 1, self._past.hidden_until(DRAFTS, self._draft_id))
        return [each for each in self._past.numbers(DRAFTS, self._draft_id, "text") if each >= first]

    def _words_at(self, number: int) -> Iterator[Word]:
        document = self._past.document_at(DRAFTS, self._draft_id, "text", number)
        ahead = list(self._stretches(document))[::-1]
        for start in self._word_starts(document.text) if ahead else ():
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
                    found = self.authors.attributions(document, Span(at, at + size))
                    yield from ((span, by) for span, by in found if by)
            at += size
