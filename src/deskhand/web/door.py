"""What every request passes before any route sees it. A new route is the person's alone without saying so."""

import re
from urllib.parse import urlsplit

import anyio.to_thread
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deskhand.toolkit import Caller, Executor, Refusal, tokens
from deskhand.web.responses import respond
from deskhand.writing.images import MOST_IMAGE_BYTES

MOST_BODY_BYTES = 16 * 2**20
MOST_SIGN_IN_BYTES = 1024

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_FOR_AGENTS = re.compile(r"/api/tools(/[^/]+)?")
_SIGN_IN = ("POST", "/api/session")
_OPEN = (_SIGN_IN, ("GET", "/api/session"))
_HEALTH = ("GET", "/health")
_UPLOAD = ("POST", "/api/images")
_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class _Unauthenticated(Refusal):
    pass


class Door:
    def __init__(self, app: ASGIApp, executor: Executor, public_url: str | None = None) -> None:
        self._app = app
        self._executor = executor
        self._public_url = public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers, route = Headers(scope=scope), (scope["method"], scope["path"])
        is_api = scope["path"].startswith("/api")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in (_HEADERS | ({"cache-control": "no-store"} if is_api else {})).items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        try:
            if route != _HEALTH:  # A load balancer asks by the worker's own address.
                _check_site(headers, self._public_url)
            if is_api and route not in _OPEN:
                scope.setdefault("state", {})["caller"] = await self._caller(headers, scope["path"])
            _check_size(headers, {_SIGN_IN: MOST_SIGN_IN_BYTES, _UPLOAD: MOST_IMAGE_BYTES}.get(route))
        except Refusal as refusal:
            response = respond(refusal.as_result(), 401 if isinstance(refusal, _Unauthenticated) else None)
            if response.status_code == 401:
                response.headers["www-authenticate"] = "Bearer"
            await response(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    async def _caller(self, headers: Headers, path: str) -> Caller:
        scheme, _, text = headers.get("authorization", "").partition(" ")
        arguments = (self._executor.store, text.strip(), "http")
        caller = (
            await anyio.to_thread.run_sync(tokens.authenticate, *arguments)
            if scheme.lower() == "bearer"
            else None
        )
        if caller is None:
            next_step = (
                "Run `deskhand` to open the app signed in, or `deskhand token NAME` for a bearer token."
            )
            raise _Unauthenticated("forbidden", "This needs a valid token.", next_step)
        if caller.role != "person" and not _FOR_AGENTS.fullmatch(path):
            raise Refusal(
                "forbidden", "Only the person can do this, in the app.", "An agent uses /api/tools."
            )
        return caller


def _check_site(headers: Headers, public_url: str | None) -> None:
    """A page elsewhere can reach loopback through the person's browser, even under its own name."""
    host = headers.get("host", "").lower()
    origins = [f"http://{host}"] if _LOOPBACK_HOST.fullmatch(host) else []
    if public_url and (origins or host == urlsplit(public_url).netloc):
        origins.append(public_url)
    if not origins or headers.get("origin", origins[0]) not in origins:
        problem = "This server answers only at its own address, and not to the pages of other sites."
        raise Refusal("forbidden", problem, "Use the address that it printed.")


def _check_size(headers: Headers, limit: int | None) -> None:
    """The server passes on no more than the declared length, so that is all there is to check."""
    limit = limit or MOST_BODY_BYTES
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit:
        problem = f"A request's body must state its length, which may be {limit:,} bytes at most."
        raise Refusal("too_large", problem, "Send less, with a Content-Length.", limit=limit)
