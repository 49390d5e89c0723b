"""Calls that wait for a yes. They are stored, so they survive a restart and any process can settle them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from deskhand.store import Record, Refusal, Table, Transaction
from deskhand.toolkit.agents import PERSON_SCOPE
from deskhand.toolkit.caller import Caller, Role
from deskhand.toolkit.context import Context
from deskhand.toolkit.models import Model
from deskhand.toolkit.tool import EVERYONE, PERSON_ONLY, tool

LIFETIME = timedelta(hours=24)
KEPT_FOR = timedelta(days=30)
MOST_WAITING = 100

State = Literal["pending", "expired", "denied", "stale", "sending", "failed", "done"]


class Approval(Record):
    actor: str
    role: Role
    surface: str
    scopes: tuple[str, ...] | None
    group: str | None
    tool: str
    fingerprint: str
    expires_at: datetime
    state: State = "pending"
    arguments: dict[str, Any] | None
    preview: dict[str, Any] | None
    result: dict[str, Any] | None = None

    def state_at(self, now: datetime) -> State:
        return "expired" if self.state == "pending" and now >= self.expires_at else self.state

    def caller(self, owner: str) -> Caller:
        caller = Caller(name=self.actor, role=self.role, surface=self.surface, owner=owner, group=self.group)
        return caller.narrowed(self.scopes)


APPROVALS = Table(Approval, name="approvals", history="operational", indexes=[["state", "actor"]])


@dataclass(frozen=True)
class Question:
    """What a call would do, to be put to the person."""

    preview: dict[str, Any]
    fingerprint: str


def ask(
    tx: Transaction, caller: Caller, actor: str, name: str, arguments: dict[str, Any], question: Question
) -> Approval:
    """Store a call that needs a yes. Asking the same again gives the approval that is already waiting."""
    _clear_out(tx)
    waiting = tx.values(
        APPROVALS,
        ["id", "tool", "fingerprint"],
        APPROVALS.c.expires_at > tx.now,
        state="pending",
        actor=actor,
    )
    same = next(
        (each.id for each in waiting if (each.tool, each.fingerprint) == (name, question.fingerprint)), None
    )
    if same is None and len(waiting) >= MOST_WAITING:
        problem = f"{MOST_WAITING} calls by {actor} are already waiting for approval."
        raise Refusal("too_large", problem, "Ask the person to answer those first.", limit=MOST_WAITING)
    approval = Approval(
        id=same or APPROVALS.new_id(),
        actor=actor,
        role=caller.role,
        surface=caller.surface,
        scopes=None if caller.scopes is None else tuple(sorted(caller.scopes)),
        group=caller.group,
        tool=name,
        fingerprint=question.fingerprint,
        expires_at=tx.now + LIFETIME,
        arguments=arguments,
        preview=question.preview,
    )
    return tx.save(APPROVALS, approval)


def pending(tx: Transaction, approval_id: str) -> Approval:
    approval = tx.require(APPROVALS, approval_id, field="approval_id")
    state = approval.state_at(tx.now)
    if state == "denied":
        raise denial(approval)
    if state != "pending":
        problem = f"The approval {approval.id} is no longer waiting: its state is {state}."
        next_step = "Make the call again if it is still wanted."
        raise Refusal("stale", problem, next_step, approval_id=approval.id, state=state)
    return approval


def settle(tx: Transaction, approval_id: str, state: State, result: dict[str, Any] | None) -> None:
    """The arguments and preview are dropped, since they may quote what is later erased."""
    if state == "stale" and result:
        result = {"error": result["error"] | {"details": {"approval_id": approval_id}}}
    tx.update(APPROVALS, approval_id, state=state, result=result, arguments=None, preview=None)


def forget(tx: Transaction, erased_ids: Collection[str]) -> None:
    """Drop whatever approvals may still quote of records that have been erased."""
    for approval in tx.find(APPROVALS):
        if approval.state != "pending":
            settle(tx, approval.id, approval.state, None)
        elif any(each in erased_ids for each in _possible_ids(approval.preview or {})):
            settle(tx, approval.id, "stale", None)


def _possible_ids(preview: dict[str, Any]) -> list[str]:
    """A change names its record by `id`, and a manifest by any of its fields."""
    values = [*preview.values(), *(each.get("id") for each in preview.get("changes", ()))]
    return [each for each in values if isinstance(each, str)]


def _clear_out(tx: Transaction) -> None:
    for old in tx.values(APPROVALS, ["id"], APPROVALS.c.expires_at < tx.now - KEPT_FOR):
        tx.delete(APPROVALS, old.id)
    for expired in tx.values(APPROVALS, ["id"], APPROVALS.c.expires_at <= tx.now, state="pending"):
        settle(tx, expired.id, "expired", None)


def denial(approval: Approval) -> Refusal:
    problem = f"The person said no to this {approval.tool} call, and nothing was changed."
    return Refusal(
        "denied", problem, "Do not try it another way; ask what they want.", approval_id=approval.id
    )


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


def _view(ctx: Context, approval: Approval) -> ApprovalView:
    state = approval.state_at(ctx.tx.now)
    return ApprovalView(
        approval_id=approval.id,
        state=state,
        actor=approval.actor,
        tool=approval.tool,
        asked_at=ctx.time.iso(ctx.tx, approval.created_at),
        expires_at=ctx.time.iso(ctx.tx, approval.expires_at) if state == "pending" else None,
        preview=approval.preview,
        result=approval.result,
    )


@tool(effect="read", idempotent=True, scope=None, audience=EVERYONE)
def get_approval(ctx: Context, approval_id: str) -> ApprovalView:
    """See whether the person has answered a call of yours that gave approval_required, and its result
    if it ran. Only they can approve; do not repeat the call or poll."""
    approval = ctx.tx.get(APPROVALS, approval_id)
    if approval is None or (ctx.caller.role != "person" and approval.actor != ctx.grant.actor):
        problem = f"approval_id: you have no approval with the id {approval_id[:80]!r}."
        raise Refusal("not_found", problem, "Use the id that approval_required gave.", field="approval_id")
    return _view(ctx, approval)


@tool(effect="read", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def list_approvals(ctx: Context) -> Approvals:
    """List the calls that are waiting for your yes, oldest first, each with its preview."""
    columns = APPROVALS.c
    waiting = ctx.tx.find(
        APPROVALS, columns.expires_at > ctx.tx.now, state="pending", order_by=[columns.created_at]
    )
    return Approvals(approvals=[_view(ctx, approval) for approval in waiting])
