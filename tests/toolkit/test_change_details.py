"""Opening a past change to its diff."""

import pytest

from deskhand.toolkit import Caller
from tests.support import ok, refused

TEXT = "# Trip\n\nThe cold day ended.\n\nWe walked home.\n"


@pytest.fixture
def trip(desk):
    return ok(desk.call("create_draft", {"title": "Trip", "text": TEXT}))["id"]


def edit(call, *pairs):
    edits = [{"find": find, "replace": replace} for find, replace in pairs]
    return ok(call("edit_draft", {"draft": "Trip", "edits": edits}))["change_id"]


def read(desk, change_id, **more):
    return ok(desk.call("read_change", {"change_id": change_id, **more}))


def test_a_passage_is_shown_among_the_words_of_its_own_time(desk, trip):
    change = edit(desk.call, ("cold", "icy"))
    edit(desk.call, ("day ended", "night began"))
    [effect] = read(desk, change)["changes"]
    assert effect["fields"]["text"]["passages"] == [
        {"lead": "The ", "before": "cold", "after": "icy", "trail": " day ended."}
    ]


def test_a_record_that_is_gone_keeps_its_name_and_values(desk):
    added = ok(desk.call("add_tasks", {"tasks": [{"title": "Proofs"}]}))
    renamed = ok(desk.call("update_tasks", {"tasks": [{"id": added["tasks"][0]["id"], "title": "Index"}]}))
    ok(desk.call("undo_changes", {"change_ids": [added["change_id"], renamed["change_id"]]}))
    details = read(desk, renamed["change_id"])
    assert details["changes"][0]["fields"]["title"] == {"before": "Proofs", "after": "Index"}
    assert details["standing"] == "gone"


def test_standing_follows_undo_and_redo(desk, trip):
    change = edit(desk.call, ("cold", "icy"), ("walked", "ran"))
    undo = ok(desk.call("undo_changes", {"change_ids": [change]}))["change_id"]
    assert (read(desk, change)["standing"], read(desk, undo)["kind"]) == ("gone", "undo")
    ok(desk.call("redo_changes", {"change_ids": [undo]}))
    assert [read(desk, each)["standing"] for each in (change, undo)] == ["stands", "gone"]
    edit(desk.call, ("icy", "bitter"))
    ok(desk.call("undo_changes", {"change_ids": [change]}))
    assert read(desk, change)["standing"] == "partly"


def test_a_turn_shows_its_own_changes_and_none_made_between_them(desk):
    turn = Caller.assistant().in_new_group()
    for caller, title in ((turn, "Ink"), (Caller.person(), "Mine"), (turn, "Paper")):
        ok(desk.executor.call(caller, "add_tasks", {"tasks": [{"title": title}]}))
    assert [each["title"] for each in read(desk, turn.group)["changes"]] == ["Ink", "Paper"]
    brief = read(desk, turn.group, limit=0)
    assert (brief["changes"], brief["total"], brief["is_reversible"]) == ([], 2, True)


def test_it_is_the_persons_and_needs_a_real_id(desk, claude):
    refused(claude("read_change", {"change_id": "c1"}), "unknown_tool")
    refused(desk.call("read_change", {"change_id": "c999"}), "not_found")


def passages_of(desk, change):
    return [each["fields"]["text"]["passages"] for each in read(desk, change)["changes"]]


def test_a_move_reads_as_a_move_with_what_was_reworded_on_the_way(desk):
    anna, ben, cara = (
        "Anna left at dawn.",
        "Ben baked bread all day long.",
        "Cara wrote to her sister in Leeds.",
    )
    ok(desk.call("create_draft", {"title": "Trip", "text": f"- {anna}\n- {ben}\n- {cara}\n"}))
    change = edit(desk.call, (f"- {anna}\n", ""), (cara, f"{cara}\n- Anna left at noon."))
    [passages] = passages_of(desk, change)
    assert [(each.get("moved"), each["before"].strip(), each["after"].strip()) for each in passages] == [
        ("away", f"- {anna}", ""),
        ("here", "", "- Anna left at noon."),
        (None, "dawn", "noon"),
    ]


def test_text_that_goes_to_another_draft_reads_as_moved_in_the_persons_dry_run(desk, trip, claude):
    paragraph = "The gulls came in low over the pier."
    ok(desk.call("edit_draft", {"draft": "Trip", "edits": [{"append": paragraph}]}))
    ok(desk.call("create_draft", {"title": "Cuttings", "text": "Kept.\n"}))
    edit(claude, (f"\n{paragraph}\n", ""))
    ok(claude("edit_draft", {"draft": "Cuttings", "edits": [{"append": paragraph}]}))
    undo = {"actor": "claude", "dry_run": True}
    shown = ok(desk.call("undo_changes", undo))["in_context"]
    moved = {each["title"]: each["fields"]["text"]["passages"][0]["moved"] for each in shown}
    assert moved == {"Trip": "here", "Cuttings": "away"}
    assert "in_context" not in ok(claude("undo_changes", undo))


def test_a_paragraph_that_goes_is_shown_between_its_neighbours(desk, trip):
    [[passage]] = passages_of(desk, edit(desk.call, ("The cold day ended.\n\n", "")))
    assert (passage["lead"], passage["trail"]) == ("# Trip\n\n", "We walked home.")
