"""Answering the calls that wait for the person."""

from typing import Annotated, Any

import typer

from deskhand.cli.app import DeskOption, app, call, open_desk

_ApprovalId = Annotated[str, typer.Argument(metavar="ID", help="An id from `deskhand approvals`.")]


@app.command()
def approvals(ctx: typer.Context, desk: DeskOption = None) -> None:
    """List the calls that wait for your yes."""
    from deskhand.cli.output import say, short_time, show_table

    waiting = call(ctx, "list_approvals")["approvals"]
    show_table(
        (
            (each["approval_id"], "bold"),
            (short_time(each["asked_at"]), "dim"),
            (each["actor"], "cyan"),
            each["tool"],
            each["preview"]["summary"],
        )
        for each in waiting
    )
    say(
        ("Answer with `deskhand approve ID` or `deskhand deny ID`.", "dim")
        if waiting
        else "Nothing is waiting."
    )


@app.command()
def approve(ctx: typer.Context, approval_id: _ApprovalId, desk: DeskOption = None) -> None:
    """Show what a waiting call would do, and run it if you say yes.

    With no terminal it runs the call unasked and prints the result as JSON, but only if the call stays
    inside the desk.
    """
    from deskhand.cli.approving import approve_as_person, ask_yes, has_terminal, show_preview
    from deskhand.cli.output import print_json, say, warn
    from deskhand.toolkit import Refusal

    executor, owner = open_desk(ctx).executor, open_desk(ctx).owner
    result: dict[str, Any]
    if not has_terminal():
        print_json(result := executor.approve(approval_id, by="client", owner=owner))
        raise typer.Exit(1 if "error" in result else 0)
    approval = call(ctx, "get_approval", approval_id=approval_id)
    if approval["state"] == "pending":
        say((approval["actor"], "cyan"), f" asks to call {approval['tool']}:")
        show_preview(approval["preview"])
        if not ask_yes("Go ahead?"):
            say(f"Nothing was done, and the call is still waiting. To refuse it: deskhand deny {approval_id}")
            raise typer.Exit(1)
        result = approve_as_person(open_desk(ctx), approval_id, approval["preview"])
    else:
        result = executor.approve(approval_id, by="client", owner=owner)
    say(Refusal.raise_from(result)["summary"])
    for warning in result.get("warnings", ()):
        warn(warning)


@app.command()
def deny(ctx: typer.Context, approval_id: _ApprovalId, desk: DeskOption = None) -> None:
    """Refuse a waiting call."""
    from deskhand.cli.output import say
    from deskhand.toolkit import Refusal

    say(Refusal.raise_from(open_desk(ctx).executor.deny(approval_id, owner=open_desk(ctx).owner))["summary"])
