"""The command line. A module under `commands` adds its commands by being there.

Those modules are all loaded for `--help`, so they import the desk and the surfaces inside their functions.
"""

import atexit
import gc
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from copy import copy
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from typer import Typer

_OBJECTS_AT_START = 300_000
# The modules of the commands that are waited for most often, which start without loading the others.
_EVERYDAY = {"add": "planning", "today": "planning", "mcp": "mcp"}


def main() -> NoReturn:
    """The program. Its process is its own, so it may set what a library must leave alone."""
    _put_off_collecting()
    # To find its plugins, Pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    run(sys.argv[1:], has_own_process=True)


def run(arguments: Sequence[str], *, has_own_process: bool = False) -> NoReturn:
    # Not before `main` has put off collecting.
    from typer.main import get_command

    from deskhand.cli import commands
    from deskhand.cli.app import add_desk_option, app
    from deskhand.cli.output import fail, printable

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A pipe's encoding may lack a title's characters.
    name = _command_in(arguments)
    all_modules = (module.name for module in pkgutil.iter_modules(commands.__path__))
    for module in ("root", _EVERYDAY[name]) if name in _EVERYDAY else all_modules:
        import_module(f"{commands.__name__}.{module}")
    # For --help. One module may import another, so the order of loading will not do.
    app.registered_commands.sort(key=lambda command: command.callback.__module__)
    program = get_command(_narrowed(app, name))
    add_desk_option(program)
    try:
        program(arguments, prog_name="deskhand", obj={"has_own_process": has_own_process})
    except Exception as error:
        from deskhand.store import Refusal

        if isinstance(error, Refusal):
            fail("\n".join([printable(error.message), *getattr(error, "__notes__", ())]))
        raise
    sys.exit(0)


def _put_off_collecting() -> None:
    """Loading makes many objects and frees none. Searching them for cycles, all along and again at the exit,
    would take a quarter of a short command's time. After its first, late run the collector works as usual,
    but passes over what has been loaded, which would hold a server's call up for a tenth of a second.
    """
    usual, modules = gc.get_threshold(), 0

    def after_run(phase: str, info: dict[str, int]) -> None:
        nonlocal modules
        gc.set_threshold(*usual)
        if phase == "stop" and info["generation"] == 2 and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(after_run)
    atexit.register(gc.freeze)


def _command_in(arguments: Sequence[str]) -> str:
    words = list(arguments)
    while words[:1] in (["--desk"], ["--user"]):
        del words[:2]
    return words[0] if words else ""


def _narrowed(app: "Typer", name: str) -> "Typer":
    """Typer builds every command before it runs one, so where one is plainly named, it gets that alone."""
    for command in app.registered_commands:
        if command.callback and name == (command.name or command.callback.__name__):
            narrowed = copy(app)
            narrowed.registered_commands, narrowed.registered_groups = [command], []
            return narrowed
    return app
