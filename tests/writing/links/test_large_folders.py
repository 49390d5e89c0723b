"""A large folder's drafts move in parts, which are one change to whoever looks."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from deskhand import Desk
from deskhand.archive import exporting
from deskhand.archive.exporting import export
from deskhand.archive.restoring import restore
from deskhand.maintenance.backup import back_up
from deskhand.toolkit import Session
from deskhand.writing import assets
from deskhand.writing.drafts import DRAFTS
from deskhand.writing.links import carrying_out
from deskhand.writing.working_copy import backup
from tests.support import ok, refused
from tests.support.agent_folders import files_in
from tests.support.hosted import new_person

NOTES = {f"A/{number}.md": f"Day {number}, after [[{number - 1}]]." for number in range(5)}
FILES = NOTES | {"Index.md": "[[A/3]]", "List.md": "[[A/0]]"}
MOVED = {path.replace("A/", "B/"): text.replace("A/", "B/") for path, text in FILES.items()}
MOVE = "move_folder", {"folder": "A", "to": "B"}


@pytest.fixture(autouse=True)
def between_parts(monkeypatch):
    """Takes what to do, once, in the next pause."""
    due = []
    monkeypatch.setattr(carrying_out, "DRAFTS_AT_ONCE", 2)
    monkeypatch.setattr(carrying_out, "TEXTS_AT_ONCE", 1)
    monkeypatch.setattr(carrying_out, "let_others_in", lambda: due and due.pop()())
    return due.append


def paths_in(desk):
    return {each["path"] for each in ok(desk.call("find_drafts"))["drafts"]}


def stop():
    raise KeyboardInterrupt


def test_it_is_one_change_and_others_write_meanwhile(desk, claude, folder, vault, between_parts):
    vault(FILES)
    ok(desk.call("update_folder", {"folder": "A", "target_words": 900}))
    before = ok(desk.call("list_changes"))
    ok(claude(MOVE[0], MOVE[1] | {"dry_run": True}))
    assert (files_in(folder), ok(desk.call("list_changes"))) == (FILES, before)

    def edit(words):
        between_parts(lambda: ok(desk.call("edit_draft", {"draft": "4", "edits": [{"append": words}]})))

    edit("More.")
    moved = ok(claude(*MOVE))

    assert moved["summary"].startswith("Moved the folder “A” to “B”, with 5 drafts")
    assert files_in(folder) == MOVED | {"B/4.md": f"{NOTES['A/4.md']}\n\nMore."}
    listed = ok(desk.call("list_changes"))
    assert [each["tool"] for each in listed["changes"][:3]] == ["edit_draft", "move_folder", "update_folder"]
    assert listed["total"] == before["total"] + 2
    assert "900" in str(ok(desk.call("browse_drafts", {"folder": "B"})))

    edit("Last.")
    vault({"Later.md": "[[B/1]]"})
    assert ok(claude("undo_changes", {}))["kept"] == []

    edited = f"{NOTES['A/4.md']}\n\nMore.\n\nLast."
    assert files_in(folder) == FILES | {"A/4.md": edited, "Later.md": "[[A/1]]"}
    assert "900" in str(ok(desk.call("browse_drafts", {"folder": "A"})))
    ok(claude("redo_changes", {}))
    assert files_in(folder) == MOVED | {"B/4.md": edited, "Later.md": "[[B/1]]"}
    assert "claude" not in {each["author"] for each in ok(claude("get_report", {}))["words"]}
    assert desk.executor.store.check() == []


def test_it_goes_back_in_parts_with_the_changes_around_it(desk, claude, folder, vault):
    def drafts_in(result):
        with desk.session().read() as tx:
            return len(tx.past.values_set(DRAFTS, "path", int(result["change_id"][1:])))

    before = FILES | {"B/2.md": "In the way."}
    vault(before)
    ok(claude("update_draft", {"draft": "B/2.md", "path": "Aside.md"}))
    ok(claude("create_draft", {"title": "New", "folder": "A", "text": "[[A/1]]"}))
    ok(claude("edit_draft", {"draft": "List", "edits": [{"append": "[[A/4]]"}]}))
    ok(claude(*MOVE))
    ok(claude("update_draft", {"draft": "B/4.md", "path": "B/Four.md"}))
    after = files_in(folder)

    for which in ({"actor": "claude"}, {}):
        undone = ok(desk.call("undo_changes", which))
        assert (files_in(folder), undone["kept"], undone.get("warnings")) == (before, [], None)
        redone = ok(desk.call("redo_changes"))
        assert (files_in(folder), redone["kept"], redone.get("warnings")) == (after, [], None)
        # The three that the other changes name, and the one that took the name of one of those.
        assert drafts_in(undone) == drafts_in(redone) == 4
    assert desk.executor.store.check() == []


def test_a_link_that_is_written_between_two_parts_follows(desk, folder, vault, between_parts):
    vault(FILES)
    edits = [{"append": "[[A/1]]"}]
    between_parts(lambda: ok(desk.call("edit_draft", {"draft": "List", "edits": edits})))
    ok(desk.call(*MOVE))
    assert files_in(folder) == MOVED | {"List.md": "[[B/0]]\n\n[[B/1]]"}


def test_so_does_one_in_a_draft_that_had_none(desk, folder, vault, between_parts):
    def write(title, text):
        between_parts(lambda: ok(desk.call("create_draft", {"title": title, "text": text})))

    vault(NOTES)
    write("Late", "[[A/0]] [[A/4]] [[A/9]]")
    moved = ok(desk.call(*MOVE))
    assert files_in(folder)["Late.md"] == "[[B/0]] [[B/4]] [[A/9]]"
    write("Later", "[[B/0]] [[B/4]]")
    ok(desk.call("undo_changes", {"change_ids": [moved["change_id"]]}))
    assert files_in(folder) == NOTES | {"Late.md": "[[A/0]] [[A/4]] [[A/9]]", "Later.md": "[[A/0]] [[A/4]]"}


@pytest.mark.parametrize(("calls", "private"), [([MOVE], "A"), ([MOVE, ("undo_changes", {})], "B")])
def test_one_that_is_made_private_on_its_way_stays_so(desk, claude, vault, between_parts, calls, private):
    vault(FILES)
    for call in calls[:-1]:
        ok(claude(*call))
    between_parts(lambda: ok(desk.call("update_settings", {"private_folders": [private]})))
    ok(claude(*calls[-1]))
    assert {each["path"] for each in ok(claude("find_drafts"))["drafts"]} == {"Index.md", "List.md"}


def test_another_program_starts_and_exports_meanwhile(
    desk, vault, between_parts, tmp_path, monkeypatch, caplog
):
    def start_and_export():
        with Desk.open(desk.path) as other:
            export(other, tmp_path / "desk.zip")

    vault(FILES)
    monkeypatch.setattr(carrying_out, "_LOCK_SECONDS", 0.1)
    between_parts(start_and_export)
    ok(desk.call(*MOVE))
    assert "Left for later" not in caplog.text
    with Desk.open(tmp_path / "new") as new:
        restore(new, tmp_path / "desk.zip", 2**20)
        assert files_in(new.path / "drafts") == MOVED


@pytest.mark.parametrize("kind", ["archive", "backup"])
def test_its_images_stay_put_while_the_desk_is_copied(desk, folder, vault, tmp_path, monkeypatch, kind):
    def after_a_move(*arguments, **options):
        monkeypatch.setattr(module, name, copy_files)
        with ThreadPoolExecutor(1) as other:
            ok(other.submit(desk.call, *MOVE).result())  # It gives up waiting at once.
        return copy_files(*arguments, **options)

    image = {"A/Map.png": "Map"}
    vault(FILES | image)
    module, name = (exporting, "_write_images") if kind == "archive" else (backup, "_copy_folder")
    copy_files = getattr(module, name)
    monkeypatch.setattr(module, name, after_a_move)
    monkeypatch.setattr(assets, "_LOCK_SECONDS", 0)
    # So that it gets past its drafts, whose files a backup holds too.
    monkeypatch.setattr(Session, "pass_on", lambda *_: None)
    monkeypatch.setattr(backup, "holding_lock", nullcontext)
    if kind == "archive":
        export(desk, tmp_path / "desk.zip")
    else:
        back_up(desk, tmp_path / "new")
    with Desk.open(tmp_path / "new") as new:
        if kind == "archive":
            restore(new, tmp_path / "desk.zip", 2**20)
        assert files_in(new.path / "drafts") == FILES | image
    desk.executor.start()
    assert files_in(folder) == MOVED | {"B/Map.png": "Map"}


def test_a_draft_set_to_suggestions_gets_its_link_as_one(desk, claude, folder, vault):
    vault(FILES)
    ok(desk.call("set_edit_mode", {"draft": "List", "mode": "suggest"}))
    assert "only suggested" in ok(claude(*MOVE))["warnings"][0]
    assert files_in(folder) == MOVED | {"List.md": FILES["List.md"]}


@pytest.mark.parametrize("next_step", ["start", "undo"])
def test_one_that_is_cut_short_is_finished(desk, folder, vault, between_parts, next_step):
    vault(FILES)
    between_parts(stop)
    with pytest.raises(KeyboardInterrupt):
        desk.call(*MOVE)
    if next_step == "start":
        desk.executor.start()
        assert files_in(folder) == MOVED
        between_parts(stop)
        with pytest.raises(KeyboardInterrupt):
            desk.call("undo_changes", {})
        desk.executor.start()
    else:
        ok(desk.call("undo_changes", {}))
    assert files_in(folder) == FILES
    assert desk.executor.store.check() == []


def test_a_draft_that_has_moved_since_or_whose_name_is_taken_stays(desk, vault):
    vault(NOTES)
    moved = ok(desk.call(*MOVE))
    ok(desk.call("update_draft", {"draft": "1", "path": "1.md"}))
    ok(desk.call("create_draft", {"title": "2", "folder": "A"}))

    undone = ok(desk.call("undo_changes", {"change_ids": [moved["change_id"]]}))

    assert paths_in(desk) == {*NOTES, "1.md", "B/2.md"} - {"A/1.md"}
    assert "drafts stay" in undone["warnings"][0]


def test_an_agent_that_must_suggest_asks_to_move_it_and_to_move_it_back(desk, claude, folder, vault):
    vault(FILES)
    ok(desk.call("set_edit_mode", {"draft": "4", "mode": "suggest"}))
    for call, before, after in ((MOVE, FILES, MOVED), (("undo_changes", {}), MOVED, FILES)):
        asked = refused(claude(*call), "approval_required")["details"]
        assert files_in(folder) == before
        ok(desk.executor.approve(asked["approval_id"], by="person"))
        assert files_in(folder) == after


@pytest.mark.parametrize("private", ["A/Sub", "B/Sub"])
def test_an_agent_cannot_take_it_back_once_some_of_it_is_private(desk, claude, folder, vault, private):
    vault(NOTES | {"A/Sub/Secret.md": "Secret."})
    moved = ok(claude(*MOVE))
    ok(desk.call("update_settings", {"private_folders": [private]}))
    refused(claude("undo_changes", {"change_ids": [moved["change_id"]]}), "not_found")
    assert (folder / "B/Sub/Secret.md").exists()


def test_a_hosted_one_moves_and_comes_back(hosted):
    desk = new_person(hosted).desk
    for path, text in FILES.items():
        ok(desk.call("save_file", {"path": path, "text": text}))
    ok(desk.call(*MOVE))
    assert paths_in(desk) == MOVED.keys()
    ok(desk.call("undo_changes", {}))
    assert paths_in(desk) == FILES.keys()
    assert desk.executor.store.check() == []
