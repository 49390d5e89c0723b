"""What every request passes before any route sees it. A new route is the person's alone without saying so."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as AsgiMessage

from deskhand.documents.word.reader import MAX_FILE_BYTES
from deskhand.toolkit import Caller, Message, Refusal, Transaction
from deskhand.toolkit.auth import tokens
from deskhand.toolkit.auth.bearer import Authenticator, RateLimited, Unauthenticated, bearer
from deskhand.toolkit.auth.origins import own_origin
from deskhand.toolkit.schemas.body_limits import MAX_BODY_BYTES, checked_body
from deskhand.web.mcp_endpoint import MCP_PATH
from deskhand.web.responses import respond
from deskhand.writing.images import MAX_IMAGE_BYTES

MAX_ARCHIVE_BYTES = 2**31
MAX_SIGN_IN_BYTES = 1024
MAX_BYTES_WITHOUT_TOKEN = 16 * 2**10

_FOR_AGENTS = re.compile(r"/api/tools(/[^/]+)?")
_TAKES_A_FILE = re.compile(r"/api/(images|restore|imports/[^/]+)")
_SIGN_IN = ("POST", "/api/session")
_OPEN = (_SIGN_IN, ("GET", "/api/session"))
_HEALTH = "/health"
_MAX_UPLOAD_BYTES = {
    ("POST", "/api/images"): MAX_IMAGE_BYTES,
    ("POST", "/api/restore"): MAX_ARCHIVE_BYTES,
    ("POST", "/api/imports/docx"): MAX_FILE_BYTES,
}
_HEADERS = {
    b"cache-control": b"no-cache",
    b"content-security-policy": b"default-src 'none'; frame-ancestors 'none'; sandbox",
    b"cross-origin-opener-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
}
_PRIVATE_HEADERS = _HEADERS | {b"cache-control": b"no-store"}
# The rest are for what a browser shows or embeds, and it sends no token with a request for that.
_MCP_CLIENT_HEADERS = {name: _PRIVATE_HEADERS[name] for name in (b"cache-control", b"x-content-type-options")}


class AuthMiddleware:
    """Leaves the server's `origin` in the request's state and, under /api, the `caller`.

    A request for /mcp goes straight to `mcp`, which has no use for the app's routing and error handlers.
    """

    def __init__(
        self, app: ASGIApp, mcp: ASGIApp, authenticator: Authenticator, public_url: str | None
    ) -> None:
        self._app = app
        self._mcp = mcp
        self._authenticator = authenticator
        self._public_url = public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        usual = _PRIVATE_HEADERS if scope["path"].startswith(("/api", MCP_PATH)) else _HEADERS
        if scope["path"] == MCP_PATH and bearer(headers.get("authorization", "")):
            usual = _MCP_CLIENT_HEADERS

        async def send_with_headers(message: AsgiMessage) -> None:
            if message["type"] == "http.response.start":
                own = message.get("headers", [])
                taken = dict(own)
                message["headers"] = [*own, *(each for each in usual.items() if each[0] not in taken)]
            await send(message)

        # Other routes may stream for hours, and would keep their turn.
        is_call = _FOR_AGENTS.fullmatch(scope["path"])
        async with (
            self._authenticator.request_slot(headers.get("authorization", "")) if is_call else nullcontext()
        ):
            try:
                await self._check(scope, headers)
                # A call's arguments are checked where they are decoded.
                if "caller" in scope["state"] and not (is_call or _TAKES_A_FILE.fullmatch(scope["path"])):
                    receive = await checked_body(receive)
            except Refusal as refusal:
                await _refused(refusal)(scope, receive, send_with_headers)
            else:
                app = self._mcp if scope["path"] == MCP_PATH else self._app
                await app(scope, receive, send_with_headers)

    async def _check(self, scope: Scope, headers: Headers) -> None:
        path, route, state = scope["path"], (scope["method"], scope["path"]), scope.setdefault("state", {})
        if path != _HEALTH:  # A load balancer asks by the worker's own address.
            state["origin"] = own_origin(headers.get("host", ""), headers.get("origin"), self._public_url)
        if path == MCP_PATH:
            return  # The adapter checks tokens and sizes for any catalog, and refuses in MCP's own terms.
        if path.startswith("/api") and route not in _OPEN:
            state["caller"] = await self._caller(headers, path)
            _check_size(headers, _MAX_UPLOAD_BYTES.get(route, MAX_BODY_BYTES))
        else:
            _check_size(headers, MAX_SIGN_IN_BYTES if route == _SIGN_IN else MAX_BYTES_WITHOUT_TOKEN)

    async def _caller(self, headers: Headers, path: str) -> Caller:
        caller = await self._authenticator.caller(headers.get("authorization", ""), "http")
        if caller.role != "person" and not _FOR_AGENTS.fullmatch(path):
            problem = Message(agent="Only the person can do this, in the app.")
            raise Refusal("forbidden", problem, Message(agent="An agent uses /api/tools."))
        return caller


@contextmanager
def granting(request: Request) -> Iterator[Transaction]:
    """A transaction in which the person lets someone in, which commits on leaving.

    It looks at their session again, or what it issues could outlive an account that was closed meanwhile.
    """
    with request.app.state.desk.executor.store.transaction(request.state.caller.owner, writable=True) as tx:
        if tokens.look_up(tx, bearer(request.headers["authorization"])) is None:
            raise Unauthenticated
        yield tx
        tx.commit()


def _refused(refusal: Refusal) -> Response:
    response = respond(refusal.as_result())
    if isinstance(refusal, Unauthenticated):
        response.status_code, response.headers["www-authenticate"] = 401, "Bearer"
    elif isinstance(refusal, RateLimited):
        response.status_code, response.headers["retry-after"] = 429, str(refusal.seconds)
    return response


def _check_size(headers: Headers, limit: int) -> None:
    """The server passes on no more than the declared length, so that is all there is to check."""
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit:
        size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 2**10} KB"
        problem = Message(
            agent=f"A request's body must state its length, which may be {limit:,} bytes at most.",
            person=f"This is too large: the limit is {size}.",
        )
        raise Refusal("too_large", problem, Message(agent="Send less, with a Content-Length."), limit=limit)
