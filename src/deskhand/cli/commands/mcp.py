"""Serving the desk to an MCP client."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from deskhand.cli.app import app, desk_catalog, desk_path, open_desk
from deskhand.cli.options import AgentOption, ScopesOption, split_commas
from deskhand.version import __version__


@app.command()
def mcp(
    ctx: typer.Context,
    agent: AgentOption = None,
    scopes: ScopesOption = None,
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Show how to set up a client by hand.")
    ] = False,
) -> None:
    """Serve MCP on standard input and output."""
    if print_config:
        _print_config(ctx, agent, scopes)
        return
    from deskhand.desk.cpu_affinity import keep_threads_on_one_core
    from deskhand.integrations.mcp_config import SERVER_NAME

    with _deferring_validators():
        from deskhand.mcp import McpServer

    desk = open_desk(ctx)
    desk.expect_many_calls()
    server = McpServer(
        desk.executor,
        name=SERVER_NAME,
        version=__version__,
        instructions=desk.instructions,
        agent=agent,
        owner=desk.owner,
        scopes=None if scopes is None else split_commas(scopes),
    )
    if ctx.obj["has_own_process"]:
        keep_threads_on_one_core()
    with desk.plan_sender.keeping_up():
        server.run_stdio()


@contextmanager
def _deferring_validators() -> Iterator[None]:
    """Models that are defined meanwhile build theirs at first use. The SDK has hundreds, and uses few."""
    from pydantic import BaseModel

    usual = BaseModel.model_config
    BaseModel.model_config = usual | {"defer_build": True}
    try:
        yield
    finally:
        BaseModel.model_config = usual


def _print_config(ctx: typer.Context, agent: str | None, scopes: str | None) -> None:
    """The JSON goes to standard output alone, so that it can be piped into a file."""
    from deskhand.integrations.mcp_config import mcp_config
    from deskhand.toolkit import Caller

    options = [] if agent is None else ["--as", Caller.agent(agent).name]
    if scopes is not None:
        options += ["--scopes", ",".join(desk_catalog(ctx).check_scopes(split_commas(scopes), "agent"))]
    config = mcp_config(desk_path(ctx), options)
    typer.echo(f"Claude Code: run\n\n  {config.command}\n", err=True)
    typer.echo("Claude Desktop (claude_desktop_config.json) and Cursor (~/.cursor/mcp.json): add\n", err=True)
    typer.echo(config.snippet)
