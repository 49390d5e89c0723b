"""Checking and backing up the desk."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from deskhand.cli.app import app, open_desk
from deskhand.cli.output import complain, fail, say, warn


@app.command()
def doctor(
    ctx: typer.Context,
    rebuild_lineage: Annotated[
        bool,
        typer.Option(
            "--rebuild-lineage", help="First work out again which words are which, from the history."
        ),
    ] = False,
    rebuild_index: Annotated[
        bool,
        typer.Option("--rebuild-index", help="First make the search index anew, from the drafts and tasks."),
    ] = False,
) -> None:
    """Check the stored data against its history, and list the plugins. Exits with 1 on damage."""
    from deskhand.maintenance.doctor import examine, plugin_report

    desk = open_desk(ctx)
    if rebuild_lineage:
        desk.executor.store.rebuild_lineage()
    if rebuild_index:
        desk.executor.store.rebuild_index()
    # A hosted database is checked whole, with no desk named.
    with nullcontext() if desk.hosting else desk.executor.progress.job(desk.owner, "Checking"):
        damage, notes = examine(desk)
    subject = "The database" if desk.hosting else "The desk"
    warn(*notes)
    for finding in damage:
        complain(finding)
    if damage and all("lineage" in finding for finding in damage):
        fail("No text is lost. Run `deskhand doctor --rebuild-lineage`.")
    if damage and all("search index" in finding for finding in damage):
        fail("No text is lost. Run `deskhand doctor --rebuild-index`.")
    if damage:
        fail(f"{subject} is damaged. Keep a copy of it as it is, and go back to a backup.")
    for sentence in plugin_report(desk):
        say(sentence)
    say(f"{subject} is sound: replaying the journal gives exactly the stored data.")


@app.command()
def backup(
    ctx: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(help="A new or empty folder. By default, one under the desk's backups.")
    ] = None,
) -> None:
    """Copy the desk and its drafts, while others go on writing. The copy opens with --desk."""
    from deskhand.maintenance.backup import back_up

    copy, warnings = back_up(open_desk(ctx), folder)
    warn(*warnings)
    say(str(copy))
