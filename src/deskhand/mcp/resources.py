"""A catalog's resources, read through the executor so that scopes and ownership hold."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

import anyio.to_thread
import mcp_types as types
from mcp.server import ServerRequestContext
from mcp.shared.exceptions import MCPError

from deskhand.toolkit import Caller, Executor, Refusal


class ResourceHandlers:
    def __init__(self, executor: Executor, caller: Callable[[ServerRequestContext[Any]], Caller]) -> None:
        self._executor = executor
        self._kinds = executor.catalog.resources
        self._caller = caller

    async def list_templates(
        self, ctx: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListResourceTemplatesResult:
        templates = [
            types.ResourceTemplate(
                name=kind.name,
                description=kind.description,
                uri_template=f"{kind.uri_prefix}{{id}}",
                mime_type=kind.mime_type,
            )
            for kind in self._kinds
        ]
        return types.ListResourceTemplatesResult(resource_templates=templates)

    async def list_resources(
        self, ctx: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        """One kind at a time: a cursor is the kind's name and its own cursor."""
        names = [kind.name for kind in self._kinds]
        if not names:
            return types.ListResourcesResult(resources=[])
        name, _, cursor = ((params and params.cursor) or names[0]).partition(":")
        if name not in names:
            raise MCPError(types.INVALID_PARAMS, "This is not a cursor that the server gave.")
        kind = self._kinds[names.index(name)]
        try:
            titles, more = await anyio.to_thread.run_sync(kind.page, partial(self._call, ctx), cursor or None)
        except Refusal as refusal:
            if refusal.code != "forbidden":
                raise _protocol_error(refusal) from None
            titles, more = {}, None
        resources = [
            types.Resource(uri=kind.uri_prefix + quote(key, safe=""), name=title, mime_type=kind.mime_type)
            for key, title in titles.items()
        ]
        following = f"{name}:{more}" if more else next(iter(names[names.index(name) + 1 :]), None)
        return types.ListResourcesResult(resources=resources, next_cursor=following)

    async def read_resource(
        self, ctx: ServerRequestContext[Any], params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        uri = str(params.uri)
        kind = next((each for each in self._kinds if uri.startswith(each.uri_prefix)), None)
        if kind is None:
            raise MCPError(types.INVALID_PARAMS, "There is no such resource.", {"uri": uri})
        try:
            key = unquote(uri.removeprefix(kind.uri_prefix))
            text = await anyio.to_thread.run_sync(kind.read, partial(self._call, ctx), key)
        except Refusal as refusal:
            raise _protocol_error(refusal, uri=uri) from None
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=uri, mime_type=kind.mime_type, text=text)]
        )

    def _call(
        self, ctx: ServerRequestContext[Any], name: str, arguments: Mapping[str, Any]
    ) -> dict[str, Any]:
        return Refusal.raise_from(self._executor.call(self._caller(ctx), name, arguments))


def _protocol_error(refusal: Refusal, **data: str) -> MCPError:
    code = types.INTERNAL_ERROR if refusal.code in ("unavailable", "internal") else types.INVALID_PARAMS
    return MCPError(code, str(refusal), {"code": refusal.code, **data})
