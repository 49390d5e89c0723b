"""What is forgiven in a call's arguments, and how the rest is refused."""

from typing import Annotated, Literal

import pytest
from pydantic import Field

from deskhand.toolkit import EVERYONE, Caller, Catalog, Context, Executor, KeepBlank, Model, Synonyms, tool
from tests.support import refused


class Item(Model):
    title: str
    deadline: Annotated[str | None, Synonyms("due")] = None
    priority: Literal["high", "low"] | None = None
    minutes: Annotated[int, Field(gt=0)] | None = None
    tags: list[str] | None = None
    replace: Annotated[str | None, KeepBlank] = None


class Echo(Model):
    items: list[Item]


@tool(effect="read", idempotent=True, scope=None, audience=EVERYONE)
def echo(ctx: Context, items: list[Item]) -> Echo:
    """Give the items back."""
    return Echo(items=items)


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    executor = Executor(Catalog([echo]), tmp_path_factory.mktemp("echo") / "store.db")
    yield lambda arguments: executor.call(Caller.person(), "echo", arguments)
    executor.close()


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (
            {"items": [{"title": "A", "deadline": "", "priority": None, "minutes": "", "tags": []}]},
            {"title": "A"},
        ),
        ({"items": '[{"title": "A"}]'}, {"title": "A"}),
        ({"items": ['{"title": "A"}']}, {"title": "A"}),
        ('{"items": [{"title": "A"}]}', {"title": "A"}),
        ({"items": '[{"title": "A\nB"}]'}, {"title": "A\nB"}),
        ({"items": {"title": "A"}}, {"title": "A"}),
        ({"items": [{"title": "[1]"}]}, {"title": "[1]"}),
        ({"items": [{"title": 1984}]}, {"title": "1984"}),
        ({"items": [{"title": "A", "priority": " HIGH"}]}, {"title": "A", "priority": "high"}),
        ({"items": [{"title": "A", "minutes": "30"}]}, {"title": "A", "minutes": 30}),
        ({"items": [{"title": "A", "tags": "sea"}]}, {"title": "A", "tags": ["sea"]}),
        ({"items": [{"title": "A", "tags": "[]"}]}, {"title": "A"}),
        ({"items": [{"title": "A", "tags": ["", None]}]}, {"title": "A"}),
        ({"items": [{"title": "A", "replace": ""}]}, {"title": "A", "replace": ""}),
        ({"items": [{"title": "A", "replace": None}]}, {"title": "A"}),
    ],
)
def test_harmless_mistakes_are_forgiven(call, given, meant):
    assert call(given) == {"items": [meant]}


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({}, "items"),
        ("null", "items"),
        (" ", "items"),
        ({"items": []}, "items"),
        ({"items": [{"title": "A"}, {"title": ""}]}, "items[1].title"),
        ({"items": [{"title": "A", "minutes": 0}]}, "items[0].minutes"),
        ({"items": [{"title": "A", "minutes": True}]}, "items[0].minutes"),
        ({"items": [{"title": "A", "minutes": "soon"}]}, "items[0].minutes"),
        ({"items": [{"title": "A", "minutes": 10**30}]}, "items[0].minutes"),
        ({"items": [{"title": "A", "minutes": "9" * 30}]}, "items[0].minutes"),
        ({"items": [{"title": "A", "minutes": float("nan")}]}, "items[0].minutes"),
        ({"items": [{"title": {"text": "A"}}]}, "items[0].title"),
        ({"items": [{"title": "A\0"}]}, "items[0].title"),
        ({"items": [{"title": "\ud800"}]}, "items[0].title"),
        ({"items": ["A"]}, "items[0]"),
        ({"items": '[{"title": "A"'}, "items"),
        ({"items": "[" * 100_000}, "items"),
        ({"items": [{"title": "A"}], "dry_run": True}, "dry_run"),
        ("not json", "arguments"),
        ([1], "arguments"),
    ],
)
def test_a_refusal_names_the_field(call, given, field):
    error = refused(call(given), "invalid_arguments")
    assert error["details"]["field"] == field
    assert error["message"].startswith(f"{field}: ")


@pytest.mark.parametrize(
    ("name", "meant"), [("Deadline", "deadline"), ("due", "deadline"), ("prio_rity", "priority")]
)
def test_an_unknown_field_gets_the_likely_name_and_the_valid_ones(call, name, meant):
    details = refused(call({"items": [{"title": "A", name: "x"}]}), "invalid_arguments")["details"]
    assert details == {"field": f"items[0].{name}", "did_you_mean": meant, "allowed": list(Item.model_fields)}


def test_an_unknown_choice_gets_the_allowed_ones(call):
    details = refused(call({"items": [{"title": "A", "priority": "hihg"}]}), "invalid_arguments")["details"]
    assert (details["allowed"], details["did_you_mean"]) == (["high", "low"], "high")


def test_limits_are_stated_and_hold_exactly(call):
    assert len(call({"items": [{"title": "A" * 20_000}] * 500})["items"]) == 500
    assert refused(call({"items": [{"title": "A"}] * 501}), "too_large")["details"] == {
        "field": "items",
        "limit": 500,
    }
    assert refused(call({"items": [{"title": "A" * 20_001}]}), "too_large")["details"]["limit"] == 20_000
