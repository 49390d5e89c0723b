"""What a tool is handed: a `Context` inside its transaction, a `Session` outside it."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from deskhand.store import Origin, Refusal, Store, Table, Transaction
from deskhand.store.messages import joined
from deskhand.toolkit.caller import Caller, Grant
from deskhand.toolkit.encryption import Cipher
from deskhand.toolkit.progress import Job, Progress
from deskhand.toolkit.summaries import Summarizer
from deskhand.toolkit.timekeeper import Timekeeper

S = TypeVar("S")

NOT_PASSED_ON = "The change is stored, but not yet passed on."


@dataclass(frozen=True)
class Sync:
    """Keeps a table in step with something outside the store, whichever tool changes it, undo included."""

    table: Table[Any]
    pull: Callable[[Session, Collection[str] | None], None]
    """Brings in outside changes before these records' history is used. `None` is all; ids may be unknown."""
    push: Callable[[Session, Collection[str]], None] | None = None
    """Runs after a call's commit has changed these records. If it fails, the result gets a warning."""
    resume: Callable[[Session], None] | None = None
    """Runs before a process's first call, to finish any push that a crash cut short."""
    only_with: tuple[Table[Any], str] | None = None
    """A table and the id of a record without which there is nothing to push. It costs less than asking."""
    glance: Callable[[Session], None] | None = None
    """For a call that only reads: like a `pull` of all, but it may go by what the system says has changed."""

    def pull_all(self, session: Session, *, for_reading: bool) -> None:
        if for_reading and self.glance:
            self.glance(session)
        else:
            self.pull(session, None)


@dataclass(frozen=True)
class Runtime:
    """What all of an executor's calls share."""

    store: Store
    syncs: Sequence[Sync]
    time: Timekeeper
    services: Sequence[object]
    """The executor's catalog is among them, for the tools that grant its scopes."""
    log: logging.Logger
    forget_quotes: Callable[[Transaction, Cipher | None], None]
    """Before a commit, for what waiting calls hold of the records that it erases."""
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def push_conditions(self) -> list[tuple[Table[Any], str]]:
        """Those that can be read as a call begins: a plugin's table may be missing."""
        records = dict.fromkeys(sync.only_with for sync in self.syncs if sync.only_with)
        return [each for each in records if each[0].name in self.store.plugins.own_tables]

    @property
    def cipher(self) -> Cipher | None:
        return next((each for each in self.services if isinstance(each, Cipher)), None)


@dataclass
class _CallBase:
    runtime: Runtime
    caller: Caller
    grant: Grant
    warnings: list[str]

    @property
    def time(self) -> Timekeeper:
        return self.runtime.time

    def service(self, kind: type[S]) -> S:
        """The object of this class that the executor was opened with."""
        for service in self.runtime.services:
            if isinstance(service, kind):
                return service
        raise LookupError(f"The executor was opened without a {kind.__name__} among its services.")

    def warn(self, sentence: str) -> None:
        """Add to the `warnings` of the call's result."""
        if sentence not in self.warnings:
            self.warnings.append(sentence)

    def working(self, doing: str, total: int = 0) -> AbstractContextManager[Job]:
        """Around work that may take long. After a second, the person sees `doing` and the job's count."""
        return self.runtime.progress.job(self.caller.owner, doing, total)


@dataclass
class Context(_CallBase):
    """A tool's view of its call. Touch no file and no network here: the transaction may yet roll back."""

    tx: Transaction
    dry_run: bool
    refreshed: Any
    """What the tool's `refresh` returned."""
    approval_reason: str | None = field(default=None, init=False)
    following: list[Callable[[Session], None]] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.tx.caller_holds = self.grant.holds

    def require_approval(self, reason: str) -> None:
        """Make an agent's call wait for a yes, whatever the tool's effect and the agent's waivers."""
        self.approval_reason = reason

    def afterwards(self, work: Callable[[Session], None]) -> None:
        """Have it run once the call is committed, and before it returns, as a `Sync`'s push is."""
        self.following.append(work)


@dataclass
class Session(_CallBase):
    """For work on files and other services, which opens short transactions of its own."""

    origin: Origin
    secret: str | None = field(default=None, repr=False)
    """What the person typed when approving, if they were asked for it."""
    is_approved: bool = False
    """Whether the call is being run on a yes. A `refresh` may then check that it could be sent."""
    progress: Callable[[str], None] = lambda sentence: None
    """Tells whoever approved how a long send is getting on."""
    last_change_id: str | None = field(default=None, init=False)
    is_unrestricted: bool = False
    _outer: Transaction | None = None

    @property
    def for_agent(self) -> bool:
        """Whether its transactions see only what the tables' `agents_see` lets them."""
        return self.caller.role != "person" and not self.is_unrestricted

    def refresh_visibility(self, *, for_reading: bool = False) -> None:
        """Bring up to date what agents may see. It warns of nothing: the caller may hold no scope for it."""
        for sync in self.runtime.syncs:
            if sync.table.agents_see:
                with suppress(Refusal):
                    sync.pull_all(replace(self, warnings=[]), for_reading=for_reading)

    def unrestricted(self) -> Session:
        """One that sees every record, for keeping them all in step. Pass on nothing that it reads."""
        return replace(self, is_unrestricted=True)

    @property
    def log(self) -> logging.Logger:
        return self.runtime.log

    @property
    def now(self) -> datetime:
        return self.runtime.store.clock()

    def lock(self, name: str, seconds: float) -> AbstractContextManager[object]:
        """One owner's lock among all processes. Raises `TimeoutError` if it stays taken for `seconds`."""
        return self.runtime.store.open().lock(self.caller.owner, name, seconds)

    def erasing(self, seconds: float) -> AbstractContextManager[None]:
        """Around many writes that erase, to clear the store's file once. Otherwise it is like `lock`."""
        return self.runtime.store.erasing(self.caller.owner, seconds, self.warn)

    @property
    def is_undoing(self) -> bool:
        """Whether the call is an undo or a redo."""
        return self.origin.tool in ("undo_changes", "redo_changes")

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction(writable=False)

    @contextmanager
    def write(self, origin: Origin | None = None) -> Iterator[Transaction]:
        """Commits on leaving, as a change of the caller's unless `origin` says whose it is."""
        with self._transaction(writable=True) as tx:
            yield tx
            summary = Summarizer(tx, self.time).sentence(tx.effects)
            self.runtime.forget_quotes(tx, self.runtime.cipher)
            change_id = tx.commit(origin or self.origin, summary)
        self.last_change_id = change_id or self.last_change_id

    @contextmanager
    def in_one_commit(self) -> Iterator[None]:
        """Each `write` within is still a change of its own, but all are stored on leaving, or none.

        Let any error in a `write` pass, and do nothing outside the store that counts on one being stored.
        """
        with self._transaction(writable=True) as tx:
            around, self._outer = self._outer, tx
            try:
                yield
            finally:
                self._outer = around
            tx.commit()

    @contextmanager
    def aside(self, name: str, *, can_undo: bool = True) -> Iterator[Context]:
        """Like `write`, for what follows from a call: a change of its own, with `name` as its tool."""
        origin = replace(self.origin, tool=name, undo=self.origin.undo if can_undo else "never")
        with replace(self).write(origin) as tx:
            yield Context(self.runtime, self.caller, self.grant, self.warnings, tx, False, None)

    def continuing(
        self, number: int, group: str | None = None, *, tool: str | None = None
    ) -> AbstractContextManager[Transaction]:
        """Like `write`, for a part of that change: work that would have kept other writers waiting.

        An undo takes the parts back with the whole. Those with a `group` it may leave to their `Sync`.
        """
        with self.read() as tx:
            whole = tx.past.change(number)
        origin = Origin(whole.actor, whole.surface, tool or whole.tool, group, undo="never", part_of=number)
        return replace(self).write(origin)

    def take_back(self, part: int, *, undo: int) -> tuple[list[str], bool]:
        """Reverse a part, as a part of that undo or redo. Gives the ids that changed, and if any was kept."""
        from deskhand.store.undo.planner import plan, reverse

        with self.read() as tx:
            ahead = plan(tx, tx.history.entries_of(part))
            target, kind = tx.past.change(part), tx.past.change(undo).kind
        with self.continuing(undo, target.group) as tx:
            reversal = reverse(tx, kind, [target], tx.history.entries_of(part), ahead=ahead)
            return [effect.id for effect in tx.effects], bool(reversal.kept)

    def pass_on(self, table: Table[Any], ids: Collection[str]) -> None:
        """Have each `Sync` of a table push these records, as it does those that a call changes itself."""
        for sync in (each for each in self.runtime.syncs if ids and each.table is table):
            with self.read() as tx:
                is_wanted = not sync.only_with or tx.get(*sync.only_with)
            try:
                if sync.push and is_wanted:
                    sync.push(self, ids)
            except Refusal as refusal:
                self.warn(joined(NOT_PASSED_ON, refusal.message))

    def _transaction(self, *, writable: bool) -> AbstractContextManager[Transaction]:
        if self._outer:
            return nullcontext(self._outer.nested(writable=writable))
        return self.runtime.store.transaction(self.caller.owner, writable=writable, for_agent=self.for_agent)
