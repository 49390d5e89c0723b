"""One pass through a draft's history, from which the edit share is read."""

from datetime import datetime
from itertools import chain
from typing import Any

from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import Ids, origin_of
from deskhand.text.passages import invert_passages
from deskhand.toolkit import PERSON, Transaction
from deskhand.writing.authorship.authors import Authors
from deskhand.writing.authorship.baseline import AGENTS, OWN, Baseline
from deskhand.writing.authorship.edit_share import EditShares
from deskhand.writing.authorship.spans import Span
from deskhand.writing.authorship.steps import HistoryStep, Steps, own_beginning
from deskhand.writing.drafts import DRAFTS, Draft


class AuthorshipTrace:
    def __init__(self, tx: Transaction, draft: Draft) -> None:
        self.name = tx.owner, draft.id
        self._stamp = stamp_of(draft)
        self.authors = Authors.of_draft(tx, draft.id)
        self._known = self.authors.known
        self.shares = EditShares(self.name)
        self._steps = Steps(draft.id)
        self._revised: Baseline | None = None
        self.document = TrackedText("", Ids())
        self._baseline = Baseline()
        self.last_agent_edit: datetime | None = None
        self._last_side = OWN
        self._changes: set[int] = set()
        self._untouched: tuple[int, int] | None = None
        """How much of the text's start and end the writer has left alone since an agent last wrote."""
        if beginning := own_beginning(tx, draft)[:-1]:  # The last is the step to catch up from.
            self._changes.update(beginning)
            self.document = tx.past.document_at(DRAFTS, draft.id, "text", beginning[-1])
            self._untouched = 0, 0
        for step in self._steps.after(tx, max(beginning, default=0)):
            self._take(step)

    def catch_up(self, tx: Transaction, draft: Draft) -> bool:
        """Take the steps made since, in another transaction. If that cannot be done, it is of no more use."""
        self.authors = Authors(tx, self._known)
        steps = () if self._stamp == stamp_of(draft) else self._steps.newer(tx)
        if steps is None or not self._known.assumptions.hold(tx):
            return False
        for step in steps:
            self._take(step)
        is_ahead, self._stamp = max(self._changes, default=0) > draft.revision, stamp_of(draft)
        return not is_ahead and self.document.text == draft.text

    def let_go(self) -> None:
        """Of the transaction."""
        del self.authors

    @property
    def size(self) -> int:
        """Roughly, in characters of a draft."""
        known, overwritten = self._known, self._baseline.overwritten
        notes = len(self._changes) + len(known.by_id) + 10 * len(known.births)
        notes += sum(len(list(each.ids.runs())) for each in known.accepted.values() if each)
        texts = self.document.text, self._baseline.text, *chain.from_iterable(overwritten)
        return 5 * notes + sum(map(len, texts))

    @property
    def baseline(self) -> Baseline:
        """The writer's last revision is slow to take in, so that waits until it is wanted."""
        if self._untouched and not self._revised:
            (head, tail), text = self._untouched, self.document.text
            self._revised = self._baseline.copy()  # More saves may yet belong to this revision.
            self._revised.take_revision(text, Span(head, len(text) - tail), self._sides)
        return self._revised or self._baseline

    def _take(self, step: HistoryStep) -> None:
        self._changes.add(step.change.number)
        if step.actor == PERSON and not step.is_tidying and not self._brings_agents_text(step):
            head, tail = self._untouched or (len(step.before), len(step.before))
            first, last = step.passages[0], step.passages[-1]
            self._untouched = min(head, first.start), min(tail, len(step.before) - last.end)
            self.document, self._last_side, self._revised = step.after, OWN, None
            return
        self._baseline, self._revised, self._untouched = self.baseline, None, None
        is_editors = step.actor != PERSON and not self.authors.is_agent(step.actor)
        self.document, self._last_side = step.after, OWN if is_editors else AGENTS
        if step.is_tidying:
            self._baseline.take_tidying(step.passages, self._sides)
        else:
            self._baseline.take_edit(step.passages, self._sides)
            self.last_agent_edit = self.last_agent_edit if is_editors else step.change.at

    def _brings_agents_text(self, step: HistoryStep) -> bool:
        """Whether the writer moved or copied it here from another draft."""
        for passage in invert_passages(step.passages) if step.change.kind == "edit" else ():
            runs = step.after.ids.runs(passage.start, passage.end)
            if any(origin_of(first)[0] not in self._changes for first, size in runs if size > 1):
                attributions = self.authors.attributions(step.after, Span(passage.start, passage.end))
                if any(
                    by and self.authors.is_agent(by.actor) and span.of(step.after.text).strip()
                    for span, by in attributions
                ):
                    return True
        return False

    def _sides(self, within: Span) -> str:
        """Whose each character is. White space and repairs go with the words among which they stand."""
        text = self.document.text
        marks: list[tuple[int, str | None]] = []
        for span, by in self.authors.attributions(self.document, within):
            whose = by and (AGENTS if self.authors.is_agent(by.actor) else OWN)
            marks.append((span.end - span.start, None if span.of(text).isspace() else whose))
        side = next((mark for _, mark in marks if mark), self._last_side)
        return "".join((side := mark or side) * size for size, mark in marks)


def stamp_of(draft: Any) -> object:
    """It is another after any change to the draft, or erasure of its past. `draft` may be a row."""
    return draft.revision, draft.updated_at
