"""Mistakes in a tool, a table or a catalog are caught where they are made."""

from typing import Any, Literal

import pytest

from deskhand.toolkit import EVERYONE, Catalog, Context, Executor, Model, Record, Table, tool

METADATA = {"effect": "read", "idempotent": True, "scope": None, "audience": EVERYONE}


def fine(ctx: Context) -> None:
    """Do nothing."""


class Tree(Model):
    children: list["Tree"]


def undescribed(ctx: Context) -> None: ...


def untyped(ctx: Context, what) -> None:
    """Described."""


def either(ctx: Context, what: int | str) -> None:
    """Described."""


def anything(ctx: Context, what: list[Any]) -> None:
    """Described."""


def recursive(ctx: Context, what: Tree) -> None:
    """Described."""


def no_context(what: str) -> None:
    """Described."""


def spread(ctx: Context, **what: str) -> None:
    """Described."""


def own_dry_run(ctx: Context, dry_run: bool) -> None:
    """Described."""


def no_return(ctx: Context):
    """Described."""


def mixed(ctx: Context, what: Literal[1, "two"]) -> None:
    """Described."""


class Outcome(Model):
    error: str | None


def gives_error(ctx: Context) -> Outcome:
    """Described."""


def gives_text(ctx: Context) -> str:
    """Described."""


def a_name_that_is_much_too_long_for_cursor(ctx: Context) -> None:
    """Described."""


@pytest.mark.parametrize("left_out", METADATA)
def test_metadata_has_no_defaults(left_out):
    with pytest.raises(TypeError, match=f"give {left_out}="):
        tool(**{name: value for name, value in METADATA.items() if name != left_out})


@pytest.mark.parametrize(
    ("function", "changes", "mend"),
    [
        (undescribed, {}, "Give it a docstring"),
        (untyped, {}, "Annotate the type of its argument what"),
        (no_context, {}, "first parameter `ctx: Context`"),
        (spread, {}, "Replace what with arguments"),
        (own_dry_run, {}, "Leave out dry_run"),
        (no_return, {}, "Annotate what it returns"),
        (mixed, {}, "choices of several types"),
        (gives_error, {}, "a field named error"),
        (fine, {"idempotent": "no"}, "True or False"),
        (fine, {"scope": ["a", "b"]}, "one name"),
        (fine, {"effect": "outward", "send": fine}, "return a Manifest"),
        (either, {}, "either.what is a union"),
        (anything, {}, r"anything.what\[\] .* no portable schema"),
        (recursive, {}, "contains itself"),
        (gives_text, {}, "must return a Pydantic model"),
        (a_name_that_is_much_too_long_for_cursor, {}, "32 characters"),
        (fine, {"effect": "delete"}, "one of these effects"),
        (fine, {"audience": ["robot"]}, "an audience from"),
        (fine, {"effect": "outward"}, "Give `send`"),
    ],
)
def test_a_mistake_in_a_tool_says_how_to_mend_it(function, changes, mend):
    with pytest.raises(TypeError, match=mend):
        tool(**METADATA | changes)(function)


def test_a_decorator_that_is_bare_or_forgotten_is_caught():
    with pytest.raises(TypeError, match=r"In @tool\(…\), give effect="):
        tool(fine)
    with pytest.raises(TypeError, match=r"fine cannot be among a catalog's tools. Put @tool"):
        Catalog([fine])


def test_two_tools_cannot_share_a_name():
    with pytest.raises(TypeError, match="Two tools are named fine"):
        Catalog([tool(**METADATA)(fine)]) + Catalog([tool(**METADATA)(fine)])


def test_an_unknown_scope_is_caught(tmp_path):
    with pytest.raises(TypeError, match="names the scope stock"):
        Executor(Catalog([tool(**METADATA | {"scope": "stock"})(fine)]), tmp_path / "store.db")


class Box(Record):
    size: int


def test_a_mistake_in_a_table_is_caught():
    with pytest.raises(TypeError, match="needs read_scope and write_scope"):
        Table(Box, name="boxes", history="undoable")
    with pytest.raises(TypeError, match="weight"):
        Table(Box, name="boxes", history="operational", indexes=[["weight"]])


class Owned(Record):
    owner: str


class Odd(Record):
    sizes: set[int]


class Blob(Record):
    data: bytes


@pytest.mark.parametrize(
    ("record", "options", "mend"),
    [
        (Tree, {}, "a subclass of Record"),
        (Owned, {}, "Rename its field owner"),
        (Odd, {}, "sizes cannot be stored"),
        (Blob, {}, "Make it operational"),
        (Box, {"name": "journal_entries"}, "the store's own"),
        (Box, {"name": "my boxes"}, "snake_case"),
        (Box, {"history": "all"}, "one of these histories"),
        (Box, {"unique": ["size"]}, "a list of lists"),
    ],
)
def test_a_mistake_in_a_table_says_how_to_mend_it(record, options, mend):
    with pytest.raises(TypeError, match=mend):
        Table(
            record,
            **{"name": "boxes", "history": "undoable", "read_scope": "a", "write_scope": "a"} | options,
        )
