"""Carrying out the person's decisions on suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.text.passages import Passage
from deskhand.text.short_forms import clip, counted
from deskhand.toolkit import Context, Message, Refusal, Transaction, invalid
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.lookup import require_open
from deskhand.writing.suggestions.fitting import Fitting
from deskhand.writing.suggestions.placing import appended
from deskhand.writing.suggestions.tables import SUGGESTIONS, Suggestion, as_made

_MAX_NAMED = 10


class Decision(NamedTuple):
    id: str
    action: str
    text: str | None
    field: str


class _Accepted(NamedTuple):
    suggestion: Suggestion
    new: str
    field: str


def waiting_with(tx: Transaction, suggestion: Suggestion) -> list[Suggestion]:
    """Those of its group, if it has one."""
    if suggestion.group is None:
        return []
    return [
        each for each in tx.find(SUGGESTIONS, group=suggestion.group, order_by=as_made()) if not each.outcome
    ]


def resolve(ctx: Context, decisions: Sequence[Decision]) -> list[Suggestion]:
    """Gives the suggestions as they then are, with those that a group took along."""
    units: defaultdict[str, dict[str, tuple[Suggestion, Decision]]] = defaultdict(dict)
    for decision in decisions:
        field = f"{decision.field}.id"
        found = ctx.tx.require(SUGGESTIONS, decision.id, field=field)
        unit = units[found.group or found.id]
        if found.outcome or found.id in unit:
            problem = f"{field}: this suggestion has been {found.outcome or 'decided'} already."
            raise Refusal("conflict", problem, "Undo that to decide again.", field=field)
        if any((other.action == "reject") != (decision.action == "reject") for _, other in unit.values()):
            raise invalid(
                field, "this suggestion is one change with another.", "Accept both, or reject both."
            )
        if decision.action == "amend" and decision.text is None:
            raise invalid(f"{decision.field}.text", "amending needs this.", "Give your own wording.")
        unit[found.id] = found, decision
    resolving = _Resolving(ctx)
    for unit in units.values():
        first, decision = next(iter(unit.values()))
        along = decision._replace(action="reject" if decision.action == "reject" else "accept", text=None)
        for each in waiting_with(ctx.tx, first):
            unit.setdefault(each.id, (each, along))
        resolving.decide(list(unit.values()))
    resolving.finish()
    ids = dict.fromkeys(
        [*(each.id for each in decisions), *(each for unit in units.values() for each in unit)]
    )
    return [ctx.tx.require(SUGGESTIONS, each) for each in ids]


class _Resolving:
    """Each is placed in the text as the person saw it, and they go in together."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._fitting = Fitting(ctx.tx)
        self._appends: list[_Accepted] = []
        self._left: list[tuple[_Accepted, str]] = []
        self._has_resolved = False

    def decide(self, unit: list[tuple[Suggestion, Decision]]) -> None:
        """All of these, or none."""
        if unit[0][1].action == "reject":
            for suggestion, _ in unit:
                self._ctx.tx.update(SUGGESTIONS, suggestion.id, outcome="rejected")
            self._has_resolved = True
            return
        accepted = [
            _Accepted(each, each.new if action == "accept" and not text else text or "", f"{field}.id")
            for each, (_, action, text, field) in unit
        ]
        for each in accepted:
            require_open(self._ctx.tx, self._fitting.draft(each.suggestion.draft), each.field)
        in_place = [each for each in accepted if not each.suggestion.appends]
        if why := self._fitting.add([(each.suggestion, each.new) for each in in_place]):
            self._left += ((each, why) for each in accepted)
            return
        self._appends += (each for each in accepted if each.suggestion.appends)
        for each in in_place:
            self._accept(each)

    def finish(self) -> None:
        tx = self._ctx.tx
        for draft_id, passages in self._fitting.passages().items():
            self._put_in(draft_id, passages)
        for each in self._appends:
            draft = tx.require(DRAFTS, each.suggestion.draft)
            if passage := appended(draft.text, each.suggestion, each.new):
                self._put_in(draft.id, [passage])
                self._accept(each)
            else:
                self._left.append((each, "its section is no longer there"))
        for (suggestion, _, field), why in self._left[:_MAX_NAMED]:
            if not self._has_resolved:
                problem = f"{field}: {why}. Nothing was changed."
                raise Refusal(
                    "stale", problem, "Reject it.", field=field, id=suggestion.id, was=suggestion.old
                )
            words = clip(" ".join((suggestion.new or suggestion.old).split()), 60)
            left = f"“{words}” by {suggestion.author} was left waiting: {why}."
            self._ctx.warn(Message(left, agent=f"Its id is {suggestion.id}."))
        if more := len(self._left[_MAX_NAMED:]):
            self._ctx.warn(f"Also left waiting: {counted(more, 'more suggestion')}.")

    def _put_in(self, draft_id: str, passages: Sequence[Passage]) -> None:
        self._ctx.tx.splice(DRAFTS, draft_id, "text", passages)
        self._ctx.tx.set_suggested(DRAFTS, draft_id, "text")

    def _accept(self, accepted: _Accepted) -> None:
        suggestion, new, _ = accepted
        if new == suggestion.new:
            self._ctx.tx.update(SUGGESTIONS, suggestion.id, outcome="accepted")
        else:
            self._ctx.tx.update(SUGGESTIONS, suggestion.id, outcome="amended", amended_to=new)
        self._has_resolved = True
