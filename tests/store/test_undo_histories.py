"""The worked histories of docs/undo.md, on plain fields and whole records."""

import pytest


@pytest.fixture(autouse=True)
def _a_card(app):
    app.person.set()


def test_a_kept_write_can_be_tried_again(app):
    first, second = app.a.set(x=1), app.b.set(x=2)
    result = app.person.undo(first)
    assert app.value("x") == 2
    assert result["undone"] == []
    assert [(kept["field"], kept["changed_by"]) for kept in result["kept"]] == [("x", "B")]
    app.person.undo(second)
    assert app.value("x") == 1
    app.person.undo(first)
    assert app.value("x") == 0


def test_bare_undo_and_redo_walk_the_callers_changes(app):
    app.a.set(x=1)
    app.a.set(x=2)
    seen = []
    for step in (app.a.undo, app.a.undo, app.a.redo, app.a.redo, app.a.undo, app.a.undo):
        step()
        seen.append(app.value("x"))
    assert seen == [1, 0, 1, 2, 1, 0]
    assert "change_id" not in app.a.undo()


def test_a_change_can_be_partly_undone(app):
    app.a.set(x=1, y=1)
    app.b.set(x=2)
    app.a.undo()
    assert (app.value("x"), app.value("y")) == (2, 0)
    app.a.redo()
    assert (app.value("x"), app.value("y")) == (2, 1)


def test_redo_keeps_what_was_written_since_the_undo(app):
    first = app.a.set(x=1)
    undo = app.a.undo()["change_id"]
    assert app.value("x") == 0
    app.b.set(x=2)
    assert app.a.redo(undo)["kept"][0]["changed_by"] == "B"
    assert app.value("x") == 2
    app.b.undo()
    assert app.value("x") == 0
    app.a.redo(first)
    assert app.value("x") == 1


def test_equal_values_prove_nothing(app):
    app.a.set(x=1)
    app.b.set(x=2)
    app.b.set(x=1)
    assert len(app.a.undo()["kept"]) == 1
    assert app.value("x") == 1


def test_a_record_that_someone_built_on_is_kept_with_its_parent(app):
    app.a.do("set_cards", cards=[{"id": "p"}, {"id": "c1", "parent": "p"}, {"id": "c2", "parent": "p"}])
    app.b.set("c1", x=1)
    result = app.a.undo()
    assert set(app.cards()) == {"k", "p", "c1"}
    assert {kept["id"]: kept["changed_by"] for kept in result["kept"]} == {"p": "B", "c1": "B"}


def test_a_child_stays_in_the_trash_under_a_trashed_parent(app):
    app.person.set("child", parent="k")
    app.a.do("trash_card", id="child")
    app.b.do("trash_card", id="k")
    assert app.a.undo()["kept"][0]["reason"] == "Its parent is in the trash."
    assert app.value("trashed", "child") is True


@pytest.mark.parametrize("by_id", [True, False])
def test_undoing_an_actor_leaves_its_undos_and_redos_alone(app, by_id):
    change = app.person.set(x=1)
    app.a.undo(change)
    app.a.redo()
    app.person.undo(*[change] * by_id)
    app.person.undo(actor="A")
    assert app.value("x") == 0


def test_a_move_out_of_a_removed_parent_waits_for_the_parent(app):
    app.person.set("other")
    app.a.do("set_cards", cards=[{"id": "p"}, {"id": "k", "parent": "p"}])
    move = app.b.set(parent="other")
    app.a.undo()
    assert "p" not in app.cards()
    assert app.b.undo(move)["kept"]
    assert app.value("parent") == "other"
    app.a.redo()
    app.b.undo(move)
    assert app.value("parent") == "p"


def test_an_attempt_that_keeps_everything_lets_the_next_move_on(app):
    app.a.set(y=1)
    app.a.set(x=1)
    app.b.set(x=2)
    assert "change_id" in app.a.undo()
    app.a.undo()
    assert (app.value("x"), app.value("y")) == (2, 0)


def test_fields_that_go_together_are_kept_together(app):
    app.a.set(start=5)
    app.b.set(end=9)
    assert [kept["field"] for kept in app.a.undo()["kept"]] == ["start and end"]
    assert (app.value("start"), app.value("end")) == (5, 9)


def test_a_unique_value_that_was_taken_meanwhile_is_kept_and_the_rest_goes_back(app):
    app.person.set(code="one")
    app.a.set(code="two", x=1)
    app.b.set("other", code="one")
    assert [(kept["field"], kept["changed_by"]) for kept in app.a.undo()["kept"]] == [("code", "B")]
    assert (app.value("code"), app.value("x")) == ("two", 0)


def test_a_swap_of_unique_values_goes_back(app):
    app.person.do("set_cards", cards=[{"id": "k", "code": "one"}, {"id": "j", "code": "two"}])
    app.a.do("set_cards", cards=[{"id": "k", "code": "two"}, {"id": "j", "code": "one"}])
    assert app.a.undo()["kept"] == []
    assert (app.value("code"), app.value("code", "j")) == ("one", "two")


def test_a_deleted_record_comes_back_whole_and_is_not_deleted_again_once_worked_on(app):
    app.person.set(x=3, text="Low tide.")
    before = app.cards()
    app.a.do("delete_card", id="k")
    app.a.undo()
    assert app.cards() == before
    app.b.set(y=1)
    assert app.a.redo()["kept"][0]["changed_by"] == "B"
    assert app.value("y") == 1


def test_a_write_to_an_earlier_record_of_the_same_id_does_not_touch_the_new_one(app):
    app.a.set(x=1)
    app.b.do("delete_card", id="k")
    app.b.set(x=5)
    assert app.a.undo()["kept"]
    assert app.value("x") == 5


def test_all_of_an_actor_goes_back_and_returns_as_one_change(app):
    app.a.set("new", x=1)
    app.a.set("new", x=2, text="A note.")
    app.a.set(y=4)
    app.b.set(x=7)
    after = app.cards()
    result = app.person.undo(actor="a")
    assert len(result["undone"]) == 3
    assert set(app.cards()) == {"k"}
    assert (app.value("x"), app.value("y")) == (7, 0)
    app.person.redo()
    assert app.cards() == after


def test_since_limits_an_actors_undo(app, clock):
    app.a.set(x=1)
    clock.advance(hours=2)
    app.a.set(y=1)
    app.person.undo(actor="A", since="2027-05-10T08:00Z")
    assert (app.value("x"), app.value("y")) == (1, 0)


def test_a_group_is_one_undo(app):
    app.a.set(start=1)
    turn = app.as_caller(app.a.caller.in_new_group())
    turn.set(x=1)
    turn.set(y=1)
    app.a.undo()
    assert (app.value("x"), app.value("y"), app.value("start")) == (0, 0, 1)
    app.a.redo()
    app.person.undo(turn.caller.group)
    assert (app.value("x"), app.value("y"), app.value("start")) == (0, 0, 1)


def test_undoing_an_undo_is_a_redo(app):
    app.a.set(x=1)
    app.a.undo(app.a.undo()["change_id"])
    assert app.value("x") == 1


def test_a_record_that_was_deleted_twice_returns_as_it_last_was(app):
    edit = app.a.set(x=1)
    deletion = app.person.do("delete_card", id="k")["change_id"]
    undo = app.person.undo()["change_id"]
    app.a.undo(edit)
    app.person.redo(undo)
    app.person.undo(deletion)
    assert app.value("x") == 0
