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
def drafts(desk, me):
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
