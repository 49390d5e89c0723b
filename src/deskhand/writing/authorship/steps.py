"""A draft's history as a series of steps, each with one author."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from deskhand.text.passages import Passage, apply_passages, changed_passages
from deskhand.toolkit import Transaction
from deskhand.toolkit.journal import Change, ChangeFilter, Entry, passages_of
from deskhand.writing.drafts import Draft
from deskhand.writing.past import versions_of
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
    changes = {each.number: each for each in tx.history.matching(ChangeFilter(record=draft.id))}
    tidyings: set[int] = set()
    before = ""
    for entry, after in versions_of(tx, draft.id).replay():
        # A draft whose creation was undone comes back as it last was.
        if after is None or after == before:
            continue
        change = changes[entry.change]
        passages = changed_passages(before, after) if entry.delta is None else passages_of(entry)
        is_tidying = change.tool == _TIDYING_TOOL or entry.edit in tidyings
        whole = Step(change, entry.edit, change.actor, is_tidying, before, after, passages)
        steps = list(_by_suggestion(tx, draft, whole))
        if all(step.is_tidying for step in steps):
            tidyings.add(entry.edit)
        yield from steps
        before = after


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
    if change.kind != "edit" or SUGGESTIONS.name not in change.tables.split():
        return
    for entry in tx.history.entries_of(change.number):
        if (entry.table, entry.field) == (SUGGESTIONS.name, "outcome") and entry.after != "rejected":
            made = SUGGESTIONS.from_json(entry.record, _making(tx, entry.record).after)
            yield replace(made, outcome=entry.after)


def _making(tx: Transaction, suggestion_id: str) -> Entry:
    """The journal still has a suggestion that has been undone since."""
    first = tx.history.outline(SUGGESTIONS.name, suggestion_id)[0]
    return tx.history.entries_between(first, first)[0]


def _is_tidying(tx: Transaction, suggestion: Suggestion) -> bool:
    return tx.history.change(_making(tx, suggestion.id).change).tool == _TIDYING_TOOL
