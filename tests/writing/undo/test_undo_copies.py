"""Undo where text was copied first, and its original edited or deleted later."""

import pytest

from tests.support.writers import md

PILOT, COFFEE, MATE = (
    "The pilot came aboard at the outer buoy.",
    "He would take no coffee until we had berthed.",
    "The mate thought the worse of him for it.",
)
BOTH = f"{PILOT} {COFFEE}"


@pytest.fixture(autouse=True)
def drafts(desk, folder, me):
    me.create(md(f"Anna left.¶{BOTH}¶{MATE}¶Cara wrote."))
    me.create(md("Dan slept."), "Other")
    yield
    assert desk.executor.store.check() == []


def test_a_copy_that_the_agent_touched_up_goes_home_once_its_original_is_deleted(me, agent, undo):
    first = me.text()
    agent.edit("Other", append=BOTH.replace("outer", "red"))
    me.replace(f"{BOTH}\n\n", "")

    assert (undo()["kept"], me.text(), me.text("Other")) == ([], first, md("Dan slept."))


def test_a_copy_goes_home_though_its_original_was_edited_before_it_was_deleted(me, agent, undo):
    agent.edit("Other", append=BOTH)
    me.replace("outer", "red")
    me.replace(f"{BOTH.replace('outer', 'red')}\n\n", "")
    undo()

    assert (COFFEE in me.text(), me.text("Other")) == (True, md("Dan slept."))


def test_a_copy_stays_if_its_original_was_deleted_along_with_more(me, agent, undo):
    agent.edit("Other", append=f"{BOTH}\n\nEve sang.")
    me.replace(f"{BOTH}\n\n{MATE}\n\n", "")

    kept = undo()["kept"]
    assert [each["passage"] for each in kept] == [PILOT, COFFEE]
    assert "original has since been discarded" in kept[0]["reason"]
    assert me.text("Other") == md(f"Dan slept.¶{BOTH}")
    undo(anyway=[each["passage_id"] for each in kept])
    assert me.text("Other") == md("Dan slept.")


def test_a_new_draft_stays_if_its_original_was_deleted_bit_by_bit(me, agent, undo):
    agent.create(md(f"{BOTH}¶{MATE}"), "Cuttings")
    for each in (f"{PILOT} ", f"{COFFEE}\n\n", f"{MATE}\n\n"):
        me.replace(each, "")
    undo()

    assert me.text("Cuttings") == md(f"{BOTH}¶{MATE}")


def test_a_new_draft_goes_though_its_original_has_lost_a_sentence(me, agent, undo):
    agent.create(me.text(), "Cuttings")
    me.replace(f"{PILOT} ", "")

    assert undo()["kept"] == []


def test_a_copy_goes_if_its_original_was_only_moved(me, agent, undo):
    agent.edit("Other", append=BOTH)
    me.replace(f"{BOTH}\n\n{MATE}\n\n", "")
    me.create(md(f"{BOTH}¶{MATE}"), "Cuttings")

    assert (undo()["kept"], me.text("Other")) == ([], md("Dan slept."))


def test_a_copy_stays_though_other_text_was_moved_before_its_original_was_deleted(me, agent, undo):
    agent.edit("Other", append=BOTH)
    me.replace(f"{MATE}\n\n", "")
    me.replace("left.", f"left. {MATE}")
    me.replace(f"{PILOT} ", "")
    undo()

    assert me.text("Other") == md(f"Dan slept.¶{PILOT}")


def test_a_sentence_that_was_cut_and_put_back_outlives_its_neighbour(me, agent, undo):
    agent.replace(f" {COFFEE}", "")
    agent.replace(PILOT, BOTH)
    me.replace(f"{PILOT} ", "")
    mine = me.text()

    assert (undo()["kept"], me.text()) == ([], mine)


CODE = "Gate code 4471."


@pytest.mark.parametrize("way", ["cut", "trashed", "file deleted"])
@pytest.mark.parametrize("into", ["Other", "Codes"])
def test_a_short_copy_stays_once_its_original_is_gone(me, agent, folder, undo, way, into):
    me.replace("left.", f"left. {CODE}")
    if into == "Other":
        agent.edit("Other", append=f"Here is what I found. {CODE}")
    else:
        agent.create(md(CODE), "Codes")
    if way == "cut":
        me.replace(f" {CODE}", "")
    elif way == "trashed":
        me.call("trash_drafts", drafts=["Essay"])
    else:
        (folder / "Essay.md").unlink()

    [kept] = undo()["kept"]
    assert "original has since been discarded" in kept["reason"]
    assert me.text(into) == md(f"Dan slept.¶{CODE}" if into == "Other" else CODE)


def test_a_short_copy_stays_in_its_own_draft_and_in_place_of_another_sentence(me, agent, undo):
    agent.replace("Cara wrote.", "Anna left.")
    me.replace(f"Anna left.\n\n{PILOT}", PILOT)

    assert [each["passage"] for each in undo()["kept"]] == ["Anna left."]
    assert me.text() == md(f"{BOTH}¶{MATE}¶Anna left.")


@pytest.mark.parametrize("case", ["another stands", "cut before", "trashed before", "cut by the agent"])
def test_a_short_sentence_goes_unless_it_is_the_last_of_the_persons(me, agent, undo, case):
    me.create(md("Eve asked. Yes."), "Talk")
    if case == "cut before":
        me.replace(" Yes.", "", "Talk")
    elif case == "trashed before":
        me.call("trash_drafts", drafts=["Talk"])
    agent.edit("Other", append="Yes.")
    if case == "another stands":
        me.replace("left.", "left. Yes.")
        me.replace(" Yes.", "", "Talk")
    elif case == "cut by the agent":
        agent.replace(" Yes.", "", "Talk")

    assert (undo()["kept"], me.text("Other")) == ([], md("Dan slept."))


def test_a_retelling_is_the_agents_own_writing(me, agent, undo):
    agent.edit("Other", append="Our guide boarded far out, and refused every drink.")
    cut = me.replace(f"{BOTH}\n\n", "")

    assert (undo()["kept"], me.text("Other")) == ([], md("Dan slept."))
    me.undo(cut)
    assert BOTH in me.text()


def test_a_paste_on_disk_keeps_a_word_that_the_agent_then_gives_the_original(me, agent, write, undo):
    red = BOTH.replace("outer", "red outer")
    write(mine := md(f"Dan slept.¶{red}"), "Other")
    agent.replace("outer", "red outer")
    me.replace(f"{red}\n\n", "")
    undo()

    assert me.text("Other") == mine


@pytest.mark.parametrize("into", ["Other", "Cuttings"])
def test_what_an_agent_pastes_from_an_unread_file_is_the_persons(me, agent, write, undo, into):
    first, new = me.text(), "We lay off the bar until the fog had lifted."
    write(f"{first}\n{new}\n")
    agent.edit(into, append=new) if into == "Other" else agent.create(md(new), into)
    write(first)
    undo()

    assert me.text() == f"{first}\n{new}\n"
