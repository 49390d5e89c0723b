"""The person's tools for proposed rules."""

from itertools import count
from typing import Annotated, Any, Literal

from pydantic import Field

from deskhand.toolkit import (
    PERSON_ONLY,
    PERSON_SCOPE,
    AnyAsText,
    Context,
    Message,
    Model,
    Refusal,
    Session,
    Synonyms,
    invalid,
    tool,
)
from deskhand.writing.authorship.selection import touched_by_agents
from deskhand.writing.learning.proposals import Proposal, habits_of, open_proposals
from deskhand.writing.learning.tables import PROPOSED_RULES, VERDICTS, Outcome, RuleVerdict
from deskhand.writing.profile import Layer, extend_rule
from deskhand.writing.profile.changing import require_possible_length
from deskhand.writing.profile.keys import BANNED, LENGTHS, SPELLINGS, topic_of
from deskhand.writing.profile.resolving import read_rule
from deskhand.writing.profile.rules import Rule, all_rules, new_rule
from deskhand.writing.working_copy import DRAFT_FILES


class Proposals(Model):
    proposals: list[Proposal]


class ProposalDecision(Model):
    id: str
    action: Annotated[Literal["accept", "dismiss"], Synonyms("decision", "outcome", "state")]
    layer: Annotated[Layer | None, Field(description="By default preference, or genre if one is given")] = (
        None
    )
    genre: Annotated[str | None, Field(max_length=100)] = None
    value: Annotated[
        str | None, AnyAsText, Field(description="Your own wording of its value"), Synonyms("text", "rule")
    ] = None


class Decided(Model):
    id: str
    state: Outcome
    rule: str
    added_to: str | None
    """The id of the profile's rule."""


class ResolvedProposals(Model):
    proposals: list[Decided]


def read_corrections(session: Session, arguments: Any) -> Any:
    """The habits. They are found before the call's transaction, so that no writer waits for it."""
    with session.read() as tx:
        ids = touched_by_agents(tx)
    DRAFT_FILES.pull(session, ids)
    with session.read() as tx:
        return habits_of(tx)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=read_corrections)
def find_rule_proposals(ctx: Context) -> Proposals:
    """List the rules that agents have proposed, and those that follow from corrections which you keep making
    to their text, with the evidence. No model is asked. Decide on them with resolve_rule_proposals."""
    return Proposals(proposals=open_proposals(ctx.tx, ctx.refreshed))


def _before_deciding(session: Session, arguments: Any) -> Any:
    """The person decides on what they were shown, so files are read only for an id that is not known."""
    with session.read() as tx:
        wanted = {each.id for each in arguments.proposals if not tx.count(PROPOSED_RULES, id=each.id)}
        habits = habits_of(tx) if wanted else []
        wanted -= {each.id for each in habits}
        is_known = not wanted or wanted <= {each.id for each in open_proposals(tx, habits)}
    return habits if is_known else read_corrections(session, arguments)


@tool(effect="write", idempotent=False, scope=PERSON_SCOPE, audience=PERSON_ONLY, refresh=_before_deciding)
def resolve_rule_proposals(
    ctx: Context, proposals: Annotated[list[ProposalDecision], Synonyms("items", "decisions", "ids", "rules")]
) -> ResolvedProposals:
    """Accept proposed rules into a layer of the profile, or dismiss them. Neither kind is proposed again."""
    waiting = {each.id: each for each in open_proposals(ctx.tx, ctx.refreshed)}
    return ResolvedProposals(
        proposals=[_resolve(ctx, waiting, each, f"proposals[{at}]") for at, each in enumerate(proposals)]
    )


def _resolve(ctx: Context, waiting: dict[str, Proposal], decision: ProposalDecision, field: str) -> Decided:
    if verdict := ctx.tx.get(VERDICTS, decision.id):
        problem = f"{field}.id: this proposal has been {verdict.outcome} already."
        raise Refusal("conflict", problem, "Undo that to decide again.", field=f"{field}.id")
    if (proposal := waiting.get(decision.id)) is None:
        problem = f"{field}.id: there is no such proposal."
        raise Refusal(
            "not_found",
            problem,
            Message(
                agent=f"None has the id {decision.id[:80]!r}. See those that wait with find_rule_proposals."
            ),
            field=f"{field}.id",
        )
    if decision.action == "dismiss" and (decision.layer or decision.genre or decision.value):
        raise invalid(f"{field}.action", "dismissing takes no layer, genre or value.", "Leave them out.")
    rule = _accept(ctx, proposal, decision, field) if decision.action == "accept" else None
    verdict = ctx.tx.insert(
        VERDICTS, RuleVerdict(id=proposal.id, outcome="accepted" if rule else "dismissed")
    )
    return Decided(
        id=proposal.id, state=verdict.outcome, rule=proposal.rule, added_to=rule.id if rule else None
    )


def _accept(ctx: Context, proposal: Proposal, decision: ProposalDecision, field: str) -> Rule:
    genre = decision.genre or (proposal.genre if decision.layer in (None, "genre") else None)
    layer = decision.layer or ("genre" if genre else "preference")
    is_checked = read_rule(new_rule(proposal.key, proposal.value, layer, genre)).is_checked
    key = proposal.key if is_checked and proposal.worded_by != "model" else _unused_key(ctx, proposal.key)
    rule = extend_rule(ctx, key, decision.value or proposal.value, layer, genre, field)
    require_possible_length(ctx, rule, field)
    return rule


def _unused_key(ctx: Context, wanted: str) -> str:
    """A model's choice of name must not replace or override a rule of the person's."""
    taken = {BANNED, SPELLINGS, *LENGTHS, *(rule.topic for rule in all_rules(ctx.tx).values())}
    keys = (wanted if number == 1 else f"{wanted} {number}" for number in count(1))
    return next(key for key in keys if topic_of(key) not in taken)
