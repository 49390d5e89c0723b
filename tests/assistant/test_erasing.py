"""What is erased goes from the conversations that quote it, though they never had its id."""

import json

import pytest

from tests.support import ok
from tests.support.scripted_model import Call

WORD = "zanzibar"


@pytest.fixture
def day(desk):
    """A draft from which the word has been cut."""
    draft = ok(desk.call("create_draft", {"title": "Day", "text": f"I met {WORD} today.\n"}))["id"]
    ok(desk.call("edit_draft", {"draft": draft, "edits": [{"find": WORD, "replace": "someone"}]}))
    return draft


def erase_past(desk, draft):
    return ok(desk.call("erase_past", {"draft": draft}))


def empty_trash(desk, draft):
    ok(desk.call("trash_drafts", {"drafts": [draft]}))
    return ok(desk.call("empty_trash"))


def is_stored(desk):
    return any(WORD.encode() in file.read_bytes() for file in desk.path.glob("deskhand.db*"))


@pytest.mark.parametrize("erase", [erase_past, empty_trash])
@pytest.mark.parametrize(
    "call",
    [Call("list_changes"), Call("undo_changes", {"actor": "person", "since": "2020-01-01", "dry_run": True})],
    ids=["listed", "undo tried"],
)
def test_a_conversation_that_quoted_a_change_goes(desk, day, cli, model_server, erase, call):
    model_server.will(call, "Seen.")
    cli("ask", "What changed?").ok()
    assert WORD in json.dumps(model_server.requests[-1].body)

    assert "1 conversation" in erase(desk, day)["summary"]
    assert not is_stored(desk)


def test_so_does_one_that_quoted_a_change_to_a_task(desk, cli, model_server):
    (task,) = ok(desk.call("add_tasks", {"tasks": [{"title": WORD}]}))["tasks"]
    model_server.will(Call("list_changes"), "Seen.")
    cli("ask", "What changed?").ok()
    ok(desk.call("trash_tasks", {"ids": [task["id"]]}))

    assert "1 conversation" in ok(desk.call("empty_trash"))["summary"]
    assert not is_stored(desk)


def test_one_that_listed_only_other_changes_and_erased_ones_stays(desk, day, cli, model_server):
    erase_past(desk, day)
    model_server.will(Call("list_changes"), "Play c1, c2, c3 or c4.")
    cli("ask", "What changed?").ok()
    other = ok(desk.call("create_draft", {"title": "Other", "text": "Rope.\n"}))["id"]

    assert "conversation" not in empty_trash(desk, other)["summary"]


@pytest.mark.parametrize("erase", [erase_past, empty_trash])
def test_an_erasure_says_that_it_does_not_reach_the_backups(desk, day, cli, erase):
    other = ok(desk.call("create_draft", {"title": "Other", "text": "Rope.\n"}))["id"]
    assert "warnings" not in erase(desk, other)
    cli("backup").ok()
    assert "warnings" not in ok(desk.call("empty_trash"))

    (warning,) = erase(desk, day)["warnings"]
    assert f"does not reach the backups in {desk.path / 'backups'}" in warning
