"""Sending in the background, so that no call waits for a calendar."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

from deskhand.calendars.plan.source import source_of
from deskhand.calendars.plan.status import CATCH_UP_SECONDS, is_due, may_be_owed
from deskhand.calendars.plan.tables import PLAN_CALENDARS
from deskhand.integrations.tables import CONNECTIONS
from deskhand.toolkit import Refusal, Session

QUIET_SECONDS, MAX_DELAY_SECONDS = 0.5, 5
"""A burst of changes is sent as one, when it has rested or has gone on for long."""
CLOSING_SECONDS = 5

_REST_SECONDS = 60
_MAX_QUEUED_SECONDS = 600
_MAX_OWNERS_AT_ONCE = 16


@dataclass
class _Job:
    """One owner's thread, for as long as there is work."""

    is_wanted: bool = True
    woken_at: float = field(default_factory=time.monotonic)
    began_at: float | None = None
    hurry: threading.Event = field(default_factory=threading.Event)
    pulled: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class PlanSender:
    """A service of the desk's executor. It starts no thread for a desk that sends no plan."""

    def __init__(
        self,
        open_session: Callable[[str], Session],
        read_ahead: Callable[[Session], None],
        log: logging.Logger,
    ) -> None:
        self.hand_over: Callable[[], object] | None = None
        """Has another process send what is still owed when this one closes. Without it, closing waits."""
        self._open_session, self._read_ahead, self._log = open_session, read_ahead, log
        self._guard = threading.Lock()
        self._jobs: dict[str, _Job] = {}
        self._started: set[str] = set()
        self._rests_until: dict[str, float] = {}
        self._slots = threading.Semaphore(_MAX_OWNERS_AT_ONCE)
        self._stop = threading.Event()

    def resume(self, session: Session) -> None:
        self._started.add(session.caller.owner)
        if _has_work(session, or_due=False):
            self.wake(session.caller.owner)

    def catch_up(self, owner: str, seconds: float) -> bool:
        """Start an exchange, if one is due. Says whether the calendar's moves were followed in time."""
        job = self.wake(owner, at_once=bool(seconds))
        deadline = (job.began_at or time.monotonic()) + min(seconds, CATCH_UP_SECONDS)
        return job.pulled.wait(max(deadline - time.monotonic(), 0))

    @contextmanager
    def keeping_up(
        self, seconds: float = 2, owners: Callable[[], Iterable[str]] | None = None
    ) -> Iterator[None]:
        """For a process that stays: follow the calendars, retry, and send what other processes left.

        With no `owners`, it is for those that have made a call, so it does not open the store by itself.
        """
        ended = threading.Event()

        def look() -> None:
            while not ended.wait(seconds):
                with suppress(Refusal):  # The store is away, which each call says.
                    for owner in filter(self._is_rested, owners() if owners else list(self._started)):
                        with self._logging_errors(owner):
                            if owner not in self._jobs and _has_work(self._open_session(owner), or_due=True):
                                self.wake(owner)

        thread = threading.Thread(target=look, name="deskhand-plan-clock", daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def send_owed(
        self, owner: str, on_pulled: Callable[[], None] = lambda: None, seconds_for_queue: float = 0
    ) -> None:
        """What the background does. At most one process waits for another, since it sends for them all."""
        from deskhand.calendars.plan.own_calendar import LOCK
        from deskhand.calendars.plan.sync import sync_all

        session = self._open_session(owner)
        with suppress(TimeoutError), ExitStack() as queue:
            queue.enter_context(session.lock(f"{LOCK}-queue", seconds_for_queue))
            with session.lock(LOCK, _MAX_QUEUED_SECONDS):
                queue.close()
                if not (self._stop.is_set() or sync_all(session, self._stop, on_pulled, force=False)):
                    self._rests_until[owner] = time.monotonic() + _REST_SECONDS

    def close(self) -> None:
        jobs, deadline = list(self._jobs.values()), time.monotonic() + CLOSING_SECONDS
        if jobs and self.hand_over:
            self._stop.set()
            self.hand_over()
            return
        for job in jobs:
            job.hurry.set()
            job.ended.wait(max(deadline - time.monotonic(), 0))
        if self._jobs:
            self._stop.set()

    def wake(self, owner: str, *, at_once: bool = False) -> _Job:
        with self._guard:
            if not (job := self._jobs.get(owner)):
                job = self._jobs[owner] = _Job()
                threading.Thread(
                    target=self._work, args=(owner, job), name="deskhand-plan", daemon=True
                ).start()
            job.is_wanted, job.woken_at = True, time.monotonic()
        if at_once:
            job.hurry.set()
        return job

    def _work(self, owner: str, job: _Job) -> None:
        while True:
            latest = time.monotonic() + MAX_DELAY_SECONDS
            while (left := min(job.woken_at + QUIET_SECONDS, latest) - time.monotonic()) > 0:
                if not job.is_wanted or job.hurry.wait(left):
                    break
            with self._guard:
                if not job.is_wanted or self._stop.is_set():
                    del self._jobs[owner]
                    job.pulled.set()
                    job.ended.set()
                    return
                job.is_wanted, job.began_at = False, time.monotonic()
                is_for_a_call = job.hurry.is_set()  # Which then reads the calendars itself.
                job.pulled.clear()
                job.hurry.clear()
            with self._slots, self._logging_errors(owner):
                if _has_work(session := self._open_session(owner), or_due=True):
                    # A call must not take a full queue for an answer, so this outlasts its wait.
                    self.send_owed(owner, job.pulled.set, 2 * CATCH_UP_SECONDS if is_for_a_call else 0)
                    job.pulled.set()
                    if not (is_for_a_call or self._stop.is_set()):
                        self._read_ahead(session)
            job.pulled.set()

    def _is_rested(self, owner: str) -> bool:
        return time.monotonic() >= self._rests_until.get(owner, 0)

    @contextmanager
    def _logging_errors(self, owner: str) -> Iterator[None]:
        try:
            yield
        except Exception:  # noqa: BLE001 - It is logged, and what is owed stays owed.
            self._rests_until[owner] = time.monotonic() + _REST_SECONDS
            if not self._stop.is_set():
                self._log.exception("The plan could not be sent")


def _has_work(session: Session, *, or_due: bool) -> bool:
    with session.read() as tx:
        calendars = [tx.get(PLAN_CALENDARS, each.id) for each in tx.find(CONNECTIONS, sends_plan=True)]
        return any(
            (or_due and is_due(tx, each)) or may_be_owed(tx, source_of(session), each) for each in calendars
        )


def plan_changed(session: Session, _: Collection[str]) -> None:
    """A `Sync`'s push, for a desk that has ever sent a plan."""
    with suppress(LookupError):
        session.service(PlanSender).wake(session.caller.owner)


def resume_sending(session: Session) -> None:
    with suppress(LookupError):  # An executor of the desk's tools that is no desk sends nothing.
        session.service(PlanSender).resume(session)
