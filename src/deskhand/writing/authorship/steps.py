"""A draft's history as a series of steps, each with one author."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from deskhand.text.lineage.document import TrackedText
from deskhand.text.lineage.tracing import next_version
from deskhand.text.markdown.link_targets import seems_in_target
from deskhand.text.passages import Passage, apply_passages, changed_passages, refined
from deskhand.toolkit import PERSON, Change, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.link_names import RELINKING_REASON, RELINKING_TOOL
from deskhand.writing.suggestions.placing import Placer, appended, order_in_text
from deskhand.writing.suggestions.tables import SUGGESTIONS, Suggestion

TIDYING_TOOL = "tidy_draft"
RELINKING_TOOLS = frozenset(
    {
        "update_draft",
        "save_draft_field",
        "move_folder",
        "move_text",
        "create_draft",
        "restore_drafts",
        "save_file",
        RELINKING_TOOL,
    }
)
"""What these write within a link's target only keeps the link true, and is nobody's words."""
ACCEPTING_TOOL = "resolve_suggestions"
UNJOURNALED = 2**23
"""From here on, the position in an id is that of one of `by_suggestion`'s steps."""
_LONG_HISTORY = 100
"""The journal keeps a whole text this often, so a shorter history must be read through anyway."""


@dataclass(frozen=True)
class HistoryStep:
    change: Change
    actor: str
    """For an accepted suggestion, whoever made it."""
    is_tidying: bool
    before: str
    after: TrackedText
    passages: list[Passage]


class _Hand(NamedTuple):
    author: str
    is_tidying: bool


class Steps:
    """A place in one draft's history."""

    def __init__(self, draft_id: str) -> None:
        self._draft_id = draft_id
        self._tidyings: set[int] = set()
        self._last: Any = None

    def after(self, tx: Transaction, number: int) -> Iterator[HistoryStep]:
        return self._of(tx, tx.past.text_edits(DRAFTS, self._draft_id, "text", number))

    def newer(self, tx: Transaction) -> Iterator[HistoryStep] | None:
        """Those after the last that it gave. `None` if there is no such place any more."""
        edits = self._last and tx.past.text_edits_after(DRAFTS, self._draft_id, "text", self._last)
        return self._of(tx, edits) if edits else None

    def _of(self, tx: Transaction, edits: Iterator[Any]) -> Iterator[HistoryStep]:
        for edit in edits:
            change, document = edit.change, TrackedText(edit.after, edit.ids)
            is_tidying = change.tool == TIDYING_TOOL or edit.original in self._tidyings
            if change.tool in RELINKING_TOOLS:
                is_tidying |= all(
                    seems_in_target(edit.before, each.start, each.end) for each in edit.passages
                )
            whole = HistoryStep(change, change.actor, is_tidying, edit.before, document, edit.passages)
            steps = by_suggestion(tx, self._draft_id, change) if change.tool == ACCEPTING_TOOL else []
            steps = [*steps[:-1], replace(steps[-1], after=document)] if steps else [whole]
            if all(step.is_tidying for step in steps):
                self._tidyings.add(edit.original)
            self._last = edit
            yield from steps


def own_beginning(tx: Transaction, draft: Draft) -> list[int]:
    """The first changes of a long history, as far as they hold nothing but the person's own writing."""
    if len(tx.past.numbers(DRAFTS, draft.id, "text")) < _LONG_HISTORY:
        return []
    first, *later = tx.past.changes(DRAFTS, draft.id, "text")
    lenders = map(tx.past.change, tx.past.borrowed_from(DRAFTS, draft.id, "text"))
    if not all(map(_is_own_writing, (first, *lenders))):
        return []
    plain = takewhile(lambda each: _is_own_writing(each) and each.tool not in RELINKING_TOOLS, later)
    return [each.number for each in (first, *plain)]


def _is_own_writing(change: Change) -> bool:
    return change.actor == PERSON and change.tool not in (ACCEPTING_TOOL, TIDYING_TOOL)


def by_suggestion(tx: Transaction, draft_id: str, change: Change) -> list[HistoryStep]:
    """Each author's suggestions that a change took in, as they were worded, and then the person's amendments.

    In these steps' texts, each new word's id names its step.
    """
    document, final = (tx.past.document_at(DRAFTS, draft_id, "text", change.number + at) for at in (-1, 0))
    draft = Draft(id=draft_id, title="", folder="", path="", text=document.text, revision=change.number - 1)
    placer = Placer(tx, draft)
    steps: list[HistoryStep] = []
    taken = [each for each in suggestions_taken(tx, change) if each.draft == draft_id]

    def take(passages: list[Passage], hand: _Hand) -> TrackedText:
        if changed := refined([each for each in passages if each.old != each.new]):
            step = _step(change, document, changed, len(steps))
            steps.append(replace(step, actor=hand.author, is_tidying=hand.is_tidying))
        return steps[-1].after if steps else document

    placed = ((None if each.appends else placer.passage_for(each, each.new), each) for each in taken)
    in_order = sorted(((found, each) for found, each in placed if found), key=order_in_text)
    for hand, passages in _by_hand([(passage, _hand(tx, each)) for passage, each in in_order]):
        document = take(passages, hand)
    for each in (each for each in taken if each.appends):
        if passage := appended(document.text, each, each.new):
            document = take([passage], _hand(tx, each))
    if steps and document.text != final.text:
        steps.append(_step(change, document, changed_passages(document.text, final.text), len(steps)))
    return steps


def _hand(tx: Transaction, suggestion: Suggestion) -> _Hand:
    made = tx.past.change(tx.past.numbers(SUGGESTIONS, suggestion.id)[0])
    is_relinking = made.tool in RELINKING_TOOLS and suggestion.reason == RELINKING_REASON
    return _Hand(suggestion.author, made.tool == TIDYING_TOOL or is_relinking)


def _by_hand(placed: list[tuple[Passage, _Hand]]) -> Iterator[tuple[_Hand, list[Passage]]]:
    """Each hand's passages, counted in the text that the hands before it leave."""
    done: set[_Hand] = set()
    for hand in dict.fromkeys(hand for _, hand in placed):
        passages, shift, reached = [], 0, 0
        for passage, whose in placed:
            if passage.start < reached:
                continue  # It was amended to something narrower.
            reached = passage.end
            if whose == hand:
                passages.append(passage._replace(start=passage.start + shift))
            elif whose in done:
                shift += len(passage.new) - len(passage.old)
        done.add(hand)
        yield hand, passages


def suggestions_taken(tx: Transaction, change: Change) -> Iterator[Suggestion]:
    for suggestion_id, outcome in tx.past.values_set(SUGGESTIONS, "outcome", change.number).items():
        if outcome != "rejected":
            # The suggestion itself may have been undone since.
            yield tx.past.as_added(SUGGESTIONS, suggestion_id)


def _step(change: Change, before: TrackedText, passages: list[Passage], index: int) -> HistoryStep:
    text = apply_passages(before.text, passages)
    after = next_version(before, text, passages, change.number, UNJOURNALED + index)
    return HistoryStep(change, change.actor, False, before.text, after, passages)
