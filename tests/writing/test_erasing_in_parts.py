"""No step of an erasure holds other writers up for long, and none that is cut short leaves a word."""

import io
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from deskhand import Desk
from deskhand.archive.exporting import export
from deskhand.erasure import discarded
from deskhand.maintenance.backup import back_up
from deskhand.store import database, traces
from deskhand.writing.assets import open_assets
from tests.support import ok, refused
from tests.support.hosted import dump, new_person
from tests.support.images import PNG
from tests.support.writers import Writer

TITLES = [f"Note {number}" for number in range(5)]


@pytest.fixture(autouse=True)
def between_parts(monkeypatch):
    """Takes what to do, once, in the next pause."""
    due = []
    monkeypatch.setattr(discarded, "AT_ONCE", 2)
    monkeypatch.setattr(discarded, "let_others_in", lambda: due and due.pop()())
    return due.append


def with_full_trash(desk):
    for title in TITLES:
        ok(desk.call("create_draft", {"title": title, "text": f"The word is aqzyxwv, says {title}."}))
    ok(desk.call("trash_drafts", {"drafts": TITLES}))
    ok(desk.call("add_tasks", {"tasks": [{"title": f"Ask aqzyxwv about {each}"} for each in "AB"]}))
    ok(desk.call("undo_changes"))
    return desk


@pytest.fixture
def me(desk):
    return Writer(with_full_trash(desk))


def has_the_word(desk):
    return any(b"qzyxwv" in file.read_bytes() for file in desk.path.glob("deskhand.db*"))


def stop(*_, **__):
    raise KeyboardInterrupt


def test_it_is_one_change_and_others_write_meanwhile(desk, me, claude, between_parts):
    me.call("restore_drafts", drafts=["Note 4"])
    me.call("add_comments", draft="Note 4", comments=[{"text": "Why aqzyxwv?"}])
    refused(claude("trash_drafts", {"drafts": ["Note 4"]}), "approval_required")
    me.call("trash_drafts", drafts=["Note 4"])
    before = me.call("list_changes")["total"]
    foreseen = me.call("empty_trash", dry_run=True)
    assert "With the 5 that follow" in foreseen["summary"]
    assert "that makes 2 tasks and 5 drafts" in foreseen["summary"]
    assert "1 open comment" in foreseen["warnings"][0]

    between_parts(lambda: me.create("Porridge.", "Meanwhile"))
    erased = me.call("empty_trash")

    assert (erased["tasks"], erased["drafts"], erased["warnings"]) == (2, 5, foreseen["warnings"])
    assert not has_the_word(desk)
    assert me.call("list_changes")["total"] == before + 2
    assert desk.executor.store.check() == []


def test_what_is_brought_back_between_its_parts_stays(me, paths, between_parts):
    def bring_back():
        me.call("restore_drafts", drafts=["Note 1", "Note 2"])
        me.edit("Note 2", append="More.")
        me.call("trash_drafts", drafts=["Note 2"])

    between_parts(bring_back)
    assert "is not erased" in me.call("empty_trash")["warnings"][0]
    assert (paths(), paths(status="trashed")) == (["Note 1.md"], ["Note 2.md"])


@pytest.mark.parametrize(
    "step",
    [(traces, "drop_removed_tokens"), (database.Database, "scrub"), (discarded, "let_others_in")],
    ids=lambda step: step[1],
)
def test_the_next_start_finishes_it(desk, me, monkeypatch, step):
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(*step, stop)
        me.call("empty_trash")
    assert has_the_word(desk)
    assert desk.executor.store.check() == []
    with Desk.open(desk.path) as again:
        again.executor.start()
        assert not has_the_word(desk)


def test_an_archive_made_between_its_parts_has_none_of_it(desk, me, monkeypatch, tmp_path):
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(discarded, "let_others_in", stop)
        me.call("empty_trash")
    export(desk, tmp_path / "desk.zip")
    with ZipFile(tmp_path / "desk.zip") as archive:
        assert not any(b"qzyxwv" in archive.read(name) for name in archive.namelist())


def test_nor_has_a_backup(desk, me, between_parts):
    between_parts(stop)
    with pytest.raises(KeyboardInterrupt):
        me.call("empty_trash")
    assert b"qzyxwv" not in (back_up(desk)[0] / "deskhand.db").read_bytes()


def test_a_reader_that_outlasts_it_is_reported_and_opening_makes_up_for_it(desk, me, monkeypatch):
    monkeypatch.setattr(discarded, "AT_ONCE", 50)
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.1)
    desk.executor.store.finish_indexing(desk.owner)
    with closing(sqlite3.connect(desk.path / "deskhand.db")) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM drafts")
        assert "still holds traces" in me.call("empty_trash")["warnings"][0]
    with Desk.open(desk.path) as again:
        again.executor.store.open()
        assert not has_the_word(desk)


def test_on_a_server(hosted):
    desk = with_full_trash(new_person(hosted).desk)
    assert ok(desk.call("empty_trash"))["drafts"] == 5
    assert "qzyxwv" not in dump(desk)
    assert desk.executor.store.check(desk.owner) == []


def test_no_draft_can_be_brought_back_without_its_images(hosted, between_parts):
    desk = new_person(hosted).desk
    for title in TITLES:
        text = f"![[{title}.png]]" if title in TITLES[:3] else "Plain."
        ok(desk.call("create_draft", {"title": title, "text": text}))
        open_assets(desk.session()).add(f"{title}.png", io.BytesIO(PNG))
    ok(desk.call("trash_drafts", {"drafts": TITLES}))
    between_parts(lambda: [desk.call("restore_drafts", {"drafts": [each]}) for each in TITLES])
    assert ok(desk.call("empty_trash"))["images"] == 3
    assert sorted(each["title"] for each in ok(desk.call("find_drafts"))["drafts"]) == TITLES[3:]
