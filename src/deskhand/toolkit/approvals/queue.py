"""Calls that wait for a yes. They are stored, so they survive a restart and any process can settle them."""

import json
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal

from deskhand.store import Record, Refusal, Store, Table, Transaction
from deskhand.store.messages import Message, person_wordings, with_wordings
from deskhand.toolkit.auth.tokens import TOKENS
from deskhand.toolkit.caller import Caller, Role
from deskhand.toolkit.catalog import Catalog
from deskhand.toolkit.context import Context, Session
from deskhand.toolkit.encryption import Cipher, binding
from deskhand.toolkit.write_outcome import Question

LIFETIME = timedelta(hours=24)
KEPT_FOR = timedelta(days=30)
MAX_WAITING = 100

State = Literal["pending", "expired", "denied", "stale", "sending", "failed", "done"]

_WHY_NOT_WAITING: dict[State, str] = {
    "expired": "This request expired unanswered. Nothing was done.",
    "stale": "Things have changed since this was asked, so it can no longer be approved. Nothing was done.",
}
_WORDINGS = "wordings"
"""The key, in a stored result, of its messages in the person's words."""


class Approval(Record):
    actor: str
    role: Role
    surface: str
    scopes: tuple[str, ...] | None
    group: str | None
    token_id: str | None = None
    """The token or grant that it was asked with."""
    tool: str
    fingerprint: str
    expires_at: datetime
    state: State = "pending"
    arguments: dict[str, Any] | None
    preview: dict[str, Any] | None
    sealed: bytes | None = None
    """The arguments and the preview, in their place, where a `Cipher` keeps them."""
    result: dict[str, Any] | None = None
    """As stored. Read it with `outcome`."""

    def state_at(self, now: datetime) -> State:
        return "expired" if self.state == "pending" and now >= self.expires_at else self.state

    def outcome(self) -> dict[str, Any] | None:
        """Its `result` as it was given, with each reader's wording."""
        result = dict(self.result or {})
        return with_wordings(result, result.pop(_WORDINGS, {})) or None

    def caller(self, owner: str) -> Caller:
        caller = Caller(name=self.actor, role=self.role, surface=self.surface, owner=owner, group=self.group)
        return caller.narrowed(self.scopes)


APPROVALS = Table(Approval, name="approvals", history="operational", indexes=[["state", "actor"]])


def ask(
    tx: Transaction,
    caller: Caller,
    actor: str,
    name: str,
    arguments: dict[str, Any],
    question: Question,
    cipher: Cipher | None,
) -> Approval:
    """Store a call that needs a yes. Asking the same again gives the approval that is already waiting."""
    _clear_out(tx)
    theirs = tx.values(
        APPROVALS,
        ["id", "tool", "fingerprint"],
        APPROVALS.c.expires_at > tx.now,
        state="pending",
        actor=actor,
    )
    same = next(
        (each.id for each in theirs if (each.tool, each.fingerprint) == (name, question.fingerprint)), None
    )
    if same is None and len(theirs) >= MAX_WAITING:
        problem = f"{MAX_WAITING} requests by {actor} are already waiting for approval."
        next_step = Message(agent="Ask the person to answer those first.", person="Answer those first.")
        raise Refusal("too_large", problem, next_step, limit=MAX_WAITING)
    approval = Approval(
        id=same or APPROVALS.new_id(),
        actor=actor,
        role=caller.role,
        surface=caller.surface,
        scopes=None if caller.scopes is None else tuple(sorted(caller.scopes)),
        group=caller.group,
        token_id=caller.token_id,
        tool=name,
        fingerprint=question.fingerprint,
        expires_at=tx.now + LIFETIME,
        arguments=arguments,
        preview=question.preview,
    )
    if cipher:
        plain = json.dumps([arguments, question.preview]).encode()
        sealed = cipher.encrypt(plain, binding(APPROVALS, tx.owner, approval.id))
        approval = replace(approval, arguments=None, preview=None, sealed=sealed)
    return tx.save(APPROVALS, approval)


def current(tx: Transaction, approval: Approval, cipher: Cipher | None) -> Approval:
    """As it stands now. One that waits holds no more than its token does, and ends with that token."""
    if approval.state == "pending" and approval.token_id:
        if not _is_in_force(tx, approval.token_id):
            ended = _withdrawn(approval.id).as_result()
            return replace(approval, state="failed", arguments=None, preview=None, result=ended)
        held = approval.caller(tx.owner).narrowed(tx.require(TOKENS, approval.token_id).scopes).scopes
        approval = replace(approval, scopes=None if held is None else tuple(held))
    return decrypted(tx, approval, cipher)


def waiting_ids(tx: Transaction) -> list[str]:
    """Oldest first."""
    columns = APPROVALS.c
    rows = tx.values(
        APPROVALS,
        ["id", "token_id"],
        columns.expires_at > tx.now,
        state="pending",
        order_by=[columns.created_at, columns.id],
    )
    return [row.id for row in rows if row.token_id is None or _is_in_force(tx, row.token_id)]


def withdraw_beyond(ctx: Context, scopes: Collection[str], **whose: Any) -> None:
    """End the waiting calls that need more than these scopes, so that none revives if one is given back."""
    for row in ctx.tx.values(APPROVALS, ["id", "tool"], state="pending", **whose):
        tool = ctx.service(Catalog).tools.get(row.tool)
        if not scopes or (tool and tool.scope and tool.scope not in scopes):
            settle(ctx.tx, row.id, "failed", _withdrawn(row.id).as_result())


def _is_in_force(tx: Transaction, token_id: str) -> bool:
    token = tx.get(TOKENS, token_id)
    return token is not None and token.is_good_at(tx.now)


def _withdrawn(approval_id: str) -> Refusal:
    problem = "This request ended when its agent lost the access that it had asked with. Nothing was done."
    return Refusal("forbidden", problem, "It must be let in again, and ask anew.", approval_id=approval_id)


def decrypted(tx: Transaction, approval: Approval, cipher: Cipher | None) -> Approval:
    """With its arguments and preview. One that no longer opens, since the key has changed, is stale."""
    if approval.sealed is None:
        return approval
    plain = cipher.decrypt(approval.sealed, binding(APPROVALS, tx.owner, approval.id)) if cipher else None
    if plain is None:
        return replace(approval, state="stale")
    arguments, preview = json.loads(plain)
    return replace(approval, arguments=arguments, preview=preview)


def pending(tx: Transaction, approval_id: str, cipher: Cipher | None) -> Approval:
    approval = current(tx, tx.require(APPROVALS, approval_id, field="approval_id"), cipher)
    state = approval.state_at(tx.now)
    if approval.outcome() == _withdrawn(approval.id).as_result():
        raise _withdrawn(approval.id)
    if state == "denied":
        raise denial(approval)
    if state != "pending":
        raise _not_waiting(approval.id, state)
    return approval


def _not_waiting(approval_id: str, state: State) -> Refusal:
    problem = Message(
        agent=f"The approval {approval_id} is no longer waiting: its state is {state}.",
        person=_WHY_NOT_WAITING.get(state, "This request has already been answered."),
    )
    next_step = Message(agent="Make the call again if it is still wanted.")
    return Refusal("stale", problem, next_step, approval_id=approval_id, state=state)


@contextmanager
def sending(store: Store, owner: str, approval_id: str) -> Iterator[None]:
    """Held from before an approval is `sending` until it is settled. A process that dies lets go."""
    database, name = store.open(), f"approval-{approval_id}"
    with ExitStack() as held:
        try:
            held.enter_context(database.lock(owner, name, 0))
        except TimeoutError:
            raise _not_waiting(approval_id, "sending") from None
        yield
    with suppress(Refusal), store.transaction(owner, writable=False) as tx:
        if not tx.count(APPROVALS, id=approval_id, state="pending"):
            database.retire_lock(name)


def settle_if_abandoned(session: Session, arguments: Any) -> None:
    approval_id = arguments.approval_id
    with session.read() as tx:
        if not tx.count(APPROVALS, id=approval_id, state="sending"):
            return
    # A refusal means that its sender is still at work.
    with suppress(Refusal), sending(session.runtime.store, tx.owner, approval_id), session.write() as tx:
        if tx.count(APPROVALS, id=approval_id, state="sending"):
            problem = "The program stopped while it was sending this, so some or all of it may have gone out."
            lost = Refusal("outcome_unknown", problem, "Look at how things stand before you repeat it.")
            settle(tx, approval_id, "failed", lost.as_result())


def settle(tx: Transaction, approval_id: str, state: State, result: dict[str, Any] | None) -> None:
    """The arguments and preview are dropped, since they may quote what is later erased."""
    if state in ("stale", "denied") and result:
        result = {"error": result["error"] | {"details": {"approval_id": approval_id}}}
    if result and (wordings := person_wordings(result)):
        result = result | {_WORDINGS: wordings}
    tx.update(APPROVALS, approval_id, state=state, result=result, arguments=None, preview=None, sealed=None)


def reopen(tx: Transaction, approval: Approval) -> None:
    """Have one that was being sent wait again, as it did before."""
    if tx.count(APPROVALS, id=approval.id, state="sending"):
        tx.save(APPROVALS, replace(approval, arguments=None, preview=None) if approval.sealed else approval)


def forget(tx: Transaction, cipher: Cipher | None) -> None:
    """Drop whatever approvals may still quote of records that this transaction has erased."""
    erased_ids = {record_id for _, record_id in tx.journal.erased}
    for approval in (decrypted(tx, each, cipher) for each in (tx.find(APPROVALS) if erased_ids else ())):
        if approval.state != "pending":
            settle(tx, approval.id, approval.state, None)
        elif any(each in erased_ids for each in possible_ids(approval.preview or {})):
            settle(tx, approval.id, "stale", None)


def possible_ids(preview: dict[str, Any]) -> list[str]:
    """A change names its record by `id`, and a manifest by any of its fields."""
    values = [*preview.values(), *(each.get("id") for each in preview.get("changes", ()))]
    return [each for each in values if isinstance(each, str)]


def _clear_out(tx: Transaction) -> None:
    tx.delete_all(APPROVALS, APPROVALS.c.expires_at < tx.now - KEPT_FOR)
    for expired in tx.values(APPROVALS, ["id"], APPROVALS.c.expires_at <= tx.now, state="pending"):
        settle(tx, expired.id, "expired", None)
    for row in tx.values(APPROVALS, ["id", "token_id"], APPROVALS.c.token_id.is_not(None), state="pending"):
        if not _is_in_force(tx, row.token_id):
            settle(tx, row.id, "failed", _withdrawn(row.id).as_result())


def denial(approval: Approval, preview: dict[str, Any] | None = None) -> Refusal:
    problem = Message(
        agent=f"The person said no to this {approval.tool} call, and nothing was changed.",
        person="This request has already been declined. Nothing was done.",
    )
    next_step = Message(agent="Do not try it another way; ask what they want.")
    return Refusal("denied", problem, next_step, approval_id=approval.id, preview=preview)
