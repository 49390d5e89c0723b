"""Starting the app, and letting programs into it."""

import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from deskhand.cli.app import DeskOption, app, open_desk
from deskhand.cli.options import ScopesOption, split_commas


@app.command()
def serve(
    ctx: typer.Context,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes any free port.")] = None,
    desk: DeskOption = None,
) -> None:
    """Start the app without opening it, and print its address."""
    run_app(ctx, port, open_browser=False)


def run_app(ctx: typer.Context, port: int | None, *, open_browser: bool) -> None:
    import webbrowser

    from deskhand.web.server import serving

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(open_desk(ctx), port) as server:
        typer.echo(server.link(single_use=False))
        typer.echo(
            "Deskhand is running. That address signs you in, so keep it to yourself. Ctrl-C stops it.",
            err=True,
        )
        if open_browser:
            webbrowser.open(server.link(single_use=True))
        while True:
            time.sleep(3600)


@app.command()
def token(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(help="The agent's name in the history.")],
    scopes: ScopesOption = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End all of this agent's tokens instead.")] = False,
    desk: DeskOption = None,
) -> None:
    """Print a new bearer token for an agent, once."""
    from deskhand.toolkit import Caller, tokens
    from deskhand.toolkit.wording import counted

    executor, agent = open_desk(ctx).executor, Caller.agent(name, owner=open_desk(ctx).owner)
    catalog = executor.catalog
    granted = (
        catalog.scopes_for("mcp") if scopes is None else catalog.check_scopes(split_commas(scopes), "mcp")
    )
    with executor.store.transaction(agent.owner, writable=True) as tx:
        if revoke:
            said = f"Revoked {counted(tokens.revoke_agents(tx, agent.name), 'token')}."
        else:
            said = tokens.issue(tx, "agent", agent=agent.name, scopes=granted)
        tx.commit()
    typer.echo(said)
