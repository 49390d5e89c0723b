"""A large folder is worked through in turns, and other calls come in between."""

import os
import shutil
from types import SimpleNamespace

import pytest

from deskhand.writing.drafts import DRAFTS
from deskhand.writing.file_records import FILES
from deskhand.writing.working_copy import turns
from deskhand.writing.working_copy.converting import conversions, convert
from deskhand.writing.working_copy.disk import lock
from deskhand.writing.working_copy.reconciling import WorkingCopy
from tests.support import ok, refused

NOTES = {f"{number}.md": f"The tide of day {number} came in." for number in range(8)}


@pytest.fixture
def between_turns(monkeypatch):
    """Takes what to do, once, in the next pause. Gives a list that then holds its result."""
    due, results = [], []

    def pause(seconds):
        if due:
            results.append(due.pop()())

    monkeypatch.setattr(turns, "_FILES_IN_A_TURN", 1)
    monkeypatch.setattr(turns, "time", SimpleNamespace(sleep=pause))
    # Or reading them again would take the first turns.
    monkeypatch.setattr("deskhand.writing.working_copy.disk.files._SETTLES_IN_NS", -(10**12))
    return lambda action: due.append(action) or results


@pytest.fixture
def ids(desk):
    return lambda: {each["path"]: each["id"] for each in ok(desk.call("find_drafts"))["drafts"]}


@pytest.fixture
def notes(folder, essay, ids, between_turns):
    """The ids of the notes in the folder A, by their files' names."""
    essay("One.")
    (folder / "A").mkdir()
    for name, text in NOTES.items():
        (folder / "A" / name).write_text(text, encoding="utf-8")
    found = ids()
    return {name: found[f"A/{name}"] for name in NOTES}


def within(name, ids):
    return {path.removeprefix(f"{name}/"): each for path, each in ids.items() if path.startswith(f"{name}/")}


def texts_in(folder):
    return {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()}


@pytest.mark.parametrize("goes_away", [False, True], ids=["renamed", "away and back"])
def test_an_edit_reaches_its_file_while_a_folder_is_followed(
    desk, folder, tmp_path, notes, ids, edit, between_turns, goes_away
):
    (folder / "A").rename(tmp_path / "outside")
    if goes_away:
        assert list(ids()) == ["Essay.md"]
    (tmp_path / "outside").rename(folder / "B")
    seen = between_turns(lambda: ok(edit({"append": "Two."})) and (folder / "Essay.md").read_bytes())

    assert within("B", ids()) == notes
    assert seen == [b"One.\n\nTwo."]
    assert texts_in(folder / "B") == NOTES
    assert ok(desk.call("find_drafts", {"query": "tide", "folder": "B"}))["total"] == len(NOTES)
    assert not list(desk.executor.store.check())


def test_a_turn_that_fails_stores_nothing_and_the_next_scan_finishes(desk, folder, notes, ids, monkeypatch):
    take_in = WorkingCopy.take_in_within

    def failing(copy, tx, draft_id, file):
        if file.path == "B/6.md":
            raise KeyboardInterrupt
        take_in(copy, tx, draft_id, file)

    (folder / "A").rename(folder / "B")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(WorkingCopy, "take_in_within", failing)
        ids()
    with desk.executor.store.transaction(desk.owner, writable=False) as tx:
        for table in (DRAFTS, FILES):
            moved = sorted(each.path for each in tx.find(table) if "B/" in each.path)
            assert moved == [f"B/{number}.md" for number in range(4)]
    assert within("B", ids()) == notes
    assert not list(desk.executor.store.check())


def test_a_draft_that_is_restored_and_edited_meanwhile_is_not_given_its_old_file(
    desk, folder, tmp_path, notes, ids, read, between_turns
):
    (folder / "A").rename(tmp_path / "outside")
    ids()
    (tmp_path / "outside").rename(folder / "B")

    def restore_and_edit():
        ok(desk.call("restore_drafts", {"drafts": [notes["7.md"]]}))
        return ok(desk.call("edit_draft", {"draft": notes["7.md"], "edits": [{"append": "New."}]}))

    edited = between_turns(restore_and_edit)
    ids()

    assert edited
    draft = read(notes["7.md"])
    assert (draft["path"], draft["text"]) == ("A/7.md", f"{NOTES['7.md']}\n\nNew.")
    assert texts_in(folder / "A") == {"7.md": draft["text"]}
    assert texts_in(folder / "B") == NOTES


def test_a_file_that_returns_and_is_edited_meanwhile_is_not_noted_as_gone(
    desk, folder, tmp_path, notes, ids, between_turns
):
    def return_and_edit():
        (tmp_path / "outside").rename(folder / "A")
        return ok(desk.call("edit_draft", {"draft": notes["7.md"], "edits": [{"append": "New."}]}))

    (folder / "A").rename(tmp_path / "outside")
    between_turns(return_and_edit)

    assert within("A", ids()) == {"7.md": notes["7.md"]}
    assert within("A", ids()) == notes
    assert texts_in(folder / "A") == NOTES | {"7.md": f"{NOTES['7.md']}\n\nNew."}


def test_files_saved_or_made_while_a_folder_is_moved_keep_their_words(
    desk, folder, notes, ids, between_turns
):
    def save_and_make():
        last, *others = texts_in(folder / "A")
        for name in others:
            (folder / "A" / name).write_text(f"{NOTES[name]} Saved.", encoding="utf-8")
        (folder / "B" / last).write_text("A stranger.", encoding="utf-8")
        return sorted([*texts_in(folder / "A").values(), *texts_in(folder / "B").values()])

    seen = between_turns(save_and_make)
    ok(desk.call("move_folder", {"folder": "A", "to": "B"}))

    assert [sorted(texts_in(folder / "B").values())] == seen
    assert set(within("B", ids()).values()) > set(notes.values())


def test_a_move_of_many_takes_no_name_that_a_placeholder_stands_for(desk, folder, notes, between_turns):
    between_turns((folder / "B" / ".7.md.icloud").touch)
    ok(desk.call("move_folder", {"folder": "A", "to": "B"}))
    assert "7.md" not in texts_in(folder / "B")
    assert set(texts_in(folder / "B").values()) == {"", *NOTES.values()}


@pytest.mark.parametrize("count", [101, 3], ids=["many", "long"])
def test_the_last_of_the_copied_notes_was_not_written_today(
    desk, folder, essay, ids, clock, monkeypatch, count
):
    if count == 3:
        monkeypatch.setattr("deskhand.writing.working_copy.new_notes._CHARACTERS_IN_A_TURN", 10)
    essay("One.")
    clock.advance(minutes=10)
    copied = clock().timestamp() - 60
    for number in range(count):
        (file := folder / f"{number}.md").write_text(f"Note {number}.", encoding="utf-8")
        os.utime(file, (copied, copied))
    ids()
    tools = {each["tool"] for each in ok(desk.call("list_changes"))["changes"]}
    assert tools == {"take_up_file", "create_draft", "update_settings"}


def test_a_scan_that_gets_nowhere_is_not_waited_for_without_end(desk, essay, monkeypatch):
    essay("One.")
    monkeypatch.setattr(lock, "LOCK_SECONDS", 0.05)
    with lock.holding_lock(desk.path, lock.SCAN_LOCK_FILE):
        refused(desk.call("find_drafts"), "unavailable")


def test_an_agents_edit_neither_waits_for_a_long_scan_nor_makes_one(desk, claude, folder, notes):
    def edit():
        ok(claude("edit_draft", {"draft": "Essay", "edits": [{"append": "More."}]}))

    desk.expect_many_calls()
    with lock.holding_lock(desk.path, lock.SCAN_LOCK_FILE):
        edit()
    (folder / "A").rename(folder / "B")
    edit()
    with desk.session().read() as tx:
        assert tx.require(DRAFTS, notes["0.md"]).path == "A/0.md"


def test_the_person_alone_is_told_how_far_a_long_scan_has_got(
    desk, folder, notes, ids, between_turns, monkeypatch
):
    sentence = desk.executor.progress.sentence
    monkeypatch.setattr("deskhand.toolkit.progress.SHOWN_AFTER_SECONDS", 0)
    (folder / "A").rename(folder / "B")
    seen = between_turns(lambda: (sentence(desk.owner), sentence("another")))
    ids()
    assert seen == [("Following moved notes: 4 of 8…", None)]
    assert sentence(desk.owner) is None


def test_the_scan_for_files_to_convert_takes_its_turns_too(desk, folder, read):
    (folder / "Essay.md").write_bytes("Café au lait.".encode("utf-16"))
    session = desk.executor.session(desk.owner, "convert")
    [found] = conversions(session)
    convert(session, found.path, found.digest)
    assert read()["text"] == "Café au lait."


@pytest.mark.parametrize("move", [os.rename, shutil.copytree], ids=["renamed", "copied and removed"])
def test_notes_that_moved_unchanged_share_their_changes(desk, folder, notes, ids, read, move):
    move(folder / "A", folder / "B")
    shutil.rmtree(folder / "A", ignore_errors=True)
    edited = {"7.md": f"{NOTES['7.md']} It went out."}
    (folder / "B" / "7.md").write_text(edited["7.md"], encoding="utf-8")

    assert within("B", ids()) == notes
    changes = [each for each in ok(desk.call("list_changes"))["changes"] if each["tool"] == "change_file"]
    assert len(changes) == 3  # Two turns, and the edited note.
    assert {name: read(each)["text"] for name, each in notes.items()} == NOTES | edited

    ok(desk.call("undo_changes", {"change_ids": [changes[-1]["id"]]}))
    assert texts_in(folder / "A") == {name: NOTES[name] for name in ("0.md", "1.md", "2.md")}
    assert not list(desk.executor.store.check())
