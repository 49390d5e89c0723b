"""Connecting calendars and other services."""

import os
import re
import shlex
import shutil
import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

import typer

from deskhand.cli.app import app, call, desk_path, hosting_for, open_desk, try_call
from deskhand.cli.approving import ask_yes, has_terminal, show_preview
from deskhand.cli.output import checked, note, say, short_time, show_table

AllDayOption = Annotated[
    str | None,
    typer.Option(metavar="busy|free|as-marked", help="Whether a calendar's all-day events take up time."),
]
SendPlanOption = Annotated[
    bool | None,
    typer.Option(
        "--send-plan/--no-send-plan",
        help="From now on, keep your plan's titles and times in a calendar named Deskhand there.",
        show_default=False,
    ),
]


@app.command()
def connect(
    ctx: typer.Context,
    kind: Annotated[str, typer.Argument(help="Such as ics, caldav, google, wordpress, ghost or mcp.")],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="One in use is replaced.")],
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- COMMAND…]", help="What starts an MCP server.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(metavar="URL|PATH", help="Leave out a private ics address to be asked for it unseen."),
    ] = None,
    username: Annotated[str | None, typer.Option(metavar="USER")] = None,
    all_day: AllDayOption = None,
    send_plan: SendPlanOption = None,
    client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="For google: that of your own OAuth client.")
    ] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(metavar="VARIABLE", help="A key for an MCP server's program: from here, or asked for."),
    ] = None,
    header: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A key for an MCP server's address: asked for.")
    ] = None,
) -> None:
    """Connect a calendar or another service. Asks for its key unless DESKHAND_SECRET_<NAME> is set."""
    if send_plan and kind.lower() not in ("caldav", "google"):
        raise typer.BadParameter("Only caldav and google take --send-plan.")
    if bool(client_id) != (kind.lower() == "google") or (client_id and (url or username)):
        raise typer.BadParameter(
            "google takes --client-id, and no --url or --username. No other kind takes it."
        )
    if kind.lower() == "mcp":
        if username or all_day or (env and url) or (header and command):
            raise typer.BadParameter("An MCP server takes --url with --header, or a command with --env.")
        _connect_mcp_server(ctx, name, url, command or [], env or header or [])
        return
    if command or env or header:
        raise typer.BadParameter("Only mcp takes a command, --env or --header.")
    if client_id:
        given = {"name": name, "client_id": client_id, "send_plan": send_plan, "all_day": all_day}
        manifest = call(ctx, "connect_google_calendar", **given, dry_run=True)["preview"]
        for notice in manifest.get("notices", ()):
            note(notice)
        _connect(ctx, "connect_google_calendar", given, _ask_for_secret(manifest))
        return
    secret = None
    if url and "://" in url:
        url, user_in_url, secret = _without_credentials(url)
        username = username or user_in_url
    elif url and kind.lower() == "ics":
        url = str(Path(url).absolute()) if not url.startswith("~") else url
    arguments = {"kind": kind, "name": name, "url": url, "username": username, "all_day": all_day}
    # Asked first, so that giving up at the prompt leaves no approval waiting.
    secret = secret or _ask_for_secret(call(ctx, "connect_integration", **arguments, dry_run=True)["preview"])
    plan = _connect(ctx, "connect_integration", arguments, secret).get("plan")
    if plan and send_plan is not None:
        _set_sending(ctx, name, send_plan)
    elif plan in ("sent", "failing"):
        call(ctx, "refresh_integrations")


def _set_sending(ctx: typer.Context, name: str, send_plan: bool) -> None:
    if not send_plan:
        say(call(ctx, "stop_sending_plan", name=name)["summary"])
    elif _connect(ctx, "send_plan", {"name": name}, None)["plan"] == "failing":
        raise typer.Exit(1)


def _connect_mcp_server(
    ctx: typer.Context, name: str, url: str | None, command: list[str], keys: list[str]
) -> None:
    given = dict(_name_and_value(each, is_variable=bool(command)) for each in keys)
    arguments = {"name": name, "url": url, "command": shlex.join(_anchored(command)), "keys": " ".join(given)}
    manifest = call(ctx, "connect_mcp_server", **arguments, dry_run=True)["preview"]
    show_preview({each: value for each, value in manifest.items() if each != "secret_variable"})
    if has_terminal() and not ask_yes("Go ahead?"):
        say("Nothing was connected.")
        raise typer.Exit(1)
    values = [
        value or _ask_for_secret(manifest | {"asks_for": f"Value of {key}"}) or ""
        for key, value in given.items()
    ]
    secret = (shlex.join(values) if len(values) > 1 else "".join(values)) if all(values) else None
    _connect(ctx, "connect_mcp_server", arguments, secret)


def _name_and_value(key: str, *, is_variable: bool) -> tuple[str, str]:
    """From `NAME`, `NAME=value` or `Name: value`."""
    name, *value = (each.strip() for each in re.split("[=:]", key, maxsplit=1))
    return name, "".join(value) or (os.environ.get(name, "") if is_variable else "")


def _anchored(command: list[str]) -> list[str]:
    """With full paths, since it is started later from another folder, and perhaps with another PATH."""
    program = next((at for at, word in enumerate(command) if "=" not in word), None)
    words = []
    for at, word in enumerate(command):
        if at == program:
            path = shutil.which(word)
        else:
            # A bare word such as `run` is no path, though a folder may have that name.
            path = word if re.search(r"[./\\]", word) and os.path.exists(word) else None  # noqa: PTH110
        words.append(str(Path(path).absolute()) if path else word)
    return words


def _connect(ctx: typer.Context, tool: str, arguments: dict[str, Any], secret: str | None) -> dict[str, Any]:
    """Typing the command is the yes."""
    desk, result = open_desk(ctx), try_call(ctx, tool, **arguments)
    if result["error"]["code"] == "approval_required":
        approval_id = result["error"]["details"]["approval_id"]
        result = desk.executor.approve(
            approval_id, by="person", owner=desk.owner, secret=secret, progress=note
        )
    say(checked(result)["summary"])
    return result


@app.command()
def connections(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(help="The calendar that an option is for.")] = None,
    all_day: AllDayOption = None,
    send_plan: SendPlanOption = None,
    remove_calendar: Annotated[
        bool, typer.Option("--remove-calendar", help="Stop sending the plan, and delete its calendar.")
    ] = False,
    refresh: Annotated[bool, typer.Option("--refresh", help="Do as `deskhand sync` does first.")] = False,
) -> None:
    """List what is connected, and whether it works."""
    if (name is None) != (all_day is None and send_plan is None and not remove_calendar):
        raise typer.BadParameter("Give NAME together with --all-day, --send-plan or --remove-calendar.")
    if send_plan and remove_calendar:
        raise typer.BadParameter("Give --send-plan or --remove-calendar, not both.")
    if name is None:
        _show(call(ctx, "refresh_integrations" if refresh else "list_integrations")["connections"])
        return
    if all_day:
        say(call(ctx, "update_integration", name=name, all_day=all_day)["summary"])
    if remove_calendar:
        _connect(ctx, "remove_plan_calendar", {"name": name}, None)
    elif send_plan is not None:
        _set_sending(ctx, name, send_plan)


@app.command()
def sync(
    ctx: typer.Context,
    owed: Annotated[bool, typer.Option("--owed", hidden=True)] = False,
    unread: Annotated[bool, typer.Option("--unread", hidden=True)] = False,
) -> None:
    """Read the calendars and send the plan now. The status is 1 if a calendar does not work."""
    if owed or unread:  # What a command that has ended left to be sent, or to be read.
        from deskhand.calendars.refresh import read_due

        if sys.platform != "win32":
            os.nice(10)
        if hosting_for(ctx) or desk_path(ctx).exists():
            desk = open_desk(ctx)
            if owed:
                desk.plan_sender.send_owed(desk.owner)
            else:
                read_due(desk.session("sync"))
        return
    call(ctx, "list_scheduled_posts", refresh=True)
    found = [each for each in call(ctx, "refresh_integrations")["connections"] if "read_at" in each]
    _show(found)
    if any(each["state"] == "failing" for each in found):
        raise typer.Exit(1)


def _show(found: list[dict[str, Any]]) -> None:
    if not found:
        say("Nothing is connected. Add a calendar with: deskhand connect ics --name NAME --url ADDRESS")
    show_table(
        [
            (
                (each["name"], "bold"),
                each["kind"],
                each["address"],
                (each["state"], "red" if each["state"] == "failing" else "green"),
                short_time(each["read_at"]) if "read_at" in each else "",
                each.get("all_day", "").replace("_", " "),
                each.get("plan", "").replace("_", " "),
            )
            for each in found
        ],
        ("Name", "Kind", "Address", "State", "Last read", "All-day events", "Plan"),
    )


@app.command()
def allow(
    ctx: typer.Context,
    tool: Annotated[str | None, typer.Argument(help="Leave it out to list them.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="Have it ask again.")] = False,
) -> None:
    """Let the assistant call a tool of an outside MCP server without asking."""
    if tool:
        say(call(ctx, "allow_outside_tool", name=tool, allowed=not revoke)["summary"])
        return
    if revoke:
        raise typer.BadParameter("Name the tool that is to ask again.")
    found = call(ctx, "list_outside_tools")["tools"]
    if not found:
        say("There are no outside tools. Add a server with: deskhand connect mcp --name NAME -- COMMAND")
    show_table(
        [
            ((each["name"], "bold"), "allowed" if each["allowed"] else "asks", each["description"])
            for each in found
        ],
        ("Tool", "Calls", "Described as"),
    )


@app.command()
def disconnect(
    ctx: typer.Context,
    name: str,
    remove_calendar: Annotated[
        bool | None,
        typer.Option(
            "--remove-calendar/--keep-calendar",
            help="What becomes of the calendar that Deskhand made there. Without either, it asks.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Remove a connection, with its events and its stored key."""
    has_calendar = "error" not in try_call(ctx, "remove_plan_calendar", name=name, dry_run=True)
    if has_calendar and remove_calendar is None and has_terminal():
        remove_calendar = ask_yes("Remove the calendar Deskhand from that account too?")
    if has_calendar and remove_calendar:
        try:
            _connect(ctx, "remove_plan_calendar", {"name": name}, None)
        except Exception as error:
            error.add_note("The plan is no longer sent. To disconnect all the same, add --keep-calendar.")
            raise
    say(call(ctx, "disconnect_integration", name=name)["summary"])


def _without_credentials(url: str) -> tuple[str, str | None, str | None]:
    """The address, user name and password, so that the password goes the way of one that is typed."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url, None, None
    if parts.username is None:
        return url, None, None
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return bare, unquote(parts.username), unquote(parts.password or "")


def _ask_for_secret(manifest: dict[str, Any]) -> str | None:
    if "asks_for" not in manifest or os.environ.get(manifest.get("secret_variable") or "", "").strip():
        return None
    return getpass(f"{manifest['asks_for']}: ") if sys.stdin.isatty() else None
