"""Listing changes, and undo as no side door."""

from datetime import timedelta

import pytest

from deskhand.toolkit import Origin
from tests.support import ok, refused
from tests.support.cards import CARDS


@pytest.fixture(autouse=True)
def _a_card(app):
    app.person.set(title="Tides")


def test_changes_are_listed_newest_first_in_pages(app):
    ids = [app.a.set(x=number) for number in range(1, 6)]
    first = app.person.do("list_changes", actor="A", limit=3)
    app.a.set(x=9)
    second = app.person.do("list_changes", actor="A", limit=3, cursor=first["next_cursor"])
    assert [change["id"] for change in first["changes"] + second["changes"]] == ids[::-1]
    assert (first["total"], "next_cursor" in second) == (5, False)
    assert first["changes"][0] == {
        "id": ids[-1],
        "actor": "A",
        "tool": "set_cards",
        "at": "2027-05-10T07:00:00+00:00",
        "summary": "Changed card “Tides” (x: 4 → 5).",
    }


def test_changes_are_filtered_by_record_and_time(app, clock):
    clock.advance(hours=1)
    later = app.a.set("j")
    assert [each["id"] for each in app.person.do("list_changes", record="j")["changes"]] == [later]
    assert [each["id"] for each in app.person.do("list_changes", since="2027-05-10T07:30")["changes"]] == [
        later
    ]


def test_an_agent_sees_and_undoes_only_within_its_scopes(app):
    own = app.a.set(x=1)
    blind = app.as_caller(app.a.caller.narrowed(["history"]))
    assert blind.do("list_changes") == {"changes": [], "total": 0}
    for arguments in ({}, {"change_ids": [own]}, {"actor": "person"}, {"actor": "person", "dry_run": True}):
        assert refused(blind.call("undo_changes", **arguments), "forbidden")["details"] == {
            "scope": "cards:write"
        }
    write_only = app.as_caller(app.a.caller.narrowed(["history", "cards:write"]))
    refused(write_only.call("undo_changes", actor="person", dry_run=True), "forbidden")
    ok(write_only.call("undo_changes"))


def test_an_agent_needs_a_yes_to_reverse_someone_elses_change(app):
    theirs = app.b.set(x=1)
    error = refused(app.a.call("undo_changes", change_ids=[theirs]), "approval_required")
    assert error["details"]["preview"]["reason"] == "It reverses a change made by B."
    app.a.set(y=1)
    undo = app.person.undo(actor="A")["change_id"]
    refused(app.a.call("redo_changes", change_ids=[undo]), "approval_required")
    refused(app.a.call("undo_changes", change_ids=[undo]), "approval_required")
    assert (app.value("x"), app.value("y")) == (1, 0)


def test_an_agent_needs_a_yes_to_redo_a_destructive_change(app):
    app.a.do("trash_card", id="k")
    ok(app.a.call("undo_changes"))
    refused(app.a.call("redo_changes"), "approval_required")
    app.person.do("update_agent", name="A", waivers=["trash_card"])
    ok(app.a.call("redo_changes"))


@pytest.mark.parametrize(
    ("arguments", "code", "field"),
    [
        ({"change_ids": ["c999"]}, "not_found", "change_ids[0]"),
        ({"actor": "nobody"}, "not_found", "actor"),
        ({"change_ids": ["c1"], "actor": "A"}, "invalid_arguments", "change_ids"),
        ({"actor": "person", "since": "whenever"}, "invalid_arguments", "since"),
    ],
)
def test_a_wrong_target_is_named(app, arguments, code, field):
    assert refused(app.person.call("undo_changes", **arguments), code)["details"]["field"] == field


def save(app, text, **origin):
    with app.executor.store.transaction("local", writable=True) as tx:
        tx.update(CARDS, "k", text=text)
        return tx.commit(Origin("person", "editor", "save", autosave=True, **origin), "Saved.")


def test_a_run_of_autosaves_reads_and_goes_back_as_one_change(app, clock):
    save(app, "One.")
    clock.advance(minutes=11)
    save(app, "One. Two.")
    last = save(app, "One. Two. Three.")
    assert [each["id"] for each in app.person.do("list_changes")["changes"]] == [last, "c2", "c1"]
    app.person.undo()
    assert app.value("text") == "One."


def test_a_run_of_autosaves_counts_once_under_every_filter(app, clock):
    for text in ("One.", "One. Two.", "One. Two. Three."):
        clock.advance(minutes=5)
        save(app, text)
    midway = (clock.now - timedelta(minutes=7)).isoformat()
    for filters, total in (({}, 2), ({"record": "k"}, 2), ({"actor": "person"}, 2), ({"since": midway}, 1)):
        listed = app.person.do("list_changes", **filters)
        assert listed["total"] == len(listed["changes"]) == total


def test_another_writer_ends_a_run_of_autosaves(app):
    save(app, "One.")
    app.a.set(text="One. Two.")
    save(app, "One. Two. Three.")
    assert app.person.do("list_changes")["total"] == 4


def test_a_bare_undo_passes_over_what_must_be_named_and_nothing_undoes_the_permanent(app):
    app.person.set(x=1)
    permanent = save(app, "Taken up.", undo="never")
    named = save(app, "Taken up. Typed.", undo="when_named")
    app.person.undo()
    assert (app.value("x"), app.value("text")) == (0, "Taken up. Typed.")
    app.person.undo(named)
    assert app.person.undo(permanent)["kept"]
    assert app.value("text") == "Taken up."


def test_erasing_takes_the_records_words_out_of_the_history(app):
    app.a.set(text="A secret.")
    app.a.undo()
    waiting = app.a.call("trash_card", id="k")["error"]["details"]["approval_id"]
    assert app.person.do("delete_card", id="k", for_good=True)["summary"] == "Erased 1 card."
    assert "Tides" not in str(app.person.do("list_changes"))
    assert app.person.do("get_approval", approval_id=waiting)["state"] == "stale"
    assert app.a.redo()["redone"] == []
    assert app.cards() == {}
