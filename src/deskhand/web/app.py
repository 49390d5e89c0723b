"""The web application for one desk."""

import pkgutil
from functools import cache, partial
from http import HTTPStatus
from importlib import import_module

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.telemetry import TelemetryConfig
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.routing import Route

from deskhand.desk import Desk
from deskhand.store.errors import Code
from deskhand.toolkit import Message, Refusal
from deskhand.toolkit.auth.bearer import Authenticator
from deskhand.toolkit.auth.tokens import REQUESTS_PER_MINUTE
from deskhand.toolkit.schemas.arguments import invalid_by_pydantic
from deskhand.version import __version__
from deskhand.web import front_end, routes
from deskhand.web.mcp_endpoint import MCP_PATH, McpEndpoint
from deskhand.web.middleware import AuthMiddleware
from deskhand.web.openapi import describe
from deskhand.web.responses import respond

# A trace would hold the request's path, which may be a title or a secret address.
_NO_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}


def create_app(desk: Desk, public_url: str | None = None) -> FastAPI:
    """`public_url` is the scheme and host at which a proxy offers the app."""
    public_url = public_url and public_url.rstrip("/").lower()
    app = FastAPI(
        title="Deskhand", version=__version__, docs_url=None, redoc_url=None, telemetry=_NO_TELEMETRY
    )
    app.state.desk = desk
    app.state.public_url = public_url
    app.state.is_stopping = False
    limit = desk.hosting.requests_per_minute if desk.hosting else REQUESTS_PER_MINUTE
    mcp = McpEndpoint(desk, public_url, limit)
    app.router.routes.append(Route(MCP_PATH, mcp))  # So that /mcp/ is redirected to it.
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        found = vars(import_module(module.name))
        for name, prefix in (("router", "/api"), ("open_router", "")):
            if name in found:
                app.include_router(found[name], prefix=prefix)
    app.include_router(front_end.router)
    app.mount("/assets", GZipMiddleware(front_end.assets()))
    app.add_middleware(AuthMiddleware, mcp, Authenticator(desk.executor.store, limit), public_url)
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _as_result)
    # A page that is closed in the middle of a request is no error of ours, and hears no answer.
    app.add_exception_handler(ClientDisconnect, lambda request, error: Response(status_code=400))
    app.openapi = cache(partial(describe, app, desk.executor.catalog))  # type: ignore[method-assign]
    return app


def _as_result(request: Request, error: Exception) -> Response:
    """Every failure has the shape of a tool's."""
    if isinstance(error, RequestValidationError):
        # The framework's own answer would echo the input, which may be a key.
        first = error.errors()[0]
        error = invalid_by_pydantic(first | {"loc": first["loc"][1:]})
    if isinstance(error, Refusal):
        return respond(error.as_result())
    assert isinstance(error, HTTPException)
    code: Code = "invalid_arguments" if error.status_code == HTTPStatus.BAD_REQUEST else "not_found"
    refusal = Refusal(code, f"{error.detail}.", Message(agent="See /openapi.json for the routes."))
    return respond(refusal.as_result(), error.status_code)
