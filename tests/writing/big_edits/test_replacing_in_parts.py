"""A replacement in many drafts is made in parts, which are one change to whoever looks."""

from zipfile import ZipFile

import pytest

from deskhand.archive.exporting import export
from deskhand.toolkit import Caller
from deskhand.writing.replacing import owed, survey
from tests.support import ok, refused
from tests.support.hosted import new_person

RENAME = "replace_in_drafts", {"find": "Anna", "replace": "Anna Lee", "folder": "."}
BOOK = {
    f"{folder}/{folder}{number}.md": f"Anna came on day {number}.\n"
    for folder in "AB"
    for number in (1, 2, 3)
}
RENAMED = {path: text.replace("Anna", "Anna Lee") for path, text in BOOK.items()}


@pytest.fixture(autouse=True)
def between_parts(monkeypatch):
    """Takes what to do, once, in the next pause."""
    due = []
    monkeypatch.setattr(owed, "AT_ONCE", 2)
    monkeypatch.setattr(owed, "let_others_in", lambda: due and due.pop()())
    return due.append


def stop():
    raise KeyboardInterrupt


def test_it_is_one_change_and_others_write_meanwhile(desk, claude, vault, between_parts, monkeypatch):
    monkeypatch.setattr("deskhand.store.undo.planner._MANY_TEXTS", 2)
    vault.write(BOOK)
    foreseen = ok(claude(RENAME[0], RENAME[1] | {"dry_run": True}))
    assert (vault.read(), len(foreseen["drafts"])) == (BOOK, 6)
    before = ok(desk.call("list_changes"))["total"]
    edits = [{"find": "came", "replace": "went away"}]
    between_parts(lambda: ok(desk.call("edit_draft", {"draft": "B3", "edits": edits})))

    result = ok(claude(*RENAME))

    assert result["summary"].endswith("in 6 places. With the 4 that follow, that makes 6 drafts.")
    renamed = RENAMED | {"B/B3.md": "Anna Lee went away on day 3.\n"}
    assert vault.read() == renamed
    assert ok(desk.call("list_changes"))["total"] == before + 2
    assert ok(desk.call("read_change", {"change_id": result["change_id"]}))["total"] == 6
    assert ok(claude("undo_changes", {}))["kept"] == []
    assert vault.read() == BOOK | {"B/B3.md": "Anna went away on day 3.\n"}
    ok(claude("redo_changes", {"change_ids": [result["change_id"]]}))
    assert vault.read() == renamed
    assert desk.executor.store.check() == []


def test_an_edit_just_after_the_drafts_were_read_stays(desk, claude, vault, monkeypatch):
    def read_and_edit(*arguments):
        found = read(*arguments)
        ok(desk.call("edit_draft", {"draft": "A1", "edits": [{"find": "Anna", "replace": "Then Anna"}]}))
        return found

    vault.write(BOOK)
    read = survey.survey
    monkeypatch.setattr(survey, "survey", read_and_edit)
    ok(claude(*RENAME))
    assert vault.read() == RENAMED | {"A/A1.md": "Then Anna Lee came on day 1.\n"}


def test_what_is_closed_to_the_agent_meanwhile_stays(desk, claude, vault, between_parts):
    def close():
        ok(desk.call("update_settings", {"private_folders": ["B"]}))
        ok(desk.call("set_edit_mode", {"draft": "A3", "mode": "suggest"}))

    vault.write(BOOK)
    between_parts(close)
    assert "keep their words" in ok(claude(*RENAME))["warnings"][0]
    assert vault.read() == BOOK | {path: RENAMED[path] for path in ("A/A1.md", "A/A2.md")}


def test_agents_hear_nothing_of_one_whose_later_part_is_private(desk, claude, vault):
    vault.write(BOOK)
    made = ok(desk.call(*RENAME))
    assert ok(claude("list_changes"))["changes"][0]["id"] == made["change_id"]
    ok(desk.call("update_settings", {"private_folders": ["B"]}))
    assert ok(claude("list_changes")) == {"total": 0, "changes": []}
    refused(claude("undo_changes", {"change_ids": [made["change_id"]]}), "not_found")


def test_a_yes_covers_no_more_drafts_than_were_counted(desk, claude, vault, monkeypatch):
    monkeypatch.setattr(desk.executor.catalog, "policies", [lambda ctx: ctx.require_approval("A rule.")])

    def ask():
        return claude(*RENAME)["error"]["details"]["approval_id"]

    vault.write(BOOK)
    asked = ask()
    vault.write({"C/Late.md": "Anna is new here.\n"})
    refused(desk.executor.approve(asked, by="person"), "stale")
    ok(desk.executor.approve(ask(), by="person"))
    assert vault.read() == RENAMED | {"C/Late.md": "Anna Lee is new here.\n"}


def test_a_later_part_counts_as_work_on_a_draft(desk, claude, vault):
    vault.write(BOOK)
    made = ok(claude("create_draft", {"title": "Last", "folder": "C", "text": "Anna left."}))
    ok(desk.call(*RENAME))
    assert ok(claude("undo_changes", {"change_ids": [made["change_id"]]}))["kept"]
    assert "Anna Lee" in vault.read()["C/Last.md"]


@pytest.mark.parametrize("next_step", ["start", "export", "undo"])
def test_one_that_is_cut_short_is_finished(desk, vault, between_parts, tmp_path, next_step):
    vault.write(BOOK)
    between_parts(stop)
    with pytest.raises(KeyboardInterrupt):
        desk.call(*RENAME)
    if next_step == "export":
        export(desk, tmp_path / "desk.zip")
        with ZipFile(tmp_path / "desk.zip") as archive:
            assert {path: archive.read(f"drafts/{path}").decode() for path in BOOK} == RENAMED
    elif next_step == "undo":
        ok(desk.call("undo_changes", {}))
    desk.executor.start()
    assert vault.read() == (BOOK if next_step == "undo" else RENAMED)


def test_an_undo_waits_for_parts_that_another_program_is_making(desk, vault, between_parts):
    vault.write(BOOK)
    between_parts(stop)
    with pytest.raises(KeyboardInterrupt):
        desk.call(*RENAME)
    between_parts(desk.executor.start)
    ok(desk.call("undo_changes", {}))
    assert vault.read() == BOOK


def test_what_is_typed_after_it_was_cut_short_stays_as_typed(desk, vault, between_parts):
    vault.write(BOOK)
    between_parts(stop)
    with pytest.raises(KeyboardInterrupt):
        desk.call(*RENAME)
    more = "\nShe read Anna Karenina.\n"
    vault.write({"B/B1.md": RENAMED["B/B1.md"], "B/B2.md": BOOK["B/B2.md"] + more, "B/B3.md": "Ann came.\n"})
    ok(desk.call("find_drafts"))
    desk.executor.start()
    assert vault.read() == RENAMED | {"B/B2.md": RENAMED["B/B2.md"] + more, "B/B3.md": "Ann came.\n"}


def test_on_a_server(hosted):
    desk = new_person(hosted).desk
    for path, text in BOOK.items():
        ok(desk.call("save_file", {"path": path, "text": text}))
    for call, count in ((RENAME, 6), (("undo_changes", {}), 0)):
        ok(desk.call(*call))
        assert ok(desk.call("find_matches", {"find": "Lee", "folder": "."}))["total"] == count
    made = ok(desk.call(*RENAME))
    ok(desk.call("update_settings", {"private_folders": ["B"]}))
    seen = ok(desk.executor.call(Caller.agent("claude", owner=desk.owner), "list_changes"))
    assert (seen["total"], made["change_id"] in str(seen)) == (3, False)
