"""What counts as written on a day. It is Monday 10 May 2027, 09:00 in Berlin."""

import os

import pytest

from deskhand.writing.working_copy.converting import conversions, convert
from tests.support import ok
from tests.support.writers import Writer
from tests.writing.books.support import write_files

OLD = "The house had been shut for nine winters.\n"
NEW = "Then somebody came with a key."


@pytest.fixture
def me(desk):
    write_files(desk, {"Essay.md": OLD, "Other.md": "Eels run in the autumn.\n"})
    return Writer(desk)


def written(reader, start="this week"):
    return [
        (each["day"][-2:], each["author"], each["words"])
        for each in reader.call("get_report", start=start)["words"]
    ]


def test_days_are_the_desks_and_authors_are_apart(desk, me, clock):
    agent = Writer(desk, "claude")
    assert written(agent) == []
    clock.set("2027-05-10T23:50+02:00")
    me.edit(append=NEW)
    clock.set("2027-05-11T00:10+02:00")
    agent.edit(append="It turned.")
    (desk.path / "drafts/Other.md").write_text("Eels run in the autumn. Nobody knows where.\n", "utf-8")

    assert written(agent) == [("10", "person", 6), ("11", "claude", 2), ("11", "person", 3)]
    assert written(agent, "yesterday") == [("10", "person", 6)]
    totals = agent.call("get_report")["words_by_author"]
    assert totals == [{"author": "person", "words": 9}, {"author": "claude", "words": 2}]
    ok(desk.call("update_agent", {"name": "claude", "scopes": ["tasks:read"]}))
    assert "words" not in agent.call("get_report")


def test_words_count_once_however_they_are_moved_and_copied(me):
    me.edit(append=NEW)
    me.save(f"{me.text('Other')}\n{OLD}\n{NEW}\n", "Other")
    me.create(me.text(), "Copy")
    me.call("move_text", draft="Other", find="Eels run in the autumn.", new_title="About the eels")
    me.call("replace_in_drafts", find="house", replace="old mill", folder=".")
    assert written(me) == [("10", "person", 6)]


@pytest.mark.parametrize("notes", [1, 60])
def test_a_paste_from_a_note_that_was_taken_up_is_not_writing(desk, me, notes):
    text = "Note {0} is about the long walk to the sea. It took us {0} hours, and some of the night.\n"
    write_files(desk, {f"Notes/{number}.md": text.format(number) for number in range(notes)})
    me.edit(append=text.format(notes - 1) + NEW)
    me.create(OLD, "Copy")
    assert written(me) == [("10", "person", 6)]


def test_a_cut_on_a_later_day_leaves_the_count_but_an_undo_does_not(desk, me, clock):
    agent = Writer(desk, "claude")
    me.edit(append=NEW)
    me.edit(append="A false start.")
    me.replace("A false start.", "")
    added = agent.edit(append="It turned in the lock.")
    clock.advance(days=1)
    me.replace(NEW, "")
    me.undo(added)
    assert written(me) == [("10", "person", 6)]

    me.call("redo_changes")
    assert written(me) == [("10", "claude", 5), ("10", "person", 6)]


def test_words_outlast_the_draft_that_they_were_written_in(me, clock):
    me.edit(append=NEW)
    clock.advance(days=1)
    me.call("move_text", draft="Essay", find=NEW, to="Other")
    me.call("trash_drafts", drafts=["Essay"])
    assert written(me, "yesterday") == written(me) == [("10", "person", 6)]


def test_time_is_reported_while_the_drafts_are_away(desk, me, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    me.call("update_settings", drafts_folder=str(vault))
    me.create(NEW)
    vault.rename(tmp_path / "unplugged")
    report = Writer(desk, "claude").call("get_report")
    assert (report["logged_minutes"], report["words"]) == (0, [])
    assert "out of date" in report["warnings"][0]


def test_a_note_started_today_in_another_editor_counts_but_one_brought_in_does_not(desk, me, clock):
    clock.set("2027-05-11T18:00+02:00")
    files = {
        "New.md": (NEW, 1),
        "Last week.md": ("Written long before.", 200),
        "Copy.md": (OLD, 2),
        "Dated.md": ("---\ndate: 2019-01-01\n---\nAn old post.", 3),
        "Unzipped 1.md": ("One of many.", 4),
        "Unzipped 2.md": ("Another of them.", 4),
    }
    for name, (text, hours_ago) in files.items():
        (file := desk.path / "drafts" / name).write_text(text, encoding="utf-8")
        os.utime(file, (clock().timestamp() - 3600 * hours_ago,) * 2)
    assert written(me) == [("11", "person", 6)]


@pytest.mark.parametrize("has_hard_link", [False, True])
def test_a_converted_file_keeps_its_date_and_was_not_written_today(desk, me, clock, has_hard_link):
    (file := desk.path / "drafts/Old.md").write_bytes("Café au lait.".encode("utf-16"))
    os.utime(file, (clock().timestamp() - 86_400 * 365,) * 2)
    if has_hard_link:
        os.link(file, desk.path / "Twin.md")
    session = desk.executor.session(desk.owner, "convert")
    [found] = conversions(session)
    convert(session, found.path, found.digest)
    assert [each["date"] for each in me.call("find_drafts", query="lait")["drafts"]] == ["2026-05-10"]
    assert written(me) == []
