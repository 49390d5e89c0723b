"""Authenticating a bearer token: whose it is, and whether the token has asked too much."""

import asyncio
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from weakref import WeakValueDictionary

import anyio.to_thread

from deskhand.store import Message, Refusal, Store
from deskhand.toolkit.auth import tokens
from deskhand.toolkit.auth.tokens import TOKENS, Token
from deskhand.toolkit.caller import Caller
from deskhand.toolkit.presumption import Presumption

MAX_CONCURRENT_REQUESTS = 6
"""Requests of one token that a process works on together, so that a flood holds few of its threads."""

_NOTE_USE_EVERY = timedelta(minutes=5)
_REPORTS_PER_ALLOWANCE = 50
_MAX_REMEMBERED = 1000


class Unauthenticated(Refusal):
    def __init__(self) -> None:
        next_step = Message(
            agent="Sign in again, or ask the person for a new token.", person="Sign in again."
        )
        super().__init__("forbidden", "This needs a valid token.", next_step)


class RateLimited(Refusal):
    def __init__(self, limit: int, now: datetime) -> None:
        self.seconds = 60 - now.second
        problem = f"This token has made the {limit:,} requests that it may make in a minute."
        next_step = Message(f"Wait {self.seconds} s.", agent="Put like items in one call.")
        super().__init__("unavailable", problem, next_step, retry=True, retry_after=self.seconds, limit=limit)


class Authenticator:
    """Reads the token's row at every request, so revoking or narrowing it holds at once in every process.

    A request that is `presumed` good has it read by its own call instead.

    Requests are counted in memory and added to that row in batches. So light use writes nothing, and each
    further process lets through at most a fiftieth more than the limit.
    """

    def __init__(self, store: Store, requests_per_minute: int) -> None:
        self._store = store
        self._limit = requests_per_minute
        self._batch = max(1, requests_per_minute // _REPORTS_PER_ALLOWANCE)
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._minute: datetime | None = None
        self._unreported: Counter[str] = Counter()
        self._reported: Counter[str] = Counter()
        self._last_read: dict[str, tuple[Caller, Token, Token]] = {}
        """By its id: whom a token let in, the token, and the grant that it ends with or itself."""

    def request_slot(self, authorization: str) -> asyncio.Semaphore:
        """Entering it waits until this token has fewer than `MAX_CONCURRENT_REQUESTS` requests under way."""
        return self._slots.setdefault(bearer(authorization), asyncio.Semaphore(MAX_CONCURRENT_REQUESTS))

    async def caller(self, authorization: str, surface: str, resource: str | None = None) -> Caller:
        """From an Authorization header. Raises `Unauthenticated`, `RateLimited`, or the store's `Refusal`."""
        text = bearer(authorization)
        if (owner := tokens.owner_of(text)) is None:
            raise Unauthenticated
        return await anyio.to_thread.run_sync(self._authenticate, owner, text, surface, resource)

    def remembers(self, authorization: str) -> bool:
        return tokens.hashed(bearer(authorization)) in self._last_read

    def presumed(self, authorization: str, surface: str, resource: str | None) -> Caller | None:
        """Like `caller`, by the rows as they were last read. `None` unless they let it in with no write."""
        if not (remembered := self._last_read.get(tokens.hashed(bearer(authorization)))):
            return None
        (caller, token, held), now = remembered, self._store.clock()
        with suppress(RateLimited):
            if _lets_in(token, held, now, resource) and self._count(held, now, can_report=False) == 0:
                return replace(caller, surface=surface, presumption=Presumption(TOKENS, (token, held)))
        return None

    def uncount(self, caller: Caller) -> None:
        """For a request whose presumption has failed, and which `caller` will count."""
        with self._lock:
            self._unreported[caller.token_id or ""] -= 1

    def _authenticate(self, owner: str, text: str, surface: str, resource: str | None) -> Caller:
        token_id = tokens.hashed(text)
        self._last_read.pop(token_id, None)
        token, now = self._store.get(TOKENS, owner, token_id), self._store.clock()
        held = self._store.get(TOKENS, owner, token.grant_id) if token and token.grant_id else token
        if not (token and held and _lets_in(token, held, now, resource)):
            raise Unauthenticated
        caller = _caller_with(owner, token, held, surface)
        if batch := self._count(held, now):
            with self._store.write(owner) as tx:
                if row := tx.get(TOKENS, held.id):
                    tx.update(TOKENS, held.id, last_used_at=tx.now, requests=_counted(row, tx.now) + batch)
        elif caller.role == "agent":
            if len(self._last_read) >= _MAX_REMEMBERED:
                self._last_read.clear()
            self._last_read[token_id] = caller, token, held
        return caller

    def _count(self, token: Token, now: datetime, *, can_report: bool = True) -> int:
        """Gives how many are now to be added to the row. If that cannot be done, this one is not counted."""
        must_note_use = token.agent and (not token.last_used_at or now - token.last_used_at > _NOTE_USE_EVERY)
        with self._lock:
            if self._minute is None or _minute(now) > self._minute:
                self._minute, self._unreported, self._reported = _minute(now), Counter(), Counter()
            # The row may not yet show a batch that another thread is writing.
            reported = max(self._reported[token.id], _counted(token, now))
            if reported + self._unreported[token.id] >= self._limit:
                raise RateLimited(self._limit, now)
            batch = max(self._unreported[token.id], 0) + 1
            if not must_note_use and batch < self._batch:
                self._unreported[token.id] += 1
                return 0
            if can_report:
                del self._unreported[token.id]
                self._reported[token.id] += batch
            return batch


def _lets_in(token: Token, held: Token, now: datetime, resource: str | None) -> bool:
    says_who = token.kind in ("agent", "session", "access")
    return says_who and token.is_good_at(now) and held.resource in (None, resource)


def _caller_with(owner: str, token: Token, held: Token, surface: str) -> Caller:
    if held.kind == "session":
        return Caller.person(surface, owner=owner)
    caller = replace(Caller.agent(held.agent or "", surface, owner=owner), token_id=held.id)
    return caller.narrowed(held.scopes).narrowed(token.scopes)


def bearer(authorization: str) -> str:
    scheme, _, text = authorization.partition(" ")
    return text.strip() if scheme.lower() == "bearer" else ""


def _minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def _counted(token: Token, now: datetime) -> int:
    return token.requests if token.last_used_at and _minute(token.last_used_at) >= _minute(now) else 0
