"""The command line. A module under `commands` adds its commands by being there.

Those modules are all loaded for `--help`, so they import the desk and the surfaces inside their functions.
"""

import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from deskhand.cli import commands
from deskhand.cli.app import app


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A pipe's encoding may lack a title's characters.
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        import_module(module.name)
    try:
        app(arguments, prog_name="deskhand")
    except Exception as error:
        from deskhand.cli.output import fail
        from deskhand.store import Refusal

        if isinstance(error, Refusal):
            fail("\n".join([str(error), *getattr(error, "__notes__", ())]))
        raise
    sys.exit(0)
