"""The SDK's real client, for tests that are not async."""

import json
import os
import sys
from contextlib import asynccontextmanager, contextmanager
from unittest.mock import patch

import httpx2
import mcp_types as types
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from deskhand.mcp import McpServer

ERAS = ["legacy", "auto"]


class Connected:
    def __init__(self, portal, client):
        self._portal = portal
        self.client = client

    def request(self, method, *arguments, **options):
        """Any method of the SDK's client."""
        return self._portal.call(lambda: getattr(self.client, method)(*arguments, **options))

    def call(self, tool, arguments=None):
        """The result object, whether of a success or a failure."""
        result = self.request("call_tool", tool, arguments or {})
        in_text = json.loads(result.content[0].text)
        assert result.is_error == ("error" in in_text)
        assert result.structured_content == (None if result.is_error else in_text)
        return in_text

    def tools(self):
        return {tool.name: tool for tool in self.request("list_tools").tools}


@contextmanager
def connect(target, *, name="claude", era="auto", on_question=None):
    """`on_question` takes an elicitation's message, and gives accept, decline or cancel."""

    async def answer(context, params):
        action = on_question(params.message)
        return types.ElicitResult(action=action, content={} if action == "accept" else None)

    client = Client(
        target,
        mode=era,
        client_info=types.Implementation(name=name, version="1"),
        elicitation_callback=answer if on_question else None,
        read_timeout_seconds=60,
    )
    with (
        # After ten seconds of a slow start or sign-in, the client would fall back to the legacy era.
        patch("mcp.client.session.DISCOVER_TIMEOUT_SECONDS", 120),
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(client),
    ):
        yield Connected(portal, client)


def in_process(executor, **options):
    """A server on this executor, and so on its clock."""
    return McpServer(executor, name="test", **options).server


def over_stdio(desk_path, *arguments):
    """`deskhand mcp` as a process of its own."""
    command = ["-m", "deskhand", "--desk", str(desk_path), "mcp", *arguments]
    return StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))


@asynccontextmanager
async def over_http(address, token=None, **options):
    """The server at an address such as http://127.0.0.1:7437/. The options are the HTTP client's."""
    headers = {"authorization": f"Bearer {token}"} if token else {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False, **options) as http,
        streamable_http_client(f"{address.rstrip('/')}/mcp", http_client=http) as streams,
    ):
        yield streams
