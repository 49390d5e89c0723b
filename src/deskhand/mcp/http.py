"""Streamable HTTP as the transport. Each request stands alone, so any worker can answer it."""

import asyncio
import json
from contextlib import suppress
from typing import Any

import mcp_types as types
from anyio.lowlevel import RunVar
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import from_json
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from deskhand.toolkit import Caller, Refusal
from deskhand.toolkit.auth.bearer import Authenticator, RateLimited, Unauthenticated, bearer
from deskhand.toolkit.auth.origins import own_origin
from deskhand.toolkit.schemas.body_limits import (
    MAX_BODY_BYTES,
    check_bytes,
    checked_body,
    read_body,
    still_to_come,
)

METADATA = "deskhand.resource_metadata"
"""In a request's ASGI scope, where a client that has no token can learn how to get one."""

_STATUS = {"forbidden": 403, "too_large": 413}
_MAX_PRESUMED_BYTES = 2**16


class _Transport:
    """The SDK's, running from the first request until the event loop ends. The host needs no lifespan."""

    def __init__(self, server: Server[Any]) -> None:
        self._manager = StreamableHTTPSessionManager(
            server, stateless=True, json_response=True, max_request_body_size=MAX_BODY_BYTES
        )
        self._started = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._started.wait()
        await self._manager.handle_request(scope, receive, send)

    async def _run(self) -> None:
        async with self._manager.run():
            self._started.set()
            await asyncio.Future()


class Endpoint:
    def __init__(self, server: Server[Any], authenticator: Authenticator, public_url: str | None) -> None:
        self._server = server
        self._authenticator = authenticator
        self._public_url = public_url and public_url.rstrip("/").lower()
        self._transport = RunVar[_Transport]("transport")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        headers = Headers(scope=scope)
        authorization = headers.get("authorization", "")
        async with self._authenticator.request_slot(authorization):
            try:
                origin = own_origin(headers.get("host", ""), headers.get("origin"), self._public_url)
                asking = authorization, "mcp", origin + scope["path"].rstrip("/")
                if _is_short(scope, headers) and self._authenticator.remembers(authorization):
                    request = await read_body(receive)
                    presumed = _is_a_new_call(request["body"]) and self._authenticator.presumed(*asking)
                    if presumed and await self._try(presumed, scope, still_to_come(request, receive), send):
                        return
                    receive = still_to_come(request, receive)
                caller = await self._authenticator.caller(*asking)
                if caller.role != "agent":
                    raise Unauthenticated
                check_bytes(int(headers.get("content-length", 0)))
                receive = await checked_body(receive)
            except Refusal as refusal:
                await _error_response(refusal, scope, headers)(scope, receive, send)
                return
            await self._serve(caller, scope, receive, send)

    async def _try(self, caller: Caller, scope: Scope, receive: Receive, send: Send) -> bool:
        """False if the call did not find the token as presumed. Then nothing was done, and nothing sent."""
        presumption = caller.presumption
        assert presumption

        async def send_if_confirmed(message: Message) -> None:
            if presumption.was_confirmed():
                await send(message)

        await self._serve(caller, scope, receive, send_if_confirmed)
        if not presumption.was_confirmed():
            del scope["state"]["caller"]
            self._authenticator.uncount(caller)
        return presumption.was_confirmed()

    async def _serve(self, caller: Caller, scope: Scope, receive: Receive, send: Send) -> None:
        scope.setdefault("state", {})["caller"] = caller
        if not (transport := self._transport.get(None)):
            self._transport.set(transport := _Transport(self._server))
        await transport(scope, receive, send)


def _is_short(scope: Scope, headers: Headers) -> bool:
    return scope["method"] == "POST" and 0 < int(headers.get("content-length", 0)) <= _MAX_PRESUMED_BYTES


def _is_a_new_call(body: bytes) -> bool:
    """Only such a request does all its work through `Executor.call`, which confirms a presumption."""
    with suppress(ValueError):
        match from_json(body):
            case {"method": "tools/call", "id": _, "params": dict(params)}:
                return "requestState" not in params
    return False


def caller_of(ctx: ServerRequestContext[Any]) -> Caller:
    assert ctx.request is not None
    caller: Caller = ctx.request.state.caller
    return caller


def principal(ctx: ServerRequestContext[Any]) -> str:
    """Who may answer a question. The scopes count, so that a token narrowed meanwhile must ask again."""
    caller = caller_of(ctx)
    return json.dumps([caller.owner, caller.name, sorted(caller.scopes or ())])


def _error_response(refusal: Refusal, scope: Scope, headers: Headers) -> Response:
    """As a protocol error, whose message clients show."""
    status, extra = _STATUS.get(refusal.code, 503), {}
    if isinstance(refusal, RateLimited):
        status, extra = 429, {"retry-after": str(refusal.seconds)}
    elif isinstance(refusal, Unauthenticated):
        challenge = ['realm="mcp"']
        challenge += ['error="invalid_token"'] if bearer(headers.get("authorization", "")) else []
        challenge += [f'resource_metadata="{scope[METADATA]}"'] if METADATA in scope else []
        status, extra = 401, {"www-authenticate": f"Bearer {', '.join(challenge)}"}
    code = types.INTERNAL_ERROR if refusal.code == "unavailable" else types.INVALID_REQUEST
    error = {"code": code, "message": str(refusal), "data": {"code": refusal.code, **refusal.details}}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, status, extra)
