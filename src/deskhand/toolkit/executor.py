"""The executor: the one way in which any caller runs any tool."""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from deskhand.store import Message, Migrations, Origin, Refusal, Store
from deskhand.store.store import Clock, system_clock
from deskhand.store.table import new_id
from deskhand.toolkit.approvals.queue import (
    APPROVALS,
    Approval,
    State,
    ask,
    denial,
    forget,
    pending,
    reopen,
    sending,
    settle,
)
from deskhand.toolkit.auth.agents import AgentRegistry
from deskhand.toolkit.built_in import BUILT_IN
from deskhand.toolkit.caller import LOCAL_OWNER, Caller, Grant
from deskhand.toolkit.catalog import Catalog, Prompt
from deskhand.toolkit.context import Runtime, Session
from deskhand.toolkit.result_size import call_within_limit
from deskhand.toolkit.run import NeedsYes, Run, Yes
from deskhand.toolkit.timekeeper import Timekeeper
from deskhand.toolkit.tool import Tool
from deskhand.toolkit.write_outcome import Result

_STATE_AFTER: dict[str | None, State] = {None: "done", "stale": "stale"}


class Executor:
    """Runs a catalog's tools on a store. Threads may share one.

    `call`, `approve` and `deny` never raise: a failure is a result with an `error`.
    """

    def __init__(
        self,
        catalog: Catalog,
        location: Path | str,
        *,
        migrations: Sequence[Migrations] = (),
        services: Sequence[object] = (),
        timekeeper: Timekeeper | None = None,
        clock: Clock = system_clock,
        where_to_approve: str | Callable[[], str] = "in the app",
        approval_url: Callable[[str], str | None] = lambda approval_id: None,
        running_group: Callable[[str], str | None] = lambda agent: None,
        log: logging.Logger | None = None,
    ) -> None:
        """Nothing is read or written until the first call.

        Args:
            catalog: The app's tools. The history, approval and agent tools are added to them.
            location: A SQLite file, or a PostgreSQL URL.
            migrations: The history of the tables whose catalog carries none. With neither, new tables and
                fields are added.
            services: Objects that tools get from `Context.service`.
            timekeeper: Reads and words times, where that should be in the person's own zone.
            where_to_approve: Completes "The person can answer …". `{id}` stands for the approval's id.
                A function is asked each time.
            approval_url: Gives, for an approval's id, the page that shows it, if there is one now.
                Agents are told the address, so it must grant nothing.
            running_group: Gives, for an agent's name, the group that its changes join just now, if any.
        """
        self.catalog = catalog + BUILT_IN
        self.catalog.check_complete()
        histories = list(dict.fromkeys([*BUILT_IN.migrations, *self.catalog.migrations, *migrations]))
        unmigrated = [] if migrations else self.catalog.tables_of(None)
        tables = self.catalog.tables.values()
        self.store = Store(location, tables, histories, unmigrated=unmigrated, clock=clock)
        self.log = log or logging.getLogger("deskhand")
        time = timekeeper or Timekeeper()
        self._runtime = Runtime(
            self.store, self.catalog.syncs, time, [self.catalog, *services], self.log, forget
        )
        self.progress = self._runtime.progress
        self.store.working = self.progress.job
        self._agents = AgentRegistry(self.catalog, self.store)
        self._where_to_approve = where_to_approve
        self._approval_url = approval_url
        self._running_group = running_group
        self._started: set[str] = set()

    def start(self, owner: str = LOCAL_OWNER) -> None:
        """Open the store and finish what a crash left owed, as a first call does. May raise a `Refusal`."""
        self.store.open()
        self._started.add(owner)
        session = self.session(owner, "start")
        for resume in filter(None, (sync.resume for sync in self.catalog.syncs)):
            try:
                resume(session)
            except Refusal as refusal:
                # Tools that need the same thing will say so, and the others must go on working.
                self.log.warning("Left for later: %s", refusal)

    def session(self, owner: str, purpose: str) -> Session:
        """For work of the person's own that cannot be a tool's, such as storing an upload."""
        person = Caller.person(owner=owner)
        grant = Grant(person.name, frozenset(self.catalog.scopes))
        return Session(self._runtime, person, grant, [], Origin(person.name, person.surface, purpose))

    def tools_for(self, caller: Caller) -> list[Tool]:
        """The tools that this caller can call now. Raises a `Refusal` if the store cannot be read."""
        scopes = self._agents.scopes(caller)
        offered = [*self.catalog.offered_to(caller.role), *self._stored_tools(caller).values()]
        return [tool for tool in offered if tool.scope is None or tool.scope in scopes]

    def prompts_for(self, caller: Caller) -> list[Prompt]:
        scopes = self._agents.scopes(caller)
        return [prompt for prompt in self.catalog.prompts if prompt.scope is None or prompt.scope in scopes]

    def call(self, caller: Caller, name: str, arguments: Any = None) -> Result:
        """Run one tool. `arguments` is an object, or JSON text for one."""

        def run(arguments: Any) -> Result:
            return self._answer(lambda: self._call(caller, name, arguments))

        tool = self.catalog.tools.get(name)
        return call_within_limit(run, tool, arguments) if tool and caller.role == "agent" else run(arguments)

    def approve(
        self,
        approval_id: str,
        *,
        by: Literal["person", "client"],
        owner: str = LOCAL_OWNER,
        secret: str | None = None,
        progress: Callable[[str], None] = lambda sentence: None,
        can_ask_again: bool = False,
    ) -> Result:
        """Run a waiting call once, if it would still do what its preview said.

        Call this only with an answer that came from outside any agent's reach. `by` is `person` where the
        program asked them itself, and `client` for a yes that was passed on, which cannot send anything out.
        With `can_ask_again`, an idempotent call that fails with the `secret` goes on waiting for another.
        """
        return self._answer(lambda: self._approve(approval_id, by, owner, secret, progress, can_ask_again))

    def is_stale(self, approval_id: str, *, owner: str = LOCAL_OWNER) -> bool:
        """Whether a waiting call would no longer do what its preview says. May raise a `Refusal`."""
        with self.store.transaction(owner, writable=False) as tx:
            approval = pending(tx, approval_id, self._runtime.cipher)
        try:
            question = self._find(approval.caller(owner), approval.tool, approval.arguments).question()
        except Refusal as refusal:
            return refusal.code != "unavailable"
        return question is None or question.fingerprint != approval.fingerprint

    def deny(self, approval_id: str, *, owner: str = LOCAL_OWNER) -> Result:
        """Refuse a waiting call. Under `result` is the `denied` error that its caller is to get."""
        return self._answer(lambda: self._deny(approval_id, owner))

    def failure(self, error: Exception) -> Result:
        """Any exception as a result that is safe to show."""
        if isinstance(error, Refusal):
            return error.as_result()
        # The exception's own text may hold anything, so it goes to the log alone.
        reference = new_id("e")
        self.log.error(
            "Unexpected error %s", reference, extra={"fields": {"reference": reference}}, exc_info=error
        )
        problem = "Something went wrong inside the program."
        next_step = Message(
            agent=f"Do not repeat the call; tell the person to look for {reference} in the log.",
            person=f"Look for {reference} in the log.",
        )
        return Refusal("internal", problem, next_step, reference=reference, retry=False).as_result()

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, caller: Caller, name: str, arguments: Any) -> Result:
        if caller.role == "agent" and not caller.group and (group := self._running_group(caller.name)):
            caller = replace(caller, group=group, has_joined_group=True)
        run = self._find(caller, name, arguments)
        try:
            try:
                return run.execute()
            except Refusal as refusal:
                if not (run.is_sending and refusal.code == "stale"):
                    raise
            # The tool is no longer the one that had a standing yes, so this time it asks.
            return self._find(caller, name, arguments).execute()
        except NeedsYes as needed:
            # An outward call's arguments may hold a private address.
            cipher = self._runtime.cipher if run.tool.effect == "outward" else None
            with self.store.write(caller.owner) as tx:
                approval = ask(tx, caller, needed.actor, name, needed.arguments, needed.question, cipher)
            preview, where = needed.question.preview, self._where_to_answer(approval.id)
            waiting = f"yes, and nothing has been done yet: {preview['summary']}"
            url = self._approval_url(approval.id)
            can_answer = f"Give the person the link {url} to it. They can also" if url else "The person can"
            raise Refusal(
                "approval_required",
                Message(agent=f"This needs the person's {waiting}", person=f"This needs your {waiting}"),
                Message(
                    agent=f"{can_answer} answer {where}; get_approval then gives the outcome.",
                    terminal=f"You can answer {where}.",
                ),
                approval_id=approval.id,
                preview=preview,
                where=where,
                **({"url": url} if url else {}),
            ) from None

    def _where_to_answer(self, approval_id: str) -> str:
        where = self._where_to_approve
        return (where if isinstance(where, str) else where()).format(id=approval_id)

    def _approve(
        self,
        approval_id: str,
        by: str,
        owner: str,
        secret: str | None,
        progress: Callable[[str], None],
        can_ask_again: bool,
    ) -> Result:
        if by not in ("person", "client"):
            problem = "by: this says how the yes came, not who gave it."
            raise Refusal("invalid_arguments", problem, 'Give "person" or "client".', field="by")
        with self.store.transaction(owner, writable=False) as tx:
            approval = pending(tx, approval_id, self._runtime.cipher)
        run = self._find(
            approval.caller(owner), approval.tool, approval.arguments, Yes(approval, secret, progress)
        )
        if run.tool.effect == "outward" and by != "person":
            problem = Message(
                agent="This call sends something out, so only the person's own yes can settle it."
            )
            where = self._where_to_answer(approval.id)
            raise Refusal(
                "forbidden", problem, Message(agent=f"They can answer {where}."), approval_id=approval.id
            )
        with sending(self.store, owner, approval.id) if run.tool.effect == "outward" else nullcontext():
            result = self._answer(run.execute)
            is_turned_away = result.get("error", {}).get("code") == "unavailable"
            if can_ask_again and secret and is_turned_away and run.tool.idempotent:
                with self.store.write(owner) as tx:
                    reopen(tx, approval)
            else:
                self._record(run, approval, owner, result)
        return result

    def _record(self, run: Run, approval: Approval, owner: str, result: Result) -> None:
        code = result.get("error", {}).get("code")
        # A call that could not be tried, because a folder or the store was away, goes on waiting.
        if run.is_sending or code not in (None, "unavailable"):
            with self.store.write(owner) as tx:
                # Another process may have settled it meanwhile.
                ours = "sending" if run.is_sending else "pending"
                if tx.require(APPROVALS, approval.id).state == ours:
                    settle(tx, approval.id, _STATE_AFTER.get(code, "failed"), result)
            self._scrub_after(approval)

    def _deny(self, approval_id: str, owner: str) -> Result:
        with self.store.write(owner) as tx:
            approval = pending(tx, approval_id, self._runtime.cipher)
            preview = None if self._is_outward(approval) else approval.preview
            result = denial(approval, preview).as_result()
            settle(tx, approval_id, "denied", result)
        self._scrub_after(approval)
        summary = f"Denied {approval.tool} for {approval.actor}."
        return {"approval_id": approval_id, "state": "denied", "summary": summary, "result": result}

    def _scrub_after(self, approval: Approval) -> None:
        if self._is_outward(approval):
            self.store.open().scrub()

    def _is_outward(self, approval: Approval) -> bool:
        """The arguments and the preview of such a call may hold a private address."""
        tool = self.catalog.tools.get(approval.tool)
        return tool is None or tool.effect == "outward"  # Every stored tool is outward.

    def _stored_tools(self, caller: Caller) -> dict[str, Tool]:
        if caller.role != "assistant" or not self.catalog.tool_sources:
            return {}
        with self.store.transaction(caller.owner, writable=False) as tx:
            found = [tool for source in self.catalog.tool_sources for tool in source(tx)]
        return {tool.name: tool for tool in found if tool.name not in self.catalog.tools}

    def _find(self, caller: Caller, name: str, arguments: Any, yes: Yes | None = None) -> Run:
        stored = {} if name in self.catalog.tools else self._stored_tools(caller)
        tool = stored.get(name) or self.catalog.find(name, caller.role)
        if caller.owner not in self._started:
            self.start(caller.owner)
        self._agents.enrol(caller)
        return Run(self._runtime, self.catalog, self._agents, self.failure, caller, tool, arguments, yes)

    def _answer(self, work: Callable[[], Result]) -> Result:
        try:
            return work()
        except Exception as error:  # noqa: BLE001 - `failure` logs it.
            return self.failure(error)
