"""Write the snapshot of the public Python names and their signatures.

A line that goes or changes breaks somebody's program, so review the difference as such.
"""

import dataclasses
import inspect
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import get_origin

SNAPSHOT = Path(__file__).parents[1] / "tests" / "library" / "public_api.txt"
MODULES = [
    "deskhand",
    "deskhand.assistant",
    "deskhand.claude",
    "deskhand.loops",
    "deskhand.mcp",
    "deskhand.testing",
    "deskhand.text",
    "deskhand.toolkit",
    "deskhand.toolkit.journal",
    "deskhand.toolkit.migrating",
]
# Their other members serve the package itself.
ONLY = {
    "deskhand.Desk": {"open", "call", "close", "__enter__", "__exit__"},
    "deskhand.assistant.Assistant": {"__init__", "send", "resume"},
    "deskhand.assistant.CatalogToolset": {"__init__"},
    "deskhand.toolkit.Catalog": {"__init__", "__add__", "offered_to"},
    "deskhand.toolkit.Migrations": {"__init__", "name", "folder"},
    "deskhand.toolkit.Store": {"transaction", "check", "copy_to"},
}
# Likewise these, among them the constructors of what only the toolkit makes.
EXCEPT = {
    "deskhand.toolkit.Context": {"__init__", "approval_reason", "runtime", "warnings"},
    "deskhand.toolkit.Effect": {"__init__"},
    "deskhand.toolkit.Grant": {"__init__"},
    "deskhand.toolkit.Session": {"__init__", "runtime", "warnings"},
    "deskhand.toolkit.Table": {"from_json", "sql", "to_json", "with_companions"},
    "deskhand.toolkit.Tool": {"__init__", "arguments", "gives", "takes"},
    "deskhand.toolkit.Transaction": {"__init__", "check", "journal", "let_go", "restore"},
    "deskhand.toolkit.journal.Change": {"__init__"},
    "deskhand.toolkit.journal.Entry": {"__init__"},
    "deskhand.toolkit.journal.History": {"__init__"},
}


def lines():
    for name in MODULES:
        module = import_module(name)
        for each in sorted(module.__all__):
            yield from described(f"{name}.{each}", getattr(module, each))


def described(name, value):
    if inspect.isfunction(value):
        yield f"{name}{signature(value)}{' (async)' * inspect.iscoroutinefunction(value)}"
    elif inspect.isclass(value) and get_origin(value) is None:
        yield f"{name} (class)"
        for member, inner in sorted(members(value).items()):
            if member in ONLY.get(name, [member]) and member not in EXCEPT.get(name, ()):
                yield from described(f"{name}.{member}", getattr(inner, "__func__", inner))
    else:
        yield name


def members(kind):
    found = dict.fromkeys(getattr(kind, "model_fields", ()))
    if dataclasses.is_dataclass(kind):
        found |= dict.fromkeys(each.name for each in dataclasses.fields(kind))
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("deskhand"):
            found |= {
                name: None if isinstance(value, property | cached_property) else value
                for name, value in vars(base).items()
            }
    special = ("__init__", "__add__", "__enter__", "__exit__")
    return {
        name: value
        for name, value in found.items()
        if name in special or not name.startswith(("_", "model_"))
    }


def signature(function):
    """Less what differs between runs and Python versions, and the modules in which types happen to live."""
    text = re.sub(r"<function \S+ at \w+>", "…", str(inspect.signature(function)))
    text = re.sub(r"\b(?:[a-z_]+\.)+(?=\w)|['~]", "", text)
    return re.sub(r"Optional\[((?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*)\]", r"\1 | None", text)


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in lines()), encoding="utf-8")
