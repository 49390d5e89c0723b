"""Export and restore: between folders, and from a laptop to a server and back."""

import json
import os
import unicodedata
import zipfile
from functools import partial

import pytest

from deskhand import Desk
from deskhand.archive import layout, reading
from deskhand.store.transfer import transferring
from deskhand.toolkit import Caller
from deskhand.toolkit.auth import tokens
from deskhand.writing.images import read_image, store_image
from deskhand.writing.working_copy.missing_files import note_missing
from tests.publishing.support import Author
from tests.support import ok, refused
from tests.support.hosted import environment_for, new_person
from tests.support.images import png
from tests.support.mowen import quick_mowen
from tests.support.planning import Planner, calendar, meeting

TEXT = "\ufeff# 河\r\n\r\nThe river ran slowly. It was cold.\r\n\r\n![The bank](images/bank.png)\r\n"
AFTER_UNDO = TEXT.replace("cold", "freezing")


def work_at(desk):
    """Claude's work, and the person's on top of it."""
    claude = partial(desk.executor.call, Caller.agent("claude", owner=desk.owner))
    ok(desk.call("create_draft", {"title": "River", "text": "x"}))
    ok(desk.call("update_draft", {"draft": "River", "path": "essays/River.md"}))
    ok(desk.call("save_draft", {"draft": "River", "text": TEXT, "version": version(desk)}))
    task = Planner(desk.call).add("Walk the river", list="Essays", estimate_minutes=60, draft="River")
    Planner(claude).schedule(task, "2027-05-11 10:00")
    ok(claude("edit_draft", {"draft": "River", "edits": [{"find": "slowly", "replace": "fast"}]}))
    ok(desk.call("edit_draft", {"draft": "River", "edits": [{"find": "cold", "replace": "freezing"}]}))
    ok(desk.call("update_agent", {"name": "claude", "waivers": ["trash_tasks"]}))


def version(desk):
    return ok(desk.call("read_draft", {"draft": "River"}))["version"]


def seen(desk):
    asked = {"find_tasks": {}, "list_agents": {}, "get_agenda": {"start": "2027-05-11"}}
    asked |= {"read_draft": {"draft": "River"}, "list_changes": {"actor": "claude"}}
    return {tool: ok(desk.call(tool, arguments)) for tool, arguments in asked.items()}


def assert_undo_works(desk):
    ok(desk.call("undo_changes", {"actor": "claude"}))
    assert ok(desk.call("get_agenda", {"start": "2027-05-11"}))["blocks"] == []
    assert "ran slowly. It was freezing." in ok(desk.call("read_draft", {"draft": "River"}))["text"]
    assert desk.executor.store.check(desk.owner) == []


@pytest.fixture
def archive(desk, cli, tmp_path):
    (vault := tmp_path / "vault" / "essays" / "images").mkdir(parents=True)
    (vault / "bank.png").write_bytes(png())
    ok(desk.call("update_settings", {"drafts_folder": str(tmp_path / "vault")}))
    work_at(desk)
    assert cli("export", tmp_path / "desk.zip").ok().out.strip() == str(tmp_path / "desk.zip")
    return tmp_path / "desk.zip"


@pytest.fixture
def new(tmp_path, clock):
    with Desk(tmp_path / "new", clock=clock) as desk:
        yield desk


def repacked(archive, change):
    """`change` edits the archive's files, by name."""
    with zipfile.ZipFile(archive) as source:
        files = {name: source.read(name) for name in source.namelist()}
    change(files)
    with zipfile.ZipFile(target := archive.with_name("changed.zip"), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return target


def replacing(old, new, *names):
    def change(files):
        assert any(old in files[name] for name in names)
        files.update({name: files[name].replace(old, new) for name in names})

    return change


def test_a_restored_desk_is_the_same_in_a_folder_of_its_own_and_can_undo(desk, cli, archive, new, tmp_path):
    with zipfile.ZipFile(archive) as zipped:
        assert zipped.read("drafts/essays/River.md").decode() == AFTER_UNDO.replace("slowly", "fast")
        assert json.loads(zipped.read("records/tasks.jsonl"))["title"] == "Walk the river"
        assert {member.date_time[:2] for member in zipped.infolist()} == {(2027, 5)}
    cli("restore", archive, "--trust", "--desk", new.path).ok()
    assert seen(new) == seen(desk)
    assert (new.path / "drafts/essays/images/bank.png").read_bytes() == png()
    assert_undo_works(new)
    assert (new.path / "drafts/essays/River.md").read_bytes().decode() == AFTER_UNDO
    assert "fast" in (tmp_path / "vault/essays/River.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("old", "edited"), [(b"The river", b"The wide river"), (b'"words":', b'"words":7')])
def test_words_are_counted_again_in_an_archive_that_was_edited(desk, cli, new, tmp_path, old, edited):
    ok(desk.call("create_draft", {"title": "River", "text": "The river ran.\n"}))
    cli("export", archive := tmp_path / "desk.zip").ok()
    changed = repacked(archive, replacing(old, edited, "records/drafts.jsonl", "journal/entries.jsonl"))
    cli("restore", changed, "--desk", new.path).ok()
    assert ok(new.call("find_drafts"))["drafts"][0]["words"] == (4 if b"wide" in edited else 3)


def test_from_a_laptop_to_a_server_and_back(desk, cli, archive, hosted, new, tmp_path, monkeypatch):
    person, neighbour = new_person(hosted), new_person(hosted)
    Planner(neighbour.desk.call).add("Not for export")
    ok(person.desk.call("update_settings", {"timezone": "Asia/Tokyo"}))
    with monkeypatch.context() as server:
        for name, value in environment_for(hosted.hosting.database_url).items():
            server.setenv(name, value)
        cli("--user", person.name, "restore", archive, "--trust").ok()
        assert seen(person.desk) == seen(desk)
        session = hosted.executor.session(person.owner, "test")
        assert read_image(session, "River", "images/bank.png").content == png()
        ok(person.desk.call("create_draft", {"title": "Written there", "text": "On the server."}))
        cli("--user", person.name, "export", tmp_path / "back.zip").ok()
    cli("restore", tmp_path / "back.zip", "--trust", "--desk", new.path).ok()
    assert seen(new) == seen(desk)
    assert (new.path / "drafts/Written there.md").read_text(encoding="utf-8").strip() == "On the server."
    assert (new.path / "drafts/essays/images/bank.png").read_bytes() == png()
    assert_undo_works(new)
    assert_undo_works(person.desk)
    assert Planner(neighbour.desk.call).titles() == ["Not for export"]


def test_a_desk_that_began_on_a_server_gets_its_files_in_the_chosen_folder(
    hosted, operator, new, tmp_path, monkeypatch
):
    person = new_person(hosted)
    work_at(person.desk)
    link = store_image(hosted.executor.session(person.owner, "test"), "River", "bank.png", png())
    operator("--user", person.name, "export", tmp_path / "server.zip").ok()
    monkeypatch.delenv("DESKHAND_DATABASE_URL")
    (chosen := tmp_path / "chosen").mkdir()
    ok(new.call("update_settings", {"drafts_folder": str(chosen)}))
    operator("restore", tmp_path / "server.zip", "--desk", new.path).ok()
    assert (chosen / "essays" / link).read_bytes() == png()
    assert_undo_works(new)
    assert (chosen / "essays/River.md").read_bytes().decode() == AFTER_UNDO


def test_a_desk_that_followed_its_machines_zone_keeps_that_zone(cli, tmp_path, new, clock, monkeypatch):
    with Desk(tmp_path / "old", clock=clock) as old:
        Planner(old.call).add("Call")
    cli("export", tmp_path / "old.zip", "--desk", old.path).ok()

    def from_shanghai(files):
        files[layout.MANIFEST] = json.dumps(json.loads(files[layout.MANIFEST]) | {"timezone": "Asia/Urumqi"})

    cli("restore", repacked(tmp_path / "old.zip", from_shanghai), "--desk", new.path).ok()
    assert new.call("get_settings")["timezone"] == "Asia/Urumqi"


def test_no_secret_leaves_and_a_post_is_still_updated_after_the_move(desk, cli, new, tmp_path, monkeypatch):
    author = Author(desk, monkeypatch)
    (private := tmp_path / "work.ics").write_text(
        calendar(meeting("Dentist", "20270511", "1000", "1100")), encoding="utf-8"
    )
    asked = desk.call("connect_integration", {"name": "work", "kind": "ics", "url": str(private)})
    ok(author.approve(asked))
    with desk.executor.store.transaction(desk.owner, writable=True) as tx:
        token = tokens.issue(tx, "agent", agent="claude")
        tx.commit()
    with quick_mowen() as mowen:
        ok(author.connect("mowen", mowen.url, mowen.key))
        author.save("# Walk\n\nFirst.\n")
        ok(author.publish())
        cli("export", tmp_path / "desk.zip").ok()
        with zipfile.ZipFile(tmp_path / "desk.zip") as zipped:
            everything = b"".join(map(zipped.read, zipped.namelist())).decode()
        assert not any(secret in everything for secret in (mowen.key, token, tokens.hashed(token)))

        assert (
            "Connect these again: blog."
            in cli("restore", tmp_path / "desk.zip", "--trust", "--desk", new.path).ok().err
        )
        moved = Author(new, monkeypatch)
        ok(moved.connect("mowen", mowen.url, mowen.key))
        moved.save("# Walk\n\nSecond.\n")
        ok(moved.publish())
        (note,) = mowen.notes.values()
        assert "Second." in str(note.body)
    task = Planner(new.call).add("Write")
    refused(new.call("schedule_tasks", {"items": [{"id": task, "start": "2027-05-11 10:00"}]}), "conflict")


def test_a_post_is_still_updated_at_a_site_that_is_connected_anew_without_trust(
    desk, cli, new, tmp_path, monkeypatch
):
    with quick_mowen() as mowen:
        for author, text in ((Author(desk, monkeypatch), "First."), (Author(new, monkeypatch), "Second.")):
            if text == "Second.":
                cli("export", tmp_path / "desk.zip").ok()
                cli("restore", tmp_path / "desk.zip", "--desk", new.path).ok()
                assert ok(new.call("list_integrations"))["connections"] == []
            ok(author.connect("mowen", mowen.url, mowen.key))
            author.save(f"# Walk\n\n{text}\n")
            ok(author.publish())
        (note,) = mowen.notes.values()
        assert "Second." in str(note.body)


def test_every_table_is_either_carried_or_known_to_stay_behind(desk):
    with transferring(desk.executor.store, desk.owner, writable=False) as transfer:
        behind = transfer.tx.tables.keys() - {table.name for table in layout.carried(transfer)}
    secret = {"tokens", "approvals", "secrets", "leftover_secrets", "accounts"}
    of_this_place = {"draft_files", "mowen_queue", "oauth_clients", "sign_in_attempts", "stored_exports"}
    of_this_place |= {"plan_calendars", "plan_events", "open_pages", "site_failures"}
    finished_first = {"owed_suggestions", "owed_replacements", "owed_erasures"}
    carried_as_files = {"images", "image_blocks"}
    assert behind == secret | of_this_place | finished_first | carried_as_files


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_an_archive_that_was_unpacked_and_packed_again_restores(desk, cli, archive, new, slash):
    def under_a_folder(files):
        files.update({f"desk/{name}".replace("/", slash): files.pop(name) for name in list(files)})
        files["__MACOSX/desk/._manifest.json"] = b"\0"

    cli("restore", repacked(archive, under_a_folder), "--trust", "--desk", new.path).ok()
    assert seen(new) == seen(desk)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_names_that_a_packer_wrote_as_unmarked_utf8_are_found(cli, archive, new, form):
    written = unicodedata.normalize(form, "河café").encode()
    stand_in = "x" * len(written)

    def renamed(files):
        replacing(b"bank.png", "河café.png".encode(), layout.MANIFEST)(files)
        files[f"drafts/essays/images/{stand_in}.png"] = files.pop("drafts/essays/images/bank.png")

    changed = repacked(archive, renamed)
    packed = changed.read_bytes()
    changed.write_bytes(packed.replace(stand_in.encode(), b"\xe9" * len(written)))
    assert "name is not UTF-8" in cli("restore", changed, "--desk", new.path).err
    changed.write_bytes(packed.replace(stand_in.encode(), written))
    cli("restore", changed, "--desk", new.path).ok()
    assert (new.path / "drafts/essays/images/河café.png").read_bytes() == png()


def test_an_agent_that_is_held_back_at_the_new_desk_stays_so(cli, archive, new):
    ok(new.call("update_agent", {"name": "claude", "scopes": ["drafts:write"]}))
    ok(new.call("set_edit_mode", {"agent": "claude", "mode": "suggest"}))
    cli("restore", archive, "--trust", "--desk", new.path).ok()
    claude = partial(new.executor.call, Caller.agent("claude"))
    refused(claude("find_tasks"), "forbidden")
    assert claude("edit_draft", {"draft": "River", "edits": [{"append": "More."}]})["state"] == "suggested"


def test_the_private_folders_of_both_desks_hold(desk, cli, archive, new, tmp_path):
    ok(desk.call("update_settings", {"private_folders": ["diary"]}))
    cli("export", tmp_path / "again.zip").ok()
    ok(new.call("update_settings", {"private_folders": ["essays"]}))
    cli("restore", tmp_path / "again.zip", "--desk", new.path).ok()
    assert new.call("get_settings")["private_folders"] == ["diary", "essays"]
    refused(new.executor.call(Caller.agent("claude"), "read_draft", {"draft": "River"}), "not_found")


def test_a_deleted_file_is_not_exported_and_an_evicted_one_is_not_lost(desk, cli, archive, new, tmp_path):
    vault = tmp_path / "vault"
    ok(desk.call("create_draft", {"title": "Diary", "text": "Mine alone."}))
    (vault / "Diary.md").unlink()
    for path in ("essays/River.md", "essays/images/bank.png"):
        (file := vault / path).unlink()
        file.with_name(f".{file.name}.icloud").touch()
    assert "essays/images/bank.png" in cli("export", tmp_path / "again.zip").ok().err
    with zipfile.ZipFile(tmp_path / "again.zip") as zipped:
        assert [name for name in zipped.namelist() if name.startswith("drafts/")] == [
            "drafts/essays/River.md"
        ]
    cli("restore", tmp_path / "again.zip", "--desk", new.path).ok()
    assert [file.name for file in (new.path / "drafts").rglob("*.md")] == ["River.md"]


def test_a_draft_whose_file_is_away_is_named_and_can_be_written_anew(desk, cli, archive, new, tmp_path):
    river = ok(desk.call("read_draft", {"draft": "River"}))["id"]
    (tmp_path / "vault/essays/River.md").unlink()
    with desk.session().write() as tx:
        note_missing(tx, river, "away")
    cli("export", tmp_path / "again.zip").ok()
    assert (
        "have none here: essays/River.md"
        in cli("restore", tmp_path / "again.zip", "--desk", new.path).ok().err
    )
    ok(new.call("restore_drafts", {"drafts": [river]}))
    assert "freezing" in (new.path / "drafts/essays/River.md").read_text(encoding="utf-8")


def test_nothing_is_overwritten(desk, cli, archive, new):
    assert "exists already" in cli("export", archive).err
    assert "is in use" in cli("restore", archive).err
    (new.path / "drafts").mkdir()
    (new.path / "drafts" / "Mine.md").write_text("Mine.", encoding="utf-8")
    assert "is in use" in cli("restore", archive, "--desk", new.path).err


def test_a_bad_archive_is_refused_whole_and_says_why(cli, archive, new, tmp_path, monkeypatch):
    rows = ("records/drafts.jsonl", "journal/entries.jsonl")
    hidden = replacing(b'"essays/images/', b'".obsidian/', layout.MANIFEST)
    faults = {
        "leads out of the archive": lambda files: files.update({"drafts/../../out.png": png()}),
        r"C:\out.png leads out": lambda files: files.update({r"C:\out.png": png()}),
        "../../River.md is no place": replacing(b"essays/River.md", b"../../River.md", *rows),
        ".obsidian/bank.png is no place": hidden,
        "raise the limit with --limit": lambda files: files.update({"padding": bytes(2**21)}),
        "bytes or more": lambda files: files.update({rows[0]: b" " * 2**19}),
        "has no manifest.json": lambda files: files.pop(layout.MANIFEST),
        "has no drafts/essays/images/bank.png": lambda files: files.pop("drafts/essays/images/bank.png"),
        "is not one of Deskhand's": lambda files: files.update({layout.MANIFEST: b"[]"}),
        "newer version": replacing(b'"version": 1', b'"version": 2', layout.MANIFEST),
        "the manifest says 1": lambda files: files.update({"records/tasks.jsonl": b""}),
        "tasks.jsonl has a row that cannot be read": replacing(b'"title"', b'"tilte"', "records/tasks.jsonl"),
        "changes.jsonl has a row that cannot be read": replacing(b"}\n", b"\n", "journal/changes.jsonl"),
        "differs from the journal in: title": replacing(b"Walk", b"Swim", "records/tasks.jsonl"),
        "under a false name": replacing(b'"name":"claude"', b'"name":"person"', "records/agents.jsonl"),
        "unknown kind": replacing(b"records/tasks", b"records/tokens", layout.MANIFEST),
    }
    monkeypatch.setattr(reading, "MAX_LINE_BYTES", 2**18)
    whole = archive.read_bytes()

    def refusal(file):
        ran = cli("restore", file, "--limit", "1", "--desk", new.path)
        assert ran.status == 1
        assert new.call("list_changes")["changes"] == []
        assert not any((new.path / "drafts").glob("*"))
        return ran.err

    for cause, change in faults.items():
        assert cause in refusal(repacked(archive, change))
    archive.write_bytes(whole.replace(png(), png()[::-1]))
    assert "is damaged" in refusal(archive)
    archive.write_bytes(whole[:-100])
    assert "cut short" in refusal(archive)
    assert "cannot be read" in refusal(tmp_path / "nothing.zip")
    assert not list(tmp_path.glob("**/out.png"))


def test_an_export_names_all_that_it_leaves_out_and_so_does_its_restore(cli, archive, new, tmp_path):
    vault = tmp_path / "vault"
    (vault / os.fsdecode(b"caf\xe9.png")).write_bytes(png())
    (vault / "contract.pdf").write_bytes(b"%PDF")
    (vault / "latin.md").write_bytes(b"caf\xe9")
    (vault / "linked.png").symlink_to(vault / "essays/images/bank.png")
    (vault / "shortcut").symlink_to(vault / "essays")
    exported = cli("export", tmp_path / "again.zip").ok().err
    restored = cli("restore", tmp_path / "again.zip", "--desk", new.path).ok().err
    for name in ("caf?.png", "contract.pdf", "latin.md", "linked.png", "shortcut"):
        assert name in exported
        assert name in restored
    assert "River" not in exported
    assert "bank.png" not in exported


def test_a_name_that_begins_with_a_tilde_is_a_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("export", "~old.zip").ok()
    cli("backup", "~copy").ok()
    cli("restore", "~old.zip", "--desk", "~new").ok()
    assert {path.name for path in tmp_path.glob("~*")} == {"~old.zip", "~copy", "~new"}
