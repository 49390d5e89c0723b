"""A draft's history as a series of steps, each with one author."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from deskhand.text.passages import Passage, apply_passages, changed_passages
from deskhand.toolkit import Change, Transaction
from deskhand.writing.drafts import DRAFTS, Draft
from deskhand.writing.suggestions.following import Follower
from deskhand.writing.suggestions.tables import SUGGESTIONS, Suggestion

_TIDYING_TOOL = "tidy_draft"


@dataclass(frozen=True)
class Step:
    change: Change
    edit: int
    """The change that this one makes, takes back or makes again."""
    actor: str
    """For an accepted suggestion, whoever made it."""
    is_tidying: bool
    before: str
    after: str
    passages: list[Passage]


def steps_of(tx: Transaction, draft: Draft) -> Iterator[Step]:
    tidyings: set[int] = set()
    for change, original, before, after, passages in tx.past.text_edits(DRAFTS, draft.id, "text"):
        is_tidying = change.tool == _TIDYING_TOOL or original in tidyings
        whole = Step(change, original, change.actor, is_tidying, before, after, passages)
        steps = list(_by_suggestion(tx, draft, whole))
        if all(step.is_tidying for step in steps):
            tidyings.add(original)
        yield from steps


def _by_suggestion(tx: Transaction, draft: Draft, whole: Step) -> Iterator[Step]:
    """Each suggestion that a change took in, as it was worded, and then the person's amendments."""
    taken = [each for each in _suggestions_taken(tx, whole.change) if each.draft == draft.id]
    if len(taken) == 1 and taken[0].outcome == "accepted":
        yield replace(whole, actor=taken[0].author, is_tidying=_is_tidying(tx, taken[0]))
        return
    text = whole.before
    for each in taken:
        follower = Follower(tx, replace(draft, text=text, revision=whole.change.number))
        if passage := follower.passage_for(each, each.new):
            step = _between(whole, text, apply_passages(text, [passage]))
            yield replace(step, actor=each.author, is_tidying=_is_tidying(tx, each))
            text = step.after
    if text != whole.after:
        yield _between(whole, text, whole.after) if taken else whole


def _between(whole: Step, before: str, after: str) -> Step:
    return replace(whole, before=before, after=after, passages=changed_passages(before, after))


def _suggestions_taken(tx: Transaction, change: Change) -> Iterator[Suggestion]:
    outcomes = tx.past.values_set(SUGGESTIONS, "outcome", change.number) if change.kind == "edit" else {}
    for suggestion_id, outcome in outcomes.items():
        if outcome != "rejected":
            # The suggestion itself may have been undone since.
            yield replace(tx.past.as_added(SUGGESTIONS, suggestion_id), outcome=outcome)


def _is_tidying(tx: Transaction, suggestion: Suggestion) -> bool:
    return tx.past.change(tx.past.numbers(SUGGESTIONS, suggestion.id)[0]).tool == _TIDYING_TOOL
