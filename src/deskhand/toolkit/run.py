"""One call, once its tool is found: scope, validate, run, approve and commit, as in docs/architecture.md."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from deskhand.store import Effect, First, Origin, Refusal, Transaction
from deskhand.store.errors import Misuse
from deskhand.store.messages import Message, joined
from deskhand.store.store import TRACES_LEFT
from deskhand.toolkit.approvals.queue import Approval, forget, pending, settle
from deskhand.toolkit.auth.agents import AgentRegistry
from deskhand.toolkit.caller import Caller, Grant
from deskhand.toolkit.catalog import Catalog
from deskhand.toolkit.context import NOT_PASSED_ON, Context, Runtime, Session
from deskhand.toolkit.schemas.arguments import validate
from deskhand.toolkit.schemas.models import Manifest
from deskhand.toolkit.stored_tool import StoredTool
from deskhand.toolkit.tool import Tool
from deskhand.toolkit.write_outcome import (
    Question,
    Result,
    WriteOutcome,
    as_json,
    dry_run_result,
    question_about,
)

_Push = Callable[[Session, list[str]], None]


@dataclass(frozen=True)
class Yes:
    """The person's answer to a call that was waiting."""

    approval: Approval
    secret: str | None = field(repr=False)
    progress: Callable[[str], None]


@dataclass
class NeedsYes(Exception):
    """Leaves the transaction, and so rolls it back, because the call needs a yes first."""

    actor: str
    arguments: dict[str, Any]
    question: Question


@dataclass
class Run:
    """A call that is made for the first time, or again with a `yes`."""

    runtime: Runtime
    catalog: Catalog
    agents: AgentRegistry
    failure: Callable[[Exception], Result]
    caller: Caller
    tool: Tool
    raw_arguments: Any = field(repr=False)
    yes: Yes | None = None
    is_sending: bool = field(default=False, init=False)
    warnings: list[str] = field(default_factory=list, init=False)

    def execute(self) -> Result:
        match self.tool.effect:
            case "read":
                result = self._read()
            case "write" | "destructive":
                result = self._write()
            case "outward":
                result = self._outward()
        return self._with_warnings(result)

    def question(self) -> Question | None:
        """What the call would ask now, if anything. Nothing is stored or sent."""
        is_outward = self.tool.effect == "outward"
        with self._scope_and_validate(writable=not is_outward) as ctx:
            output = self._run(ctx)
            if not is_outward:
                return WriteOutcome(ctx, output).as_question()
            return question_about(output) if isinstance(output, Manifest) else None

    def _read(self) -> Result:
        with self._scope_and_validate(writable=False) as ctx:
            return self._nothing_to_do(self._run(ctx))

    def _write(self) -> Result:
        with self._scope_and_validate(writable=True) as ctx:
            outcome = WriteOutcome(ctx, self._run(ctx))
            if ctx.dry_run:
                return outcome.as_dry_run()
            if self.yes or self._needs_approval(ctx):
                self._approve(ctx, outcome.as_question())
            pushes = list(self._pushes(ctx.tx, outcome.effects))
            result = self._commit(ctx, outcome.as_done())
        if ctx.tx.has_left_traces:
            ctx.warn(TRACES_LEFT)
        for push, ids in pushes:
            self._follow(ctx.grant, push, ids)
        for work in ctx.following:
            self._follow(ctx.grant, work)
        return result

    def _outward(self) -> Result:
        with self._scope_and_validate(writable=bool(self.yes)) as ctx:
            manifest = self._run(ctx)
            if not isinstance(manifest, Manifest):
                return self._nothing_to_do(manifest)
            if ctx.dry_run:
                return dry_run_result({}, manifest.summary, as_json(manifest))
            if self.yes or not (isinstance(self.tool, StoredTool) and self.tool.is_allowed(ctx.tx)):
                yes = self._approve(ctx, question_about(manifest), **manifest.pinned_arguments())
                settle(ctx.tx, yes.approval.id, "sending", None)
                ctx.tx.commit()
        return self._send(ctx.grant, manifest)

    # Scope and validate

    @contextmanager
    def _scope_and_validate(self, *, writable: bool) -> Iterator[Context]:
        """Opens the call's transaction, which rolls back unless it is committed."""
        refreshed = self._refresh()
        with self.runtime.store.transaction(
            self.caller.owner,
            writable=writable,
            for_agent=self.caller.role != "person",
            needing=[*self.agents.records_of(self.caller), *(self.runtime.push_conditions * writable)],
            asking=self._first_read(),
        ) as tx:
            if self.yes:
                pending(tx, self.yes.approval.id, self.runtime.cipher)  # Nobody has settled it meanwhile.
            grant = self._require_scope(tx)
            dry_run = bool(getattr(self._arguments, "dry_run", False))
            yield Context(self.runtime, self.caller, grant, self.warnings, tx, dry_run, refreshed)

    def _require_scope(self, tx: Transaction) -> Grant:
        grant = self.agents.grant(tx, self.caller)
        grant.require(self.tool.scope, self.tool.name)
        return grant

    @cached_property
    def _arguments(self) -> BaseModel:
        is_from_model = self.caller.role != "person"
        return validate(self.tool.arguments, self.tool.takes, self.raw_arguments, is_from_model=is_from_model)

    def _first_read(self) -> First | None:
        if self.tool.reads_first:
            with suppress(Refusal):  # Bad arguments are refused in their turn, after the scope.
                return self.tool.reads_first(self._arguments)
        return None

    def _refresh(self) -> Any:
        if self.tool.refresh is None:
            return None
        try:
            if self.tool.refresh_if and not self.tool.refresh_if(self._arguments):
                return None
        except Refusal:
            return None  # Bad arguments are refused in their turn, after the scope.
        needing = self.agents.records_of(self.caller)
        with self.runtime.store.transaction(self.caller.owner, writable=False, needing=needing) as tx:
            grant = self._require_scope(tx)
        return self.tool.refresh(self._session(grant, is_approved=bool(self.yes)), self._arguments)

    # Run

    def _run(self, ctx: Context) -> BaseModel | None:
        arguments = {name: value for name, value in vars(self._arguments).items() if name != "dry_run"}
        writes = self.tool.effect in ("write", "destructive")
        try:
            with ctx.tx.lent_to_tool(read_only=not writes):
                output = self.tool.function(ctx, **arguments)
                ctx.tx.check()
                for policy in self.catalog.policies if writes else ():
                    policy(ctx)
        except Refusal as refusal:
            if self.yes and refusal.code not in ("forbidden", "unavailable"):
                raise _stale(self.yes.approval, refusal.as_result()) from None
            raise
        except Misuse as misuse:
            problem = f"The tool {self.tool.name} is not well defined, so nothing was stored. {misuse}"
            raise Refusal("forbidden", problem, "Only its author can fix this.", retry=False) from None
        return output

    # Approve

    def _needs_approval(self, ctx: Context) -> bool:
        if self.caller.role == "person":
            return False
        unwaived = self.tool.effect == "destructive" and self.tool.name not in ctx.grant.waivers
        return bool(ctx.approval_reason) or (unwaived and ctx.tx.has_changes)

    def _approve(self, ctx: Context, question: Question, /, **pinned: Any) -> Yes:
        """Goes on only with a yes to this very question."""
        if self.yes is None:
            arguments = self._arguments.model_dump(mode="json", by_alias=True, exclude_unset=True)
            raise NeedsYes(ctx.grant.actor, arguments | pinned, question)
        if question.fingerprint != self.yes.approval.fingerprint:
            raise _stale(self.yes.approval, question.preview)
        return self.yes

    def _nothing_to_do(self, output: BaseModel | None) -> Result:
        """A call that only answers cannot be what a yes was given for."""
        if self.yes:
            raise _stale(self.yes.approval, None)
        return as_json(output)

    # Commit, and only then write files or send

    def _commit(self, ctx: Context, result: Result) -> Result:
        forget(ctx.tx, self.runtime.cipher)
        if self.yes:
            settle(ctx.tx, self.yes.approval.id, "done", self._with_warnings(result))
        ctx.tx.commit(self._origin(ctx.grant), result["summary"])
        return result

    def _pushes(self, tx: Transaction, effects: Sequence[Effect[Any]]) -> Iterator[tuple[_Push, list[str]]]:
        tables = {effect.table for effect in effects}
        for sync in self.runtime.syncs:
            if sync.table in tables and sync.push and (not sync.only_with or tx.get(*sync.only_with)):
                yield sync.push, [effect.id for effect in effects if effect.table is sync.table]

    def _follow(self, grant: Grant, work: Callable[..., None], *arguments: Any) -> None:
        session = self._session(grant)
        try:
            work(session, *arguments)
        except Exception as error:  # noqa: BLE001 - The change is committed, so the call has not failed.
            cause = self.failure(error)["error"]["message"]
            session.warn(joined(NOT_PASSED_ON, cause))

    def _send(self, grant: Grant, manifest: Manifest) -> Result:
        assert self.tool.send
        # The person has said yes, and what goes out must be recorded whatever is hidden meanwhile.
        session = self._session(grant).unrestricted()
        if self.yes:
            session.progress = self.yes.progress
        self.is_sending = True
        result = as_json(self.tool.send(session, manifest))
        result.setdefault("summary", manifest.summary)
        if session.last_change_id:
            result |= {"change_id": session.last_change_id, "permanent": True}
        return result

    def _with_warnings(self, result: Result) -> Result:
        if not self.warnings:
            return result
        return result | {"warnings": [*self.warnings, *result.get("warnings", ())]}

    def _origin(self, grant: Grant) -> Origin:
        return Origin(
            grant.actor,
            self.caller.surface,
            self.tool.name,
            self.caller.group,
            destructive=self.tool.effect == "destructive",
            autosave=self.tool.autosave,
        )

    def _session(self, grant: Grant, *, is_approved: bool = False) -> Session:
        origin, secret = self._origin(grant), self.yes.secret if self.yes else None
        return Session(self.runtime, self.caller, grant, self.warnings, origin, secret, is_approved)


def _stale(approval: Approval, now: Result | None) -> Refusal:
    problem = (
        "Things have changed since this was asked, so it would no longer do what was shown. Nothing was done."
    )
    next_step = Message(agent="Make the call again for a new preview.")
    return Refusal("stale", problem, next_step, approval_id=approval.id, previewed=approval.preview, now=now)
