"""Who first wrote each character of a text, which its id tells."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import IdRun, Ids, is_real, made_in, origin_of, original_of
from deskhand.text.markdown.link_targets import seems_in_target
from deskhand.toolkit import Change, Transaction
from deskhand.writing.authorship.assumptions import Assumptions
from deskhand.writing.authorship.credits import credited
from deskhand.writing.authorship.spans import Span, sentences_touching
from deskhand.writing.authorship.steps import (
    ACCEPTING_TOOL,
    RELINKING_TOOLS,
    TIDYING_TOOL,
    UNJOURNALED,
    by_suggestion,
    suggestions_taken,
)
from deskhand.writing.drafts import DRAFTS

UNKNOWN_AGENT = "an agent"
"""The author of an accepted suggestion of which the record has been erased."""
_NO_MARKER = re.compile(r"[^\s>*+#0-9.)\ufeff-]")


class Attribution(NamedTuple):
    actor: str
    day: date


class _Accepted(NamedTuple):
    """What a change that accepted suggestions made of one draft."""

    ids: Ids
    """Each new word's names one of the steps."""
    authors: list[str | None]
    """Those of the steps."""


@dataclass
class Known:
    """What has been read of the journal, in a form that outlasts the transaction."""

    assumptions: Assumptions
    births: dict[int, tuple[Change, Attribution | None]] = field(default_factory=dict)
    accepted: dict[tuple[int, int], _Accepted | None] = field(default_factory=dict)
    by_id: dict[int, Attribution | None] = field(default_factory=dict)
    """By a run's first id, where nothing else matters."""


class Authors:
    def __init__(self, tx: Transaction, known: Known | None = None) -> None:
        self._tx = tx
        self.known = known or Known(Assumptions.of(tx))
        self.passages = lru_cache(maxsize=1)(self._passages)

    @classmethod
    def of_draft(cls, tx: Transaction, draft_id: str) -> "Authors":
        """For work that is kept, since it notes what it assumes of other drafts."""
        return cls(tx, Known(Assumptions.of(tx, draft_id)))

    def is_agent(self, actor: str) -> bool:
        return self.known.assumptions.is_agent(self._tx, actor)

    def attributions(
        self, document: TrackedText, within: Span | None = None
    ) -> Iterator[tuple[Span, Attribution | None]]:
        """`None` for what is nobody's writing: repairs, and the white space that an undo made up."""
        return ((Span(start, end), by) for start, end, by in self._pieces(document, within))

    def _pieces(
        self, document: TrackedText, within: Span | None = None
    ) -> Iterator[tuple[int, int, Attribution | None]]:
        at, by_id = within.start if within else 0, self.known.by_id
        for first, length in document.ids.runs(*within or ()):
            if first in by_id:
                yield at, (at := at + length), by_id[first]
            else:
                for size, by in self._of_run(first, length, document.text, at):
                    yield at, (at := at + size), by

    def _passages(self, document: TrackedText) -> list[tuple[Span, Attribution]]:
        """The text, whole, in stretches of one author and day. What holds no word joins a neighbour."""
        starts: list[int] = []
        authors: list[Attribution] = []
        last = None
        for start, end, by in self._pieces(document):
            if by and by != last and not document.text[start:end].isspace():
                starts.append(start if starts else 0)
                authors.append(last := by)
        return list(zip(map(Span, starts, [*starts[1:], len(document.text)]), authors, strict=True))

    def by_actor(self, document: TrackedText) -> list[tuple[Span, str]]:
        """Like `passages`. The markers of a heading, item or quote go with what they mark."""
        found: list[tuple[Span, str]] = []
        for span, (actor, _) in self.passages(document):
            start = found[-1][0].end if found else 0
            if found and actor == found[-1][1]:
                found[-1] = (Span(found[-1][0].start, span.end), actor)
            elif span.end == len(document.text) or _has_more_than_markers(document, span):
                found.append((Span(start, span.end), actor))
        return found

    def words(self, document: TrackedText, words_before: Callable[[int], int]) -> Counter[Attribution]:
        """A word belongs to whoever wrote its first letter."""
        counts, counted = Counter[Attribution](), 0
        for span, by in self.passages(document):
            if words := words_before(span.end) - counted:
                counts[by] += words
                counted += words
        return counts

    def _of_run(self, first: int, size: int, text: str, at: int) -> Iterable[tuple[int, Attribution | None]]:
        if not is_real(first):
            return [(size, None)]
        change, by = self._birth(made_in(original_of(first)))
        if change.tool == ACCEPTING_TOOL:
            return self._of_accepted(change, IdRun(first, size))
        if change.tool in RELINKING_TOOLS:
            return [(size, None if seems_in_target(text, at, at + size) else by)]
        self.known.by_id[first] = by
        return [(size, by)]

    def _of_accepted(self, change: Change, run: IdRun) -> Iterator[tuple[int, Attribution | None]]:
        number, position, offset = origin_of(run.first)
        if author := self._tx.until_write(credited).get((number, position)):
            yield run.size, Attribution(author, self._day(change))
        elif accepted := self._accepted(change, position):
            # Those words are whoever's step wrote them.
            for first, size in accepted.ids.runs(offset, offset + run.size):
                step = max(origin_of(first)[1] - UNJOURNALED, 0) if origin_of(first)[0] == number else 0
                author = accepted.authors[step]
                yield size, None if author is None else Attribution(author, self._day(change))
        else:
            yield run.size, Attribution(UNKNOWN_AGENT, self._day(change))

    def _birth(self, number: int) -> tuple[Change, Attribution | None]:
        if number not in self.known.births:
            change = self._tx.past.change(number)
            is_writing = change.kind == "edit" and change.tool != TIDYING_TOOL
            by = Attribution(change.actor, self._day(change)) if is_writing else None
            self.known.births[number] = change, by
        return self.known.births[number]

    def _day(self, change: Change) -> date:
        return change.at.astimezone(self.known.assumptions.zone).date()

    def _accepted(self, change: Change, position: int) -> _Accepted | None:
        if (key := (change.number, position)) not in self.known.accepted:
            draft_id = self._draft_in(change, position)
            if (measured := self.known.assumptions.draft_id) and draft_id != measured:
                self.known.assumptions.note_suggestions(self._tx, change.number)
            steps = by_suggestion(self._tx, draft_id, change) if draft_id else []
            authors = [None if step.is_tidying else step.actor for step in steps]
            self.known.accepted[key] = _Accepted(steps[-1].after.ids, authors) if steps else None
        return self.known.accepted[key]

    def _draft_in(self, change: Change, position: int) -> str | None:
        """The one that has this position in a change which accepted suggestions."""
        for draft_id in {each.draft for each in suggestions_taken(self._tx, change)}:
            runs = self._tx.past.document_at(DRAFTS, draft_id, "text", change.number).ids.runs()
            if any(origin_of(first)[:2] == (change.number, position) for first, _ in runs):
                return draft_id
        return None


def _has_more_than_markers(document: TrackedText, span: Span) -> bool:
    """A sign that is in no marker is far quicker to find than a sentence."""
    return bool(_NO_MARKER.search(document.text, *span) or sentences_touching(document.text, span))
