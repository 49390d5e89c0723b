"""Whose words are whose, when a file is taken in only after an agent has written the same ones."""

import os
import time
from datetime import UTC, datetime
from functools import partial

import pytest

from deskhand.writing.working_copy.disk.lock import SCAN_LOCK_FILE, holding_lock
from tests.support.writers import md

FOG = "We lay off the bar until the fog had lifted."
OLD, ESSAY = md("Dan slept."), md("Anna left.¶The pilot came aboard at the outer buoy.")


@pytest.fixture
def clock():
    """Files bear the system's time."""
    return partial(datetime.now, UTC)


@pytest.fixture(autouse=True)
def drafts(folder, me):
    """Old is none of the latest, whose files are read before an agent writes."""
    me.create(OLD, "Old")
    for title in "ABCDEFG":
        me.create("", title)
    me.create(ESSAY)


@pytest.fixture
def write_later(write, folder):
    """A file's time can lag the clock by a tick."""

    def save(text, name="Essay"):
        write(text, name)
        os.utime(folder / f"{name}.md", ns=(time.time_ns(),) * 2)

    return save


def authors(me, draft):
    return [each["actor"] for each in me.call("get_authorship", draft=draft)["passages"]]


def test_an_agent_has_not_copied_a_private_file_that_was_saved_first(me, agent, write, folder):
    (folder / "Journal").mkdir()
    me.call("update_settings", private_folders=["Journal"])
    write(FOG, "Journal/Late")
    agent.edit(append=FOG)
    me.call("find_drafts")

    assert ("claude" in authors(me, "Essay"), "claude" in authors(me, "Late")) == (True, False)


@pytest.mark.parametrize("name", ["Old", "New"])
@pytest.mark.parametrize("is_read_first", [False, True])
def test_the_person_keeps_what_an_agent_copied(me, agent, write, undo, name, is_read_first):
    write(mine := md(f"Dan slept.¶{FOG}"), name)
    agent.edit(append=FOG)
    if is_read_first:
        me.call("find_drafts")
    write(ESSAY)
    undo()

    assert (me.text(name), me.text()) == (mine, ESSAY)


def test_and_what_it_copied_during_a_long_scan(desk, me, agent, write, undo):
    desk.expect_many_calls()
    write(md(FOG), "New")
    with holding_lock(desk.path, SCAN_LOCK_FILE):
        agent.edit(append=FOG)
    write(ESSAY)
    undo()

    assert me.text("New") == md(FOG)


def test_and_what_it_copied_into_a_tasks_notes(me, agent, write, undo):
    [task] = me.call("add_tasks", tasks=[{"title": "Sail", "notes": "Ask Ben."}])["tasks"]
    write(mine := f"{ESSAY}\n{FOG}\n")
    agent.call("update_tasks", tasks=[{"id": task["id"], "notes": f"Ask Ben. {FOG}"}])
    me.call("update_tasks", tasks=[{"id": task["id"], "notes": "Ask Ben."}])
    undo()

    assert me.text() == mine


def test_and_a_word_that_it_gave_the_original(me, agent, write, undo):
    write(mine := md("The pilot came aboard at the red outer buoy."), "New")
    agent.replace("outer", "red outer")
    write(md("Anna left."))
    undo()

    assert me.text("New") == mine


def test_and_what_it_copied_into_a_draft_that_is_then_deleted(me, agent, write, folder, undo):
    (folder / "Drawer").mkdir()
    write(mine := f"{ESSAY}\n{FOG}\n", "Drawer/New")
    agent.edit(append=FOG)
    (folder / "Essay.md").unlink()
    me.call("find_drafts")
    undo()

    assert me.text("New") == mine


def test_the_agents_copy_is_the_persons_writing_and_goes(desk, me, agent, write, undo):
    write(md(FOG), "New")
    agent.edit(append=FOG)
    me.replace(f"\n\n{FOG}", "")
    me.edit("A", append=FOG)
    assert authors(me, "A") == ["claude"]
    me.call("find_drafts")
    assert authors(me, "A") == authors(me, "New") == ["person"]
    desk.executor.store.rebuild_lineage()

    assert authors(me, "A") == ["person"]
    assert (undo()["kept"], me.text("A").strip(), me.text("New")) == ([], "", md(FOG))


@pytest.mark.parametrize("words", [FOG, "Gate code 4471."])
def test_the_copy_stays_once_the_original_is_deleted(me, agent, write, undo, words):
    write(md(f"Dan slept.¶{words}"), "Old")
    agent.edit(append=words)
    me.replace(f"\n\n{words}", "", "Old")

    assert [each["passage"] for each in undo()["kept"]] == [words]


def test_an_agents_move_goes_back_and_half_of_it_loses_nothing(me, agent, write, undo):
    write(mine := md(f"Dan slept.¶{FOG}"), "Old")
    paste = agent.edit(append=FOG)
    agent.replace(f"\n\n{FOG}", "", "Old")

    assert [each["passage"] for each in me.undo(paste)["kept"]] == [FOG]
    assert (undo()["kept"], me.text("Old"), me.text()) == ([], mine, ESSAY)


@pytest.mark.parametrize(("name", "start"), [("Old", f"{OLD}\n"), ("New", "")])
def test_what_the_person_moves_afterwards_is_followed(me, agent, write_later, undo, name, start):
    agent.edit(append=FOG)
    write_later(f"{start}{FOG}\n", name)
    write_later(ESSAY)

    assert (undo()["kept"], me.text(name).strip()) == ([], start.strip())


@pytest.mark.parametrize("look", ["at the folder", "at the latest drafts", "beside them", "by a watch"])
def test_and_among_other_writing_if_the_file_was_seen_in_time(desk, me, agent, write_later, undo, look):
    name = {"at the latest drafts": "G", "beside them": "New"}.get(look, "Old")
    if look == "by a watch":
        desk.expect_many_calls()
    agent.edit(append=FOG)
    if look == "at the folder":
        me.call("find_drafts")
    write_later(md(f"Eve sang.¶{FOG}"), name)
    write_later(ESSAY)
    agent.edit("F", append="Ben baked.")

    assert (undo()["kept"], me.text(name)) == ([], md("Eve sang."))


@pytest.mark.parametrize("deleted", ["the agent's", "the agent's draft", "the person's"])
def test_words_that_either_may_have_had_first_are_kept(me, agent, write_later, folder, undo, deleted):
    mine = f"{ESSAY}\n{FOG}" if deleted == "the agent's draft" else FOG
    write_later(md(mine), "New")
    agent.edit(append=FOG)
    write_later(md(f"{mine}¶Eve sang."), "New")
    me.call("find_drafts")
    if deleted == "the agent's":
        me.replace(f"\n\n{FOG}", "")
    else:
        (folder / ("New.md" if deleted == "the person's" else "Essay.md")).unlink()
        me.call("find_drafts")
    home = "Essay" if deleted == "the person's" else "New"

    [kept] = undo()["kept"]
    assert "may have been written by hand first" in kept["reason"]
    assert FOG in me.text(home)
    undo(anyway=[kept["passage_id"]])
    assert FOG not in me.text(home)


def test_and_if_the_file_was_given_its_name_afterwards(me, agent, write_later, folder, undo):
    write_later(md(FOG), "Untitled")
    agent.edit(append=FOG)
    (folder / "Untitled.md").rename(folder / "New.md")
    write_later(mine := md(f"{FOG}¶Eve sang."), "New")
    write_later(ESSAY)

    assert ([each["passage"] for each in undo()["kept"]], me.text("New")) == ([FOG], mine)


def test_and_if_the_file_could_be_taken_for_the_draft_renamed(me, agent, write_later, folder, undo):
    write_later(f"{ESSAY}\n{FOG}\n", "New")
    agent.edit(append=FOG)
    write_later(mine := f"{ESSAY}\n{FOG}\n\nEve sang.\n", "New")
    (folder / "Essay.md").unlink()

    assert ([each["passage"] for each in undo()["kept"]], me.text("New")) == ([FOG], mine)


def test_they_go_while_the_person_has_a_copy(me, agent, write_later, undo):
    agent.edit(append=FOG)
    write_later(mine := md(f"{FOG}¶Eve sang."), "Old")

    assert (undo()["kept"], me.text(), me.text("Old")) == ([], ESSAY, mine)
