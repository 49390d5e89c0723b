"""Kinds of field and argument that an app may well use, though the desk does not."""

from dataclasses import FrozenInstanceError, asdict, field, replace
from datetime import date, datetime
from typing import Literal

import pytest

from deskhand.toolkit import EVERYONE, Caller, Catalog, Context, Executor, Model, Record, Table, tool
from tests.support import ok, refused

SCOPE = "Stock:Write"


class Box(Record):
    labels: list[str]
    sizes: tuple[int, ...] = ()
    grade: str | None = None
    due: datetime | None = None


BOXES = Table(Box, name="boxes", history="undoable", read_scope=SCOPE, write_scope=SCOPE)
writes = tool(effect="write", idempotent=False, scope=SCOPE, audience=EVERYONE)


class Shown(Model):
    labels: list[str]
    grade: str | None


@writes
def label_boxes(ctx: Context, ids: list[str], label: str) -> None:
    """Changes a record's list in place, as people do."""
    for each in ids:
        box = ctx.tx.get(BOXES, each) or ctx.tx.insert(BOXES, Box(id=each, labels=[]))
        box.labels.append(label)
        ctx.tx.update(BOXES, each, labels=box.labels)


@writes
def change_box(
    ctx: Context,
    grade: Literal["A", "A-"] | None,
    sizes: list[int] | None = None,
    due: datetime | None = None,
    packed: date | None = None,
) -> Shown:
    """Its grade may be left out, though it has no default."""
    box = ctx.tx.update(BOXES, "a", grade=grade, sizes=sizes or (), due=due)
    return Shown(labels=box.labels, grade=box.grade)


@pytest.fixture
def call(tmp_path):
    catalog = Catalog([label_boxes, change_box], tables=[BOXES], scopes={SCOPE: "All"})
    with Executor(catalog, tmp_path / "s.db") as executor:
        yield lambda tool_name, **arguments: executor.call(Caller.person(), tool_name, arguments)
        assert executor.store.check() == []


@pytest.fixture
def box(call):
    ok(call("label_boxes", ids=["a"], label="old"))


def test_a_list_that_is_changed_in_place_is_stored_and_undone(call, box):
    ok(call("label_boxes", ids=["a", "a"], label="new"))
    assert ok(call("change_box"))["labels"] == ["old", "new", "new"]
    ok(call("undo_changes"))
    assert ok(call("change_box"))["labels"] == ["old"]


def test_a_list_given_for_a_tuple_is_the_same_value(call, box):
    assert ["change_id" in ok(call("change_box", sizes=[1, 2])) for _ in range(2)] == [True, False]


@pytest.mark.parametrize(("given", "taken"), [("A", "A"), ("A-", "A-"), ("a-", "A-"), (" a", "A")])
def test_a_choice_is_never_taken_for_one_that_looks_like_it(call, box, given, taken):
    assert ok(call("change_box", grade=given))["grade"] == taken


def test_a_time_needs_a_zone(call, box):
    for given in (
        "2027-05-14T09:00",
        "2027-05-14",
        datetime.fromisoformat("2027-05-14"),
        "9999-12-31T23:00-05:00",
    ):
        assert refused(call("change_box", due=given), "invalid_arguments")["details"] == {"field": "due"}
    assert "2027-05-14 07:00" in ok(call("change_box", due="2027-05-14T09:00+02:00"))["summary"]


@pytest.mark.parametrize("given", ["Friday", "2027-02-30", "2027-05-14T09:00Z"])
def test_what_is_no_date_is_answered_with_one_that_is(call, box, given):
    assert "such as 2027-05-14." in refused(call("change_box", packed=given), "invalid_arguments")["message"]


def test_a_scope_with_capitals_can_be_granted(call):
    assert ok(call("update_agent", name="robot", scopes=[SCOPE]))["agent"]["scopes"] == [SCOPE]


def test_a_summary_has_the_right_plural(call):
    assert ok(call("label_boxes", ids=["a", "b"], label="x"))["summary"] == "Added 2 boxes: “a”, “b”."


def test_an_unknown_id_blames_no_argument_that_the_tool_lacks(call):
    error = refused(call("change_box"), "not_found")
    assert (error["message"].startswith("No box has the id 'a'."), error["details"]) == (True, {})


def test_a_record_of_nothing_but_its_id_is_refused():
    """Its coming and going would change no field, and so need no yes."""

    class Tag(Record):
        pass

    with pytest.raises(TypeError, match="at least one field"):
        Table(Tag, name="tags", history="undoable", read_scope=SCOPE, write_scope=SCOPE)


def test_a_record_is_made_and_frozen_like_a_dataclass():
    class Crate(Box):
        notes: list[str] = field(default_factory=list)

    one, other = Crate(labels=["a"]), Crate(labels=["a"])
    assert one == other and one.notes is not other.notes
    assert asdict(replace(one, grade="A")) == vars(one) | {"grade": "A"}
    for given, named in [({}, "labels"), ({"labels": [], "colour": 1}, "colour")]:
        with pytest.raises(TypeError, match=named):
            Crate(**given)
    with pytest.raises(FrozenInstanceError):
        one.grade = "B"
