"""The tools that show what waits for a yes, and what came of it."""

from dataclasses import replace
from typing import Any

from deskhand.store import Message, Refusal, Transaction
from deskhand.toolkit.approvals.queue import (
    APPROVALS,
    Approval,
    State,
    current,
    possible_ids,
    settle_if_abandoned,
    waiting_ids,
)
from deskhand.toolkit.auth.agents import PERSON_SCOPE
from deskhand.toolkit.context import Context, Session
from deskhand.toolkit.schemas.models import Model
from deskhand.toolkit.tool import EVERYONE, PERSON_ONLY, tool


class ApprovalView(Model):
    approval_id: str
    state: State
    actor: str
    tool: str
    asked_at: str
    expires_at: str | None
    preview: dict[str, Any] | None
    result: dict[str, Any] | None


class Approvals(Model):
    approvals: list[ApprovalView]


def _is_about_hidden(tx: Transaction, approval: Approval) -> bool:
    if not tx.for_agent:
        return False
    change_id = (approval.result or {}).get("change_id")
    if change_id and tx.history.change_by_id(change_id) is None:
        return True
    named = possible_ids(approval.preview or {})
    return any(tx.hides(table, each) for table in tx.tables.values() if table.journaled for each in named)


def _view(ctx: Context, approval: Approval) -> ApprovalView:
    approval = current(ctx.tx, approval, ctx.runtime.cipher)
    state = approval.state_at(ctx.tx.now)
    if _is_about_hidden(ctx.tx, approval):
        approval = replace(approval, preview=None, result=None)
    return ApprovalView(
        approval_id=approval.id,
        state=state,
        actor=approval.actor,
        tool=approval.tool,
        asked_at=ctx.time.iso(ctx.tx, approval.created_at),
        expires_at=ctx.time.iso(ctx.tx, approval.expires_at) if state == "pending" else None,
        preview=approval.preview,
        result=approval.outcome(),
    )


def _before_answering(session: Session, arguments: Any) -> None:
    settle_if_abandoned(session, arguments)
    if session.for_agent:
        session.refresh_visibility(for_reading=True)


@tool(effect="read", idempotent=True, scope=None, audience=EVERYONE, refresh=_before_answering)
def get_approval(ctx: Context, approval_id: str) -> ApprovalView:
    """See whether the person has answered a call of yours that gave approval_required, and its result
    if it ran. Only they can approve; do not repeat the call or poll."""
    approval = ctx.tx.get(APPROVALS, approval_id)
    if approval is None or (ctx.caller.role != "person" and approval.actor != ctx.grant.actor):
        problem = Message(
            agent=f"approval_id: you have no approval with the id {approval_id[:80]!r}.",
            person="There is no such request.",
        )
        next_step = Message(agent="Use the id that approval_required gave.")
        raise Refusal("not_found", problem, next_step, field="approval_id")
    return _view(ctx, approval)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def list_approvals(ctx: Context) -> Approvals:
    """List the calls that are waiting for your yes, oldest first, each with its preview."""
    views = (_view(ctx, ctx.tx.require(APPROVALS, each)) for each in waiting_ids(ctx.tx))
    return Approvals(approvals=[view for view in views if view.state == "pending"])
