"""A catalog as an MCP server, for clients of both protocol eras."""

import json
import secrets
import sys
from collections.abc import Collection
from typing import Any

import anyio
import anyio.to_thread
import mcp_types as types
from mcp.server import Server, ServerRequestContext
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity
from starlette.types import ASGIApp

from deskhand.mcp import elicitation, http
from deskhand.mcp.access import ExecutorAccess, protocol_errors
from deskhand.mcp.progress import with_progress
from deskhand.mcp.prompts import PromptHandlers
from deskhand.mcp.resources import ResourceHandlers
from deskhand.mcp.stdio import serve_stdio
from deskhand.toolkit import LOCAL_OWNER, REQUESTS_PER_MINUTE, Caller, Executor, Refusal, Tool
from deskhand.toolkit.auth.bearer import Authenticator
from deskhand.toolkit.permissions.token_tools import issue_for_agent
from deskhand.toolkit.result_size import shortened

_UNNAMED_CLIENT = "mcp"
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class McpServer:
    """Lists and runs an executor's tools for outside agents. `server` is the SDK's low-level server."""

    def __init__(
        self,
        executor: Executor,
        *,
        name: str,
        version: str = "",
        instructions: str | None = None,
        agent: str | None = None,
        scopes: Collection[str] | None = None,
        owner: str = LOCAL_OWNER,
    ) -> None:
        """`agent` is the name in the journal, by default the client's own. `scopes` narrows what it holds.

        Over HTTP the name and the owner are always the token's.
        Raises a `Refusal` for a name or a scope that no agent may have.
        """
        self._executor = executor
        self._owner = owner
        self._agent = Caller.agent(agent, "mcp", owner=owner) if agent is not None else None
        self._scopes = None if scopes is None else executor.catalog.check_scopes(scopes, "agent")
        self._identity: dict[str, Any] = {"name": name, "version": version, "instructions": instructions}
        self.server = self._sdk_server(RequestStateSecurity.ephemeral())

    def run_stdio(self) -> None:
        """Serve until the client closes standard input. Stray output goes to standard error meanwhile."""
        anyio.run(serve_stdio, self.server, backend_options={"use_uvloop": sys.platform != "win32"})

    def http_app(
        self,
        public_url: str | None = None,
        *,
        key: bytes | None = None,
        requests_per_minute: int = REQUESTS_PER_MINUTE,
    ) -> ASGIApp:
        """Streamable HTTP as an ASGI app, for callers with a token. It has no sessions and no lifespan.

        Run it alone or route a path to it: it answers at any path.

        Args:
            public_url: The scheme and host at which a proxy offers it. By default it is for loopback.
            key: 32 secret bytes that all workers share, so that any can take a client's yes.
            requests_per_minute: The most that one token may make, across workers.
        """
        security = RequestStateSecurity(keys=[key or secrets.token_bytes(32)], bind_principal=http.principal)
        authenticator = Authenticator(self._executor.store, requests_per_minute)
        return http.Endpoint(self._sdk_server(security), authenticator, public_url)

    def issue_token(
        self, agent: str, scopes: Collection[str] | None = None, *, owner: str = LOCAL_OWNER
    ) -> str:
        """A bearer token for `http_app`, by default with every scope. It cannot be had again."""
        with self._executor.store.write(owner) as tx:
            return issue_for_agent(tx, self._executor.catalog, agent, scopes)

    def _sdk_server(self, security: RequestStateSecurity) -> Server[Any]:
        access = ExecutorAccess(self._executor, self._caller)
        resources, prompts = ResourceHandlers(access), PromptHandlers(access)
        server: Server[Any] = Server(
            **self._identity,
            # No schema maps an argument to a header. Untold, the SDK lists the tools at every call to see.
            get_tool_input_schema=lambda name: None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=resources.list_resources,
            on_list_resource_templates=resources.list_templates,
            on_read_resource=resources.read_resource,
            on_completion=resources.complete,
            on_list_prompts=prompts.list_prompts,
            on_get_prompt=prompts.get_prompt,
        )
        server.add_request_handler("logging/setLevel", types.SetLevelRequestParams, _set_log_level)
        # This also drops the SDK's tracing, which costs every call time with nobody listening.
        server.middleware = [RequestStateBoundary(security, default_audience=server.name)]
        return server

    def _caller(self, ctx: ServerRequestContext[Any]) -> Caller:
        if ctx.request is not None:
            return http.caller_of(ctx).narrowed(self._scopes)
        client = ctx.session.client_params
        name = client.client_info.name if client else _UNNAMED_CLIENT
        return (self._agent or Caller.agent(name, "mcp", owner=self._owner)).narrowed(self._scopes)

    async def _list_tools(
        self, ctx: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        with protocol_errors():
            tools = await anyio.to_thread.run_sync(self._executor.tools_for, self._caller(ctx))
        return types.ListToolsResult(tools=[_advertised(tool) for tool in tools])

    async def _call_tool(
        self, ctx: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if ctx.request is not None:
            ctx.request.state.tool = params.name  # For the host's log, which does not read bodies.
        try:
            caller = self._caller(ctx)
        except Refusal as refusal:
            return _tool_result(refusal.as_result())
        answered = elicitation.answer_in(params)
        if answered and (settled := await anyio.to_thread.run_sync(self._settle, caller, *answered)):
            return _tool_result(shortened(settled))
        result = await with_progress(ctx, self._executor.call, caller, params.name, params.arguments)
        error = result.get("error", {})
        if error.get("code") != "approval_required" or answered or not elicitation.is_possible(ctx):
            return _tool_result(result)
        if self._executor.catalog.tools[params.name].effect == "outward":
            return _tool_result(result)
        asked = await elicitation.ask(ctx, caller.name, error["details"])
        if isinstance(asked, types.InputRequiredResult):
            return asked
        settled = await anyio.to_thread.run_sync(self._settle, caller, error["details"]["approval_id"], asked)
        return _tool_result(shortened(settled) if settled else result)

    def _settle(self, caller: Caller, approval_id: str, is_yes: bool | None) -> dict[str, Any] | None:
        """The call's outcome, or `None` if the question was dismissed and the call goes on waiting."""
        found = self._executor.call(caller, "get_approval", {"approval_id": approval_id})
        # The person may have answered in the app or a terminal while the client's question was open.
        if "result" in found or is_yes is None:
            return found.get("result")
        if is_yes:
            return self._executor.approve(approval_id, by="client", owner=caller.owner)
        denied = self._executor.deny(approval_id, owner=caller.owner)
        outcome: dict[str, Any] = denied.get("result", denied)
        return outcome


async def _set_log_level(
    ctx: ServerRequestContext[Any], params: types.SetLevelRequestParams
) -> types.EmptyResult:
    """A legacy client may set one. Any level is kept to, since nothing is ever logged to a client."""
    return types.EmptyResult()


def _advertised(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.input_schema,
        output_schema=tool.output_schema,
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "read",
            destructive_hint=tool.effect in ("destructive", "outward"),
            idempotent_hint=tool.idempotent,
            open_world_hint=tool.effect == "outward",
        ),
    )


def _tool_result(result: dict[str, Any]) -> types.CallToolResult:
    text = types.TextContent(text=_as_json(result))
    if "error" in result:
        return types.CallToolResult(content=[text], is_error=True)
    return types.CallToolResult(content=[text], structured_content=result, is_error=False)
