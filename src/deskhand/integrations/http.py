"""The one HTTP client. Its failures name an origin, and never a path, a header or what a server said."""

import logging
import ssl
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Self

import httpx2
from httpx2 import URL

from deskhand.integrations.address_guard import AddressGuard, GuardedTransport
from deskhand.integrations.addresses import is_safe_for_keys, origin_of
from deskhand.integrations.authentication import Credential, Digest, icloud_domain, schemes_asked_for
from deskhand.integrations.proxy import transport_to
from deskhand.models.proxy import is_this_machine
from deskhand.toolkit import Refusal
from deskhand.version import __version__

MAX_REDIRECTS = 5
USER_AGENT = f"Deskhand/{__version__}"
QUIET_THREAD = "deskhand-http"
"""The name of threads from which libraries log nothing."""

_ONLY_READ = frozenset({"GET", "HEAD", "PROPFIND", "REPORT"})

# The library logs whole addresses, and a program that embeds a desk may have logging turned on.
for _logger in ("httpx2", "httpcore2.http11", "httpcore2.proxy", "httpcore2.socks"):
    logging.getLogger(_logger).addFilter(lambda record: record.threadName != QUIET_THREAD)


@dataclass(frozen=True)
class HttpLimits:
    """For all of one client's requests together."""

    seconds: float
    megabytes: int
    """Of answers, after decompression."""
    is_for_each: bool = False
    """They hold for each request by itself instead, where there may be thousands."""


@dataclass(frozen=True)
class HttpReply:
    status: int
    url: URL = field(repr=False)
    headers: httpx2.Headers = field(repr=False)
    body: bytes = field(repr=False)


class HttpClient:
    """For one short piece of work. Any status is a `HttpReply`, and getting none is a `Refusal`."""

    def __init__(self, limits: HttpLimits, credential: Credential | None, guard: AddressGuard | None) -> None:
        self._guard = guard
        self._limits = limits
        self._credential = credential
        self._start_counting()
        self._pools: dict[str, httpx2.Client] = {}
        self._digests: dict[str, Digest] = {}
        self._is_closed = False

    def request(
        self,
        method: str,
        address: URL | str,
        headers: Mapping[str, str] | None = None,
        *,
        follow_redirects: bool = True,
        **body: Any,
    ) -> HttpReply:
        """`body` is httpx2's `content`, `json`, `data` or `files`. Only a read follows redirects."""
        url, follows = URL(address), follow_redirects and method in _ONLY_READ
        if self._limits.is_for_each:
            self._start_counting()
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._signed_in(method, url, headers or {}, body)
            if not (follows and 300 <= reply.status < 400 and "location" in reply.headers):
                return reply
            url = self.follow(url, reply.headers["location"])
        raise unavailable(f"{origin_of(url)} redirects more than {MAX_REDIRECTS} times.", retry=False)

    def follow(self, source: URL, link: str) -> URL:
        """Where a redirect or a link in an answer leads, if that is a place to go from `source`."""
        origin = origin_of(source)
        try:
            target = source.join(link).copy_with(username="", password="")
            leads_here = is_this_machine(target.host) and not is_this_machine(source.host)
        except (httpx2.InvalidURL, ValueError):
            raise unavailable(f"{origin} points to something that is no address.", retry=False) from None
        if origin_of(target) == origin or (self._credential and self._credential.is_for(target)):
            return target
        if self._credential:
            reason = "and its key is sent nowhere else"
        elif target.scheme not in (source.scheme, "https"):
            reason = "which is not secure"
        elif leads_here:
            reason = "which is this machine"
        else:
            return target
        problem = f"{origin} points to {origin_of(target)[:200]}, {reason}."
        raise unavailable(problem, "If you trust that address, connect to it instead.", retry=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        for pool in list(self._pools.values()):
            pool.close()

    def _start_counting(self) -> None:
        self._deadline = time.monotonic() + self._limits.seconds
        self._bytes_left = self._limits.megabytes * 2**20

    def _signed_in(
        self, method: str, url: URL, headers: Mapping[str, str], body: dict[str, Any]
    ) -> HttpReply:
        def send(authorization: str) -> HttpReply:
            return self._within_deadline(method, url, {**headers, "Authorization": authorization}, body)

        credential = self._credential
        if credential is None or not credential.is_for(url):
            return self._within_deadline(method, url, dict(headers), body)
        if not is_safe_for_keys(url):
            raise unavailable("A key is not sent over plain HTTP.", "Use https://.", retry=False)
        digest = self._digests.get(origin_of(url))
        reply = send((digest and digest.authorization(method, url)) or credential.authorization())
        # A write is repeated only for a nonce that has run out, and only if its body can be sent twice.
        can_repeat = method in _ONLY_READ or (
            digest and isinstance(body.get("content", b""), bytes) and "files" not in body
        )
        if reply.status == 401 and credential.login and can_repeat:
            digest = self._digests[origin_of(url)] = Digest(credential.login())
            if answer := digest.authorization(method, url, reply.headers):
                return send(answer)
        return reply

    def _within_deadline(
        self, method: str, url: URL, headers: dict[str, str], body: dict[str, Any]
    ) -> HttpReply:
        """A socket's timeout starts again at every byte and does not cover DNS, so a thread is timed."""
        outcome: Future[HttpReply] = Future()
        seconds = max(self._deadline - time.monotonic(), 0)

        def exchange() -> None:
            try:
                with self._pool(url).stream(method, url, headers=headers, timeout=seconds, **body) as answer:
                    outcome.set_result(HttpReply(answer.status_code, url, answer.headers, self._read(answer)))
            except Exception as error:  # noqa: BLE001 - Its text may quote the request, so it ends here.
                if not outcome.done():
                    outcome.set_exception(self._explain(error, origin_of(url)))
            if self._is_closed:  # An exchange that outlasted its caller may have opened a pool since.
                self.__exit__()

        if seconds:
            threading.Thread(target=exchange, name=QUIET_THREAD, daemon=True).start()
        try:
            return outcome.result(seconds)
        except TimeoutError as error:
            raise self._explain(error, origin_of(url)) from None

    def _pool(self, url: URL) -> httpx2.Client:
        """One for each origin, so that no cookie crosses."""
        origin = origin_of(url)
        if origin not in self._pools:
            agent = {"User-Agent": USER_AGENT}
            transport = GuardedTransport(self._guard) if self._guard else transport_to(url)
            self._pools[origin] = httpx2.Client(headers=agent, transport=transport)
        return self._pools[origin]

    def _read(self, answer: httpx2.Response) -> bytes:
        chunks = []
        for chunk in answer.iter_bytes():
            self._bytes_left -= len(chunk)
            if self._bytes_left < 0:
                limit = self._limits.megabytes
                problem = f"{origin_of(answer.url)} sent more than the limit of {limit} MB."
                raise Refusal("too_large", problem, "Use an address that gives less.", limit=limit * 2**20)
            chunks.append(chunk)
        return b"".join(chunks)

    def _explain(self, error: Exception, origin: str) -> Refusal:
        if isinstance(error, TimeoutError | httpx2.TimeoutException):
            return unavailable(f"{origin} took longer than the limit of {self._limits.seconds:g} seconds.")
        return explain(error, origin)


def explain(error: Exception, origin: str) -> Refusal:
    if _has_bad_certificate(error):
        return unavailable(f"The certificate of {origin} cannot be trusted.", retry=False, sent=False)
    if isinstance(error, Refusal):
        return error
    if isinstance(error, httpx2.ConnectError):
        return unavailable(f"{origin} cannot be reached.", sent=False)
    return unavailable(f"The exchange with {origin} broke off ({type(error).__name__}).")


def unavailable(
    problem: str, next_step: str = "", *, retry: bool = True, sent: bool | None = None
) -> Refusal:
    """`sent` is false where the request is known not to have left, and so is safe to repeat."""
    next_step = next_step or ("Check the address, or try again later." if retry else "Check the address.")
    return Refusal("unavailable", problem, next_step, retry=retry, sent=sent)


def refusal_for(reply: HttpReply) -> Refusal:
    """An unwanted status, in plain words."""
    origin, status = origin_of(reply.url), reply.status
    if status == 401 and (asked := schemes_asked_for(reply.headers)) and not asked & {"basic", "digest"}:
        problem = f"{origin} takes no password: it wants a way of signing in that Deskhand does not have."
        return unavailable(problem, "Use the calendar's private ics address, if it has one.", retry=False)
    if status in (401, 403):
        next_step = "Connect again, with the right address, user name and password."
        if icloud_domain(origin):
            next_step += " iCloud takes an app-specific password, and not the one that you sign in with."
        return unavailable(f"{origin} refused access (HTTP {status}).", next_step, retry=False)
    if status in (404, 410):
        return unavailable(f"{origin} has nothing at that address (HTTP {status}).", retry=False)
    return unavailable(f"{origin} answered with HTTP {status}.", retry=status == 429 or status >= 500)


def _has_bad_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
