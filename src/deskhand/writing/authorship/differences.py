"""What differs between two versions of a draft, and who made each difference."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import Literal, NamedTuple

from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.ids import Ids, is_real, made_in
from deskhand.text.outline import sections_of
from deskhand.text.passages import changed_passages, invert_passages
from deskhand.toolkit import Transaction
from deskhand.writing.authorship.authors import Authors
from deskhand.writing.authorship.spans import Span
from deskhand.writing.authorship.steps import ACCEPTING_TOOL, Steps
from deskhand.writing.drafts import DRAFTS, Draft

_MIN_MOVED = 20
"""A shorter stretch that is in both versions is a word that the comparison did not pair off."""

Kind = Literal["removed", "added", "moved"]


class Hand(NamedTuple):
    author: str
    at: datetime


class Difference(NamedTuple):
    """One author's part in one changed passage."""

    author: str
    at: datetime
    start: int
    """In the later text."""
    section: str | None
    texts: dict[Kind, str]


class _Stretch(NamedTuple):
    kind: Kind
    hand: Hand
    span: Span


def differences(tx: Transaction, draft: Draft, first: int, last: int) -> Iterator[Difference]:
    """In the text's order. What was changed and changed back is no difference."""
    then, now = (tx.past.document_at(DRAFTS, draft.id, "text", number) for number in (first, last))
    if not (passages := changed_passages(then.text, now.text)):
        return
    old, new = _sides(tx, draft, then, now, range(first + 1, last + 1))
    sections = sections_of(now.text)
    starts = [each.start for each in sections]
    for gone, come in zip(passages, invert_passages(passages), strict=True):
        old_span, new_span = Span(gone.start, gone.end), Span(come.start, come.end)
        # Moved text is told where it arrived.
        removed = [each for each in old.stretches(old_span, new_span) if each.kind != "moved"]
        stretches = [*removed, *new.stretches(new_span, old_span)]
        for parts in _in_turns(stretches):
            start = next((each.span.start for each in parts if each.kind != "removed"), come.start)
            texts = {
                each.kind: each.span.of((then if each.kind == "removed" else now).text) for each in parts
            }
            above = bisect_right(
                starts, start + len(texts.get("added", "")) - len(texts.get("added", "").lstrip())
            )
            hand = max((each.hand for each in parts), key=lambda each: each.at)
            yield Difference(*hand, start, sections[above - 1].title if above else None, texts)


def _in_turns(stretches: list[_Stretch]) -> Iterator[list[_Stretch]]:
    """A removal and the addition that follows it are one rewording, if one author made both."""
    turn: list[_Stretch] = []
    for each in stretches:
        if turn and (turn[-1].kind, each.kind, turn[-1].hand.author) != (
            "removed",
            "added",
            each.hand.author,
        ):
            yield turn
            turn = []
        turn.append(each)
    if turn:
        yield turn


class _Side:
    """One of the two texts, with who last put each character in or took it out."""

    def __init__(self, kind: Kind, document: TrackedText, other: TrackedText) -> None:
        self._kind, self._document, self._other = kind, document, other
        self.hands: list[Hand | None] = [None] * len(document.text)
        self.mover: Hand | None = None
        self.last: Hand | None = None

    def note(self, ids: Iterable[tuple[int, int]], hand: Hand) -> None:
        for place in self._document.ids.places(ids):
            self.hands[place.start : place.end] = [hand] * place.size

    def stretches(self, span: Span, opposite: Span) -> list[_Stretch]:
        marks: list[tuple[Kind, Hand | None]] = [(self._kind, hand) for hand in self.hands[slice(*span)]]
        for moved in self._moved(span, opposite):
            for at in range(moved.start - span.start, moved.end - span.start):
                # When two blocks swap, the comparison may take the one that lay still for the one that moved.
                marks[at] = "moved", marks[at][1] or self.mover
        found: list[_Stretch] = []
        start, has_move = span.start, any(kind == "moved" for kind, _ in marks)
        for (kind, hand), run in groupby(marks):
            here = Span(start, start + len(list(run)))
            start = here.end
            text = here.of(self._document.text)
            # The markers of a moved heading or item may have been written anew.
            if hand and (any(map(str.isalnum, text)) if has_move else text.strip()):
                if found and (found[-1].kind, found[-1].hand.author) == (kind, hand.author):
                    found[-1] = _Stretch(
                        kind, max(hand, found[-1].hand), Span(found[-1].span.start, here.end)
                    )
                    continue
                found.append(_Stretch(kind, hand, Span(here.start if found else span.start, here.end)))
            elif found:
                found[-1] = found[-1]._replace(span=Span(found[-1].span.start, here.end))
        if not found and marks and (hand := next((each for _, each in marks if each), self.last)):
            return [_Stretch("moved" if has_move else self._kind, hand, span)]
        return found

    def _moved(self, span: Span, opposite: Span) -> Iterator[Span]:
        """The long stretches that are in the other text too, in another place."""
        here = self._document.ids.cut(*span)
        there = self._other.ids.places(here.runs())
        elsewhere = [each[1:] for each in there if not opposite.start <= each.start < opposite.end]
        if sum(size for _, size in elsewhere) >= _MIN_MOVED:
            yield from (Span(span.start + e.start, span.start + e.end) for e in here.places(elsewhere))


def _sides(
    tx: Transaction, draft: Draft, then: TrackedText, now: TrackedText, numbers: range
) -> tuple[_Side, _Side]:
    old, new, before = _Side("removed", then, now), _Side("added", now, then), then
    # An accepted suggestion's words are told apart from the person's amendments only by their ids.
    for span, by in tx.once(Authors).attributions(now):
        if by and is_real(first := now.ids.at(span.start)) and made_in(first) in numbers:
            hand = Hand(by.actor, tx.past.change(made_in(first)).at)
            new.note(now.ids.runs(*span), hand)
    for step in Steps(draft.id).after(tx, numbers.start - 1):
        if step.change.number not in numbers:
            break
        hand = old.last = new.last = Hand(step.actor, step.change.at)
        taken = Ids.joined(before.ids.cut(each.start, each.end) for each in step.passages)
        old.note(taken.runs(), hand)
        if len(taken) >= _MIN_MOVED and len(taken) - len(taken.without(step.after.ids)) >= _MIN_MOVED:
            old.mover = new.mover = hand
        if step.change.tool != ACCEPTING_TOOL:
            for each in invert_passages(step.passages):
                new.note(step.after.ids.runs(each.start, each.end), hand)
        before = step.after
    return old, new
