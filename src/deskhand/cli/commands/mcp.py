"""Serving the desk to an MCP client."""

import gc
import sys
from typing import Annotated

import typer

from deskhand import __version__
from deskhand.cli.app import DeskOption, app, desk_path, open_desk
from deskhand.cli.options import AgentOption, ScopesOption, split_commas

_SERVER_NAME = "deskhand"


@app.command()
def mcp(
    ctx: typer.Context,
    agent: AgentOption = None,
    scopes: ScopesOption = None,
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Show how to set up Claude Desktop, Claude Code or Cursor.")
    ] = False,
    desk: DeskOption = None,
) -> None:
    """Serve MCP on standard input and output."""
    if print_config:
        _print_config(ctx, agent, scopes)
        return
    # Loading makes many objects and frees none, so collecting meanwhile only keeps the client waiting.
    gc.disable()
    from deskhand.desk.instructions import SERVER_INSTRUCTIONS
    from deskhand.mcp import McpServer

    server = McpServer(
        open_desk(ctx).executor,
        name=_SERVER_NAME,
        version=__version__,
        instructions=SERVER_INSTRUCTIONS,
        agent=agent,
        scopes=None if scopes is None else split_commas(scopes),
    )
    gc.freeze()
    gc.enable()
    server.run_stdio()


def _print_config(ctx: typer.Context, agent: str | None, scopes: str | None) -> None:
    """The JSON goes to standard output alone, so that it can be piped into a file."""
    import json
    import shlex
    import subprocess

    from deskhand.desk.catalog import CATALOG
    from deskhand.toolkit import Caller

    # Clients start servers with their own PATH and working folder, so both paths are absolute.
    is_bundle = getattr(sys, "frozen", False)
    arguments = [*([] if is_bundle else ["-m", "deskhand"]), "--desk", str(desk_path(ctx)), "mcp"]
    if agent is not None:
        arguments += ["--as", Caller.agent(agent).name]
    if scopes is not None:
        arguments += ["--scopes", ",".join(CATALOG.check_scopes(split_commas(scopes), "mcp"))]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    for_claude_code = join(["claude", "mcp", "add", _SERVER_NAME, "--", sys.executable, *arguments])
    typer.echo(f"Claude Code: run\n\n  {for_claude_code}\n", err=True)
    typer.echo("Claude Desktop (claude_desktop_config.json) and Cursor (~/.cursor/mcp.json): add\n", err=True)
    typer.echo(
        json.dumps({"mcpServers": {_SERVER_NAME: {"command": sys.executable, "args": arguments}}}, indent=2)
    )
