"""A file that is away is not deleted: its draft waits, keeps its history, and gives it what it is owed."""

import os
import shutil
import subprocess
import sys

import pytest

from deskhand.writing.working_copy.disk import drives, files
from tests.support import missing, ok, refused
from tests.writing.working_copy.test_working_copy import STORY, contents, history, use, write

OTHER = "Eggs, milk and string, then the post office before it shuts.\n"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs leases and extended attributes.")


@pytest.fixture
def git(folder):
    if not shutil.which("git"):
        missing("Install Git.")

    def run(*arguments):
        who = ["-c", "user.name=Writer", "-c", "user.email=writer@example.com"]
        subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)

    def commit(branch=None):
        if branch:
            run("checkout", "-b", branch)
        run("add", "-A")
        run("commit", "--allow-empty", "-m", "Work")

    run("init", "-b", "main")
    commit()
    run.commit = commit
    return run


def set_aside(desk):
    return [each["path"] for each in ok(desk.call("find_set_aside"))["drafts"]]


@pytest.mark.parametrize("placeholder", [".Essay.md.icloud", "Essay.md.nextcloud"])
@pytest.mark.parametrize("who", ["person", "agent"])
def test_an_evicted_file_takes_an_undo_when_it_returns(
    desk, claude, essay, edit, read, paths, placeholder, who
):
    file = essay(STORY)
    draft = ok(edit({"append": "By the agent."}))["id"]
    stub = file.rename(file.with_name(placeholder))
    assert (paths(), paths(status="trashed")) == (["Essay.md"], [])
    undone = ok((claude if who == "agent" else desk.call)("undo_changes", {"actor": "claude"}))
    assert "in the cloud" in undone["warnings"][0]
    assert ok(desk.call("empty_trash"))["drafts"] == 0
    assert ok(claude("create_draft", {"title": "Essay"}))["path"] == "Essay 2.md"
    assert not file.exists()

    stub.rename(file)

    assert (paths(), read("Essay.md")["id"]) == (["Essay 2.md", "Essay.md"], draft)
    assert file.read_bytes() == STORY.encode()


def test_an_evicted_folder_is_no_deletion(folder, tmp_path, paths):
    write(folder, {"book/One.md": b"One."})
    paths()
    (folder / "book").rename(tmp_path / "cloud")
    (folder / ".book.icloud").touch()
    assert (paths(), paths(status="trashed")) == (["book/One.md"], [])


@pytest.mark.parametrize("stray", [".DS_Store", "Thumbs.db", "lost+found/x"])
def test_a_mount_point_with_a_stray_file_is_unavailable(desk, folder, essay, paths, stray):
    essay(STORY)
    away = folder.rename(folder.with_name("away"))
    write(folder, {stray: b"x"})
    refused(desk.call("find_drafts"), "unavailable")
    shutil.rmtree(folder)
    away.rename(folder)
    assert (paths(), paths(status="trashed")) == (["Essay.md"], [])


def test_a_mount_point_with_a_stray_note_sends_nothing_to_the_trash(desk, folder, essay, read, paths):
    essay(STORY)
    draft = read()["id"]
    away = folder.rename(folder.with_name("away"))
    write(folder, {"Stray.md": OTHER.encode()})
    assert (paths(status="trashed"), set_aside(desk)) == ([], ["Essay.md"])
    shutil.rmtree(folder)
    away.rename(folder)
    assert read()["id"] == draft


def test_the_files_of_an_unmounted_subfolder_are_away(desk, folder, paths, monkeypatch):
    write(folder, {"usb/a.md": b"A", "b.md": b"B"})
    with monkeypatch.context() as mounted:
        mounted.setattr(files.Disk, "device", lambda self, path: "another drive")
        paths()
    (folder / "usb/a.md").unlink()
    assert (paths(status="trashed"), set_aside(desk)) == ([], ["usb/a.md"])


@needs_linux
@pytest.mark.parametrize("written", [0, 20])
def test_nothing_is_lost_to_an_edit_in_the_middle_of_a_save(essay, edit, read, written):
    file = essay(STORY)
    saved = STORY.replace("dawn", "noon").encode()
    with file.open("wb", buffering=0) as editor:
        editor.write(saved[:written])
        assert "Another program is writing" in ok(edit({"append": "Agent note."}))["warnings"][0]
        editor.write(saved[written:])
    assert file.read_bytes() == saved
    assert read()["text"].encode() == file.read_bytes() == saved + b"\nAgent note.\n"


@needs_linux
def test_a_file_that_is_open_for_appending_is_not_replaced(essay, edit, read):
    file = essay(STORY)
    with file.open("ab") as editor:
        ok(edit({"find": "dawn", "replace": "noon"}))
        editor.write(b"\nTyped.\n")
    assert read()["text"] == STORY.replace("dawn", "noon") + "\nTyped.\n"


def test_where_the_system_does_not_tell_a_file_that_was_just_emptied_is_waited_for(essay, read, monkeypatch):
    monkeypatch.setattr(files, "is_open_for_writing", lambda place, root: None)
    monkeypatch.setattr("deskhand.writing.working_copy.disk.open_files._MAX_SAVE_SECONDS", 3600)
    file = essay(STORY)
    file.write_bytes(b"")
    assert read()["text"] == STORY
    os.utime(file, (0, 0))
    assert read()["text"] == ""


def test_a_read_only_file_is_refused_and_the_rest_of_an_undo_goes_on(desk, claude, essay, edit, read, paths):
    file = essay(STORY)
    ok(edit({"append": "More."}))
    ok(claude("create_draft", {"title": "Other"}))
    before = file.read_bytes()
    file.chmod(0o444)
    assert "read-only" in refused(edit({"append": "Again."}), "forbidden")["message"]
    refused(desk.call("trash_drafts", {"drafts": ["Essay"]}), "forbidden")
    [kept] = ok(desk.call("undo_changes", {"actor": "claude"}))["kept"]
    assert "read-only" in kept["reason"]
    assert (paths(), file.read_bytes(), read()["text"].encode()) == (["Essay.md"], before, before)

    file.chmod(0o644)
    file.write_bytes(before + b"Mine.")
    file.chmod(0o444)
    assert read()["text"].endswith("Mine.")
    file.chmod(0o644)
    ok(edit({"append": "Again."}))


@needs_linux
def test_a_written_file_keeps_its_extended_attributes(essay, edit):
    file = essay(STORY)
    os.setxattr(file, "user.xdg.tags", b"red")
    ok(edit({"append": "More."}))
    assert os.getxattr(file, "user.xdg.tags") == b"red"


@pytest.mark.skipif(sys.platform == "win32", reason="Needs links.")
def test_a_linked_subfolder_is_named(desk, folder, tmp_path, cli):
    (folder / "Book").symlink_to(write(tmp_path / "book", {"One.md": b"One."}))
    assert "Book is a symbolic link" in ok(desk.call("find_drafts"))["warnings"][0]
    assert "Book is a symbolic link" in cli("doctor").ok().err


@pytest.mark.skipif(sys.platform == "win32", reason="Needs links.")
def test_a_linked_note_is_named_only_where_it_would_be_expected(desk, folder, tmp_path):
    write(folder, {"A/One.md": b"One.", "B/Two.md": b"Two."})
    (folder / "A/Link.md").symlink_to(folder / "B/Two.md")
    assert "A/Link.md" in ok(desk.call("find_drafts", {"folder": "A"}))["warnings"][0]
    for tool, arguments in [
        ("find_drafts", {"folder": "B"}),
        ("find_drafts", {"query": "two"}),
        ("get_writing_report", {}),
        ("move_folder", {"folder": "B", "to": "C"}),
    ]:
        assert "warnings" not in ok(desk.call(tool, arguments))


def test_packages_give_no_new_drafts_and_keep_those_that_the_desk_has(desk, folder, paths, read):
    write(folder, {"site/Post.md": b"Post.", "site/node_modules/pad/README.md": b"Pads."})
    assert paths() == ["site/Post.md"]
    own = {"title": "Kept", "folder": "site/node_modules/pad", "text": "Kept."}
    kept = ok(desk.call("create_draft", own))["id"]
    assert paths() == ["site/Post.md", "site/node_modules/pad/Kept.md"]
    (folder / "site").rename(folder / "blog")
    assert paths() == ["blog/Post.md", "blog/node_modules/pad/Kept.md"]
    assert read(kept)["path"] == "blog/node_modules/pad/Kept.md"


@pytest.mark.parametrize("drive", ["synced", "network"])
def test_a_desk_on_a_synced_or_network_drive_is_named(desk, tmp_path, cli, monkeypatch, drive):
    if drive == "synced":
        (tmp_path / ".dropbox.cache").mkdir()
    else:
        (tmp_path / "mounts").write_bytes(f"/dev/sda / ext4 rw\nnas:/home {desk.path} nfs4 rw\n".encode())
        monkeypatch.setattr(drives, "_MOUNTS", tmp_path / "mounts")
    assert drive in ok(desk.call("find_drafts"))["warnings"][0].partition(f"{desk.path} is")[2]
    assert "can damage its store" in cli("doctor").ok().err


@pytest.mark.parametrize("undone", ["while away", "once back"])
def test_a_new_draft_goes_by_undo_though_it_was_on_another_branch(desk, claude, folder, git, paths, undone):
    draft = ok(claude("create_draft", {"title": "Essay", "text": STORY}))["id"]
    git.commit("ideas")
    git("checkout", "main")
    assert (paths(), paths(status="trashed"), set_aside(desk)) == ([], [], ["Essay.md"])
    assert ok(desk.call("empty_trash"))["drafts"] == 0
    if undone == "once back":
        git("checkout", "ideas")
        assert (paths(), history(desk, draft)) == (["Essay.md"], [("claude", "create_draft")])
    assert ok(desk.call("undo_changes", {"actor": "claude"}))["kept"] == []
    git("checkout", "ideas")
    assert (paths(), list(folder.glob("*.md"))) == ([], [])
    ok(desk.call("redo_changes"))
    assert (folder / "Essay.md").read_bytes() == STORY.encode()


def test_a_deletion_in_a_repository_goes_to_the_trash_and_a_stash_does_not(desk, folder, git, paths):
    write(folder, {"Old.md": STORY.encode()})
    git.commit("ideas")
    paths()
    (folder / "Old.md").unlink()
    git.commit()
    write(folder, {"New.md": OTHER.encode()})
    assert paths(status="trashed") == ["Old.md"]
    git("stash", "-u")
    assert (paths(status="trashed"), set_aside(desk)) == (["Old.md"], ["New.md"])


def test_a_file_that_returns_edited_is_merged_with_what_it_is_owed(desk, essay, edit, read, paths, tmp_path):
    file = essay(STORY)
    draft = ok(edit({"find": "dawn", "replace": "noon"}))["id"]
    away = file.rename(tmp_path / "Essay.md")
    ok(desk.call("undo_changes", {"actor": "claude"}))
    assert not file.exists()
    file.write_bytes(away.read_bytes().replace(b"gulls", b"terns"))
    assert read()["id"] == draft
    assert file.read_bytes() == STORY.replace("gulls", "terns").encode()


def test_restoring_a_deleted_file_can_be_undone(desk, essay, paths):
    file = essay(STORY)
    file.unlink()
    ok(desk.call("restore_drafts", {"drafts": ["Essay"], "dry_run": True}))
    assert not file.exists()
    ok(desk.call("restore_drafts", {"drafts": ["Essay"]}))
    assert file.read_bytes() == STORY.encode()
    ok(desk.call("undo_changes"))
    assert (file.exists(), paths(status="trashed")) == (False, ["Essay.md"])


def test_a_file_whose_draft_was_erased_meanwhile_is_not_removed_on_its_return(desk, essay, paths, tmp_path):
    file = essay(STORY)
    away = file.rename(tmp_path / "Essay.md")
    paths()
    assert ok(desk.call("empty_trash"))["drafts"] == 1
    away.rename(file)
    assert (paths(), file.read_bytes()) == (["Essay.md"], STORY.encode())


def test_a_file_that_is_back_is_not_erased_with_the_trash(desk, essay, paths, tmp_path):
    file = essay(STORY)
    away = file.rename(tmp_path / "Essay.md")
    paths()
    away.rename(file.with_name("Back.md"))
    assert ok(desk.call("empty_trash"))["drafts"] == 0


@pytest.mark.parametrize(
    ("files", "moves"),
    [
        ({"a.md": OTHER, "b.md": STORY}, ["b.md", "a.md"]),
        ({"a.md": "A new opening.", "b.md": STORY, "c.md": OTHER}, ["b.md", "c.md"]),
        ({"a.md": OTHER, "c.md": STORY}, ["c.md", "a.md"]),
    ],
    ids=["swapped", "numbered anew", "shifted"],
)
def test_files_that_a_checkout_puts_under_other_names_are_moves(desk, folder, git, read, files, moves):
    write(folder, {"a.md": STORY.encode(), "b.md": OTHER.encode()})
    git.commit()
    (folder / "b.md").unlink()
    write(folder, {path: text.encode() for path, text in files.items()})
    git.commit("other")
    git("checkout", "main")
    drafts = [read(path)["id"] for path in ("a.md", "b.md")]
    for branch, places in (("other", moves), ("main", ["a.md", "b.md"])):
        git("checkout", branch)
        found = [(each["path"], each["text"]) for each in map(read, drafts)]
        assert found == list(zip(places, [STORY, OTHER], strict=True))
    assert "text" not in str([each["summary"] for each in ok(desk.call("list_changes"))["changes"]])


def test_two_files_that_are_much_alike_can_be_swapped(folder, read, paths):
    first, second = f"{STORY}One.".encode(), f"{STORY}Two.".encode()
    write(folder, {"a.md": first, "b.md": second})
    draft = read("a.md")["id"]
    write(folder, {"a.md": second, "b.md": first})
    paths()
    assert read(draft)["path"] == "b.md"


def test_an_older_copy_saved_over_another_file_is_no_move(folder, read):
    write(folder, {"Essay.md": STORY.encode(), "Backup.md": OTHER.encode()})
    drafts = [read(path)["id"] for path in ("Essay.md", "Backup.md")]
    write(folder, {"Essay.md": f"{STORY}More.".encode(), "Backup.md": STORY.encode()})
    assert [read(each)["path"] for each in drafts[::-1]] == ["Backup.md", "Essay.md"]


def test_a_new_draft_goes_by_undo_after_a_change_to_the_parent_folder(desk, claude, tmp_path, paths):
    vault = write(tmp_path / "vault", {"work/Mine.md": b"Mine."})
    use(desk, vault / "work")
    ok(claude("create_draft", {"title": "Essay", "text": STORY}))
    use(desk, vault)
    paths()
    assert ok(desk.call("undo_changes", {"actor": "claude"}))["kept"] == []
    assert contents(vault) == {"work/Mine.md": b"Mine."}
    ok(desk.call("redo_changes"))
    assert paths() == ["work/Essay.md", "work/Mine.md"]


def test_the_writing_report_leaves_out_a_deleted_file(desk, essay, edit):
    file = essay(STORY)
    ok(edit({"append": OTHER}))
    file.unlink()
    assert ok(desk.call("get_writing_report"))["genres"] == []


def test_what_is_set_aside_is_erased_only_when_asked_for_and_its_files_stay(desk, tmp_path, paths):
    notes = write(tmp_path / "Notes", {"diary.md": b"Marmalade.", "old.md": b"Old.", "pub/a.md": b"A."})
    before = contents(notes)
    use(desk, notes)
    paths()
    use(desk, notes / "pub")
    assert "2 drafts" in ok(desk.call("empty_trash"))["warnings"][0]
    diary, _ = ok(desk.call("find_set_aside"))["drafts"]
    assert (diary["path"], diary["folder"]) == ("diary.md", str(notes))
    assert ok(desk.call("empty_trash", {"ids": [diary["id"]]}))["drafts"] == 1
    assert not [file for file in desk.path.glob("deskhand.db*") if b"armalade" in file.read_bytes()]
    assert ok(desk.call("empty_trash", {"kind": "set_aside"}))["drafts"] == 1
    assert (set_aside(desk), paths(), contents(notes)) == ([], ["a.md"], before)
    use(desk, notes)
    assert (paths(), contents(notes)) == (["diary.md", "old.md", "pub/a.md"], before)


def test_a_file_that_a_sparse_checkout_takes_is_away(desk, folder, git, paths):
    write(folder, {"Old/Story.md": STORY.encode(), "Other.md": OTHER.encode()})
    git.commit()
    paths()
    git("sparse-checkout", "set", "--cone", "New")
    assert (paths(status="trashed"), set_aside(desk)) == ([], ["Old/Story.md"])
