"""The `deskhand` command, and the desk that it works at."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.main import get_command

from deskhand.cli.output import checked, fail, warn

if TYPE_CHECKING:
    from deskhand.desk import Desk
    from deskhand.settings.hosting import Hosting
    from deskhand.toolkit import Catalog


DEFAULT_DESK = Path("~/Deskhand")
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes any free port.")]
_HOSTED_ONLY = ("users", "rekey")
_DETACHED = 0x208  # Windows' DETACHED_PROCESS and CREATE_NEW_PROCESS_GROUP.

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def remember_desk(ctx: typer.Context, path: Path | None) -> None:
    if path is not None:
        ctx.meta["desk"] = path
        source = ctx.get_parameter_source("desk")
        ctx.meta["desk_was_typed"] = ctx.meta.get("desk_was_typed") or (
            source and source.name == "COMMANDLINE"
        )


_with_desk = typer.Typer(add_completion=False)


@_with_desk.command()
def _declare_desk(
    desk: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", callback=remember_desk, expose_value=False, help="The desk's folder."),
    ] = None,
) -> None:
    """Never run. Typer makes an option only from a command's signature."""


_DESK_OPTION = get_command(_with_desk).params[0]


def add_desk_option(group: Any) -> None:
    """To every command in it, so that `--desk` may also follow a command's name."""
    for name, command in getattr(group, "commands", {}).items():
        if name not in _HOSTED_ONLY:
            command.params.append(_DESK_OPTION)
            add_desk_option(command)


def desk_path(ctx: typer.Context) -> Path:
    from deskhand.settings.desk_folder import with_home

    path: Path = ctx.meta["desk"]
    return with_home(path).resolve()


def open_desk(ctx: typer.Context) -> Desk:
    """The command's desk, which is closed when the command ends. Hosted, it is that of `--user`."""
    if "open_desk" not in ctx.meta:
        ctx.meta["open_desk"] = _open(ctx)
    desk: Desk = ctx.meta["open_desk"]
    return desk


def desk_catalog(ctx: typer.Context) -> Catalog:
    """With the plugins' tools. Where there are none, no desk is made for the asking."""
    from deskhand.desk.catalog import CATALOG, PLUGIN_GROUP
    from deskhand.toolkit.entry_points import find_entry_points

    return open_desk(ctx).executor.catalog if find_entry_points(PLUGIN_GROUP) else CATALOG


def open_enabled_desk(ctx: typer.Context) -> Desk:
    """For a command that gives out a token or a secret address, which a disabled account must not have."""
    desk = open_desk(ctx)
    if (account := ctx.meta.get("account")) and account.disabled:
        fail(f"{account.name} is disabled. First run: deskhand users enable {account.name}")
    return desk


def hosting_for(ctx: typer.Context) -> Hosting | None:
    """What the environment says of a hosted server, unless the command names a folder."""
    from deskhand.settings.hosting import Hosting

    return None if ctx.meta.get("desk_was_typed") else Hosting.from_environment()


def _open(ctx: typer.Context) -> Desk:
    from deskhand.desk import Desk
    from deskhand.settings.hosting import DATABASE_URL

    hosting, user = hosting_for(ctx), ctx.meta["user"]
    if user is not None and hosting is None:
        problem = f"Only a hosted server has accounts. Set {DATABASE_URL}, and leave out --desk."
        raise typer.BadParameter(problem, param_hint="--user")
    desk: Desk = ctx.with_resource(Desk(hosting or desk_path(ctx)))
    warn(*(plugin.warning for plugin in desk.plugins if plugin.warning))
    if sys.stderr.isatty():
        from deskhand.cli.waiting import showing

        desk.executor.progress.display = partial(showing, desk.executor.progress)
    if ctx.obj and ctx.obj["has_own_process"] and (user or not hosting):
        whose = ["--user", user] if user else ["--desk", str(desk.path)]
        desk.plan_sender.hand_over = partial(_sync_behind, whose, "--owed")
        desk.readings.hand_over = partial(_sync_behind, whose, "--unread")
    if user is None:
        return desk
    from deskhand.hosting.manage_accounts import account_named

    ctx.meta["account"] = account_named(desk.executor.store, user)
    return desk.of(ctx.meta["account"].desk)


def _sync_behind(whose: list[str], what: str) -> None:
    """In a process that outlives this one, so that no command waits for a calendar."""
    from subprocess import DEVNULL, Popen

    from deskhand.integrations.mcp_config import own_command

    apart: dict[str, Any] = (
        {"creationflags": _DETACHED} if sys.platform == "win32" else {"start_new_session": True}
    )
    with suppress(OSError):  # It stays owed, for the next process.
        Popen([*own_command(), *whose, "sync", what], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, **apart)


def call(ctx: typer.Context, tool: str, /, **arguments: Any) -> dict[str, Any]:
    """Call a tool as the person. Warnings are shown, and a failure ends the command with status 1."""
    return checked(try_call(ctx, tool, **arguments))


def try_call(ctx: typer.Context, tool: str, /, **arguments: Any) -> dict[str, Any]:
    """Like `call`, but nothing is shown, and a failure is a result with an `error`."""
    desk = open_desk(ctx)
    return desk.executor.call(desk.person("cli"), tool, arguments)


def call_pages(ctx: typer.Context, tool: str, /, **arguments: Any) -> list[dict[str, Any]]:
    """Like `call`, for every page of the result."""
    pages = [call(ctx, tool, **arguments)]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(call(ctx, tool, **arguments, cursor=cursor))
    return pages
