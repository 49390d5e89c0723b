"""A server learns from the system which files to read."""

import time

import pytest

from deskhand.writing.working_copy import watch
from deskhand.writing.working_copy.disk.files import Disk
from tests.support import ok

TEXT = "The boats came back to the harbour before the weather turned."


@pytest.fixture
def walks(desk, folder, paths, monkeypatch):
    """Each listing of the folder, from when the watch has begun."""
    (folder / "Book").mkdir()
    (folder / "Book/one.md").write_text(TEXT)
    desk.expect_many_calls()
    assert paths() == ["Book/one.md"]
    listed = []
    for name in ("walk", "paths_like"):
        real = getattr(Disk, name)
        monkeypatch.setattr(
            Disk, name, lambda *given, real=real, **named: listed.append(given) or real(*given, **named)
        )
    return listed


def soon(ask, expected):
    deadline = time.monotonic() + 30
    while ask() != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert ask() == expected


def test_an_edit_is_found_and_a_draft_is_made_without_listing_the_folder(desk, folder, paths, walks):
    (folder / "Book/one.md").write_text(f"{TEXT} Gulls.")
    soon(lambda: paths(query="gulls"), ["Book/one.md"])
    ok(desk.call("create_draft", {"title": "Two", "text": "Gulls."}))
    assert paths(query="gulls") == ["Book/one.md", "Two.md"]
    assert walks == []


def test_a_rename_follows_a_new_link_and_a_target_is_set_without_listing_the_folder(
    desk, folder, paths, walks, monkeypatch
):
    monkeypatch.setattr(watch, "_EVENT_SECONDS", 30)  # Or a busy machine would have it scan.
    ok(desk.call("create_draft", {"title": "Two", "text": "Gulls."}))
    (folder / "Two.md").write_text("Terns, as in [[one]].")
    soon(lambda: paths(query="terns"), ["Two.md"])
    walks.clear()

    ok(desk.call("update_folder", {"folder": "Book", "target_words": 900}))
    ok(desk.call("update_draft", {"draft": "one", "path": "Book/first.md"}))

    assert (folder / "Two.md").read_text() == "Terns, as in [[first]]."
    assert [given[1:] for given in walks] == [("Book/first.md",)]  # Only for names that would clash.


def test_a_move_waits_to_hear_of_a_link_that_was_just_saved(desk, folder, paths, monkeypatch):
    def late(root):
        heard = set()
        for events in events_in(root):
            yield heard
            heard = events

    events_in = watch._events_in
    monkeypatch.setattr(watch, "_events_in", late)
    ok(desk.call("create_draft", {"title": "One", "folder": "Book"}))
    ok(desk.call("create_draft", {"title": "Two"}))
    desk.expect_many_calls()
    paths()

    (folder / "Two.md").write_text("[[Book/One]]")
    ok(desk.call("update_draft", {"draft": "One", "path": "Book/First.md"}))

    assert (folder / "Two.md").read_text() == "[[Book/First]]"
    assert sorted(each.name for each in folder.iterdir()) == ["Book", "Two.md"]


def test_files_and_folders_that_come_move_and_go_are_followed(folder, paths, walks):
    (folder / "Book/Part").mkdir()
    (folder / "Book/Part/two.md").write_text("Gulls.")
    soon(paths, ["Book/Part/two.md", "Book/one.md"])
    (folder / "Book").rename(folder / "Novel.v2")
    soon(paths, ["Novel.v2/Part/two.md", "Novel.v2/one.md"])
    (folder / "Novel.v2/Part/two.md").write_text("Gulls. Terns.")
    soon(lambda: paths(query="terns"), ["Novel.v2/Part/two.md"])
    (folder / "Novel.v2/one.md").unlink()
    soon(paths, ["Novel.v2/Part/two.md"])
    (folder / "Novel.v2").rename(folder.parent / "elsewhere")
    soon(paths, [])


def test_a_file_that_cannot_be_used_is_reported_until_it_is_mended(desk, folder, walks):
    def warnings():
        return len(ok(desk.call("find_drafts")).get("warnings", []))

    (folder / "BAD.md").write_bytes(b"\xff")
    soon(warnings, 1)
    assert ok(desk.call("create_draft", {"title": "bad"}))["path"] == "bad 2.md"
    (folder / "BAD.md").unlink()
    soon(warnings, 0)


def test_a_private_folder_that_is_renamed_stays_private(desk, folder, claude, paths, walks):
    ok(desk.call("update_settings", {"private_folders": ["Book"]}))
    assert ok(claude("find_drafts"))["total"] == 0
    (folder / "Book").rename(folder / "Open")
    soon(paths, ["Open/one.md"])
    assert ok(claude("find_drafts", {"query": "harbour"}))["total"] == 0


def test_a_named_draft_is_read_from_the_disk_though_no_event_tells(folder, read, walks):
    (folder.parent / "outside").hardlink_to(folder / "Book/one.md")
    (folder.parent / "outside").write_text(f"{TEXT} Gulls.")
    assert read("one")["text"].endswith("Gulls.")


def test_a_folder_that_cannot_be_watched_is_scanned(desk, folder, paths, monkeypatch):
    def no_more_watches(*_, **__):
        raise OSError("OS file watch limit reached")
        yield

    monkeypatch.setattr("watchfiles.watch", no_more_watches)
    desk.expect_many_calls()
    assert paths() == []
    (folder / "one.md").write_text(TEXT)
    assert paths() == ["one.md"]


def test_the_history_has_an_edit_without_listing_the_folder(desk, folder, walks):
    def total():
        return ok(desk.call("list_changes"))["total"]

    before = total()
    (folder / "Book/one.md").write_text(f"{TEXT} Gulls.")
    soon(lambda: total() > before, True)
    assert walks == []
