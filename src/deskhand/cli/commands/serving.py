"""Starting the app."""

import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from deskhand.cli.app import DeskOption, app, open_desk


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
