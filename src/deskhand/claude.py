"""A catalog inside the Claude Agent SDK. It needs the `claude` extra."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions

from deskhand.mcp import McpServer
from deskhand.toolkit import LOCAL_OWNER, Executor

__all__ = ["agent_options"]

# A model sees `mcp__NAME__TOOL`, which may have 64 characters, 32 of them the tool's.
_SERVER_NAME = re.compile(r"(?=.{1,25}$)[A-Za-z0-9]+([_-][A-Za-z0-9]+)*")


def agent_options(
    executor: Executor,
    *,
    name: str,
    agent: str = "claude",
    scopes: Collection[str] | None = None,
    owner: str = LOCAL_OWNER,
    **options: Any,
) -> ClaudeAgentOptions:
    """Options under which Claude has the executor's tools, and no shell, files, web or other server.

    It calls as the outside agent `agent`, narrowed to `scopes`, so what needs a yes fails with
    `approval_required` until the app settles it. `options` are the SDK's own, such as `system_prompt`
    and `model`, and replace those that are set here.
    """
    if not _SERVER_NAME.fullmatch(name):
        raise ValueError(f"Give a name of up to 25 letters, digits and single - or _, not {name!r}.")
    # The SDK's `tool` decorator drops structured results; a whole MCP server keeps them.
    server = McpServer(executor, name=name, agent=agent, scopes=scopes, owner=owner).server
    confined = ClaudeAgentOptions(
        tools=[],
        mcp_servers={name: {"type": "sdk", "name": name, "instance": server}},
        strict_mcp_config=True,
        setting_sources=[],
        # The executor decides what may run, and the SDK's own questions would only come on top of that.
        allowed_tools=[f"mcp__{name}"],
        permission_mode="dontAsk",
        # Otherwise an @path in a prompt reads that file, with no tool at all.
        verbatim_prompts=True,
    )
    return replace(confined, **options)
