"""One pass through a draft's history, from which every figure here is read."""

from collections import Counter
from collections.abc import Callable
from datetime import date, datetime

from deskhand.settings.values import settings_of
from deskhand.toolkit import Transaction
from deskhand.writing.authorship.baseline import AGENTS, OWN, Baseline
from deskhand.writing.authorship.ink import Hand, Ink
from deskhand.writing.authorship.selection import PERSON
from deskhand.writing.authorship.spans import Span
from deskhand.writing.authorship.steps import Step, steps_of
from deskhand.writing.drafts import Draft


class Trace:
    def __init__(self, tx: Transaction, draft: Draft, *, count_from: date = date.max) -> None:
        self.ink = Ink()
        self.baseline = Baseline()
        self.written: Counter[Hand] = Counter()
        """For each day from `count_from`, the words written on it that still stood at its end."""
        self.last_agent_edit: datetime | None = None
        self._sides: dict[int, str] = {}
        self._untouched: tuple[int, int] | None = None
        """How much of the text's start and end the writer has left alone in the turn that is under way."""
        zone, today = settings_of(tx).zone, date.min
        for step in steps_of(tx, draft):
            day = step.change.at.astimezone(zone).date()
            if day != today and today >= count_from:
                self._count(today)
            today = day
            self._take(step, day)
        self._end_turn()
        if today >= count_from:
            self._count(today)

    def _take(self, step: Step, day: date) -> None:
        if step.actor == PERSON and not step.is_tidying:
            head, tail = self._untouched or (len(step.before), len(step.before))
            first, last = step.passages[0], step.passages[-1]
            self._untouched = min(head, first.start), min(tail, len(step.before) - last.end)
            self.ink.take(step, day)
            return
        self._end_turn()
        self.ink.take(step, day)
        if step.is_tidying:
            self.baseline.take_tidying(step.passages, self._authors())
        else:
            self.baseline.take_edit(step.passages, self._authors())
            self.last_agent_edit = step.change.at

    def _end_turn(self) -> None:
        if self._untouched:
            (head, tail), text = self._untouched, self.ink.text
            self.baseline.take_turn(text, Span(head, len(text) - tail), self._authors())
        self._untouched = None

    def _authors(self) -> Callable[[Span], str]:
        if len(self._sides) < len(self.ink.hands):
            hands = self.ink.hands.items()
            self._sides = {ord(mark): OWN if hand.actor == PERSON else AGENTS for mark, hand in hands}
        return lambda span: span.of(self.ink.mask).translate(self._sides)

    def _count(self, day: date) -> None:
        for hand, words in self.ink.words().items():
            if hand.day == day:
                self.written[hand] = words


def trace_of(tx: Transaction, draft: Draft) -> Trace:
    """The last one is kept, because a call often wants several figures of one draft."""
    last = tx.until_write(_last_trace)
    if draft.id not in last:
        last.clear()
        last[draft.id] = Trace(tx, draft)
    return last[draft.id]


def _last_trace(tx: Transaction) -> dict[str, Trace]:
    return {}
