"""What an agent writes is no copy of what it could not see."""

import pytest

from tests.support import ok
from tests.support.agent_folders import authors_of_words

SECRET = "The pilot came aboard at the outer buoy."
DIARY = f"Monday was wet and long.\n\n{SECRET}"


@pytest.fixture(autouse=True)
def drafts(desk, folder, me):
    me.call("create_draft", title="Diary", folder="Journal", text=DIARY)
    me.create("Dan slept.")
    ok(desk.call("update_settings", {"private_folders": ["Journal"]}))
    yield
    assert desk.executor.store.check() == []


def authors_of_pilot(desk):
    return sorted(actor for word, actor in authors_of_words(desk) if word == "pilot")


@pytest.mark.parametrize("is_rebuilt", [False, True])
@pytest.mark.parametrize("cut", ["never", "before", "after"])
def test_a_guess_is_the_agents_own(desk, me, agent, cut, is_rebuilt):
    def cut_if(when):
        if cut == when:
            me.edit("Diary", find=f"\n\n{SECRET}", replace="")

    cut_if("before")
    agent.edit("Essay", append=SECRET)
    cut_if("after")
    if is_rebuilt:
        desk.executor.store.rebuild_lineage()
    diary = me.text("Diary")

    assert authors_of_pilot(desk) == ["claude", "person"][: 1 + (cut == "never")]
    assert agent.call("undo_changes")["kept"] == []
    assert (me.text(), me.text("Diary")) == ("Dan slept.", diary)


@pytest.mark.parametrize("is_rebuilt", [False, True])
@pytest.mark.parametrize("cut", ["never", "before", "after"])
def test_so_is_a_guess_that_it_suggests(desk, me, agent, cut, is_rebuilt):
    def cut_if(when):
        if cut == when:
            me.edit("Diary", find=f"\n\n{SECRET}", replace="")

    cut_if("before")
    made = agent.call("edit_draft", draft="Essay", edits=[{"append": SECRET}], suggest=True)
    me.call("resolve_suggestions", suggestions=[{"id": made["suggestions"][0], "action": "accept"}])
    cut_if("after")
    if is_rebuilt:
        desk.executor.store.rebuild_lineage()

    assert authors_of_pilot(desk) == ["claude", "person"][: 1 + (cut == "never")]


def test_a_guess_in_a_new_draft_is_the_agents_own(desk, agent):
    agent.create(SECRET, "Guess")
    desk.executor.store.rebuild_lineage()
    assert authors_of_pilot(desk) == ["claude", "person"]
    assert agent.call("undo_changes")["kept"] == []


def test_a_copy_of_what_it_does_see_is_still_the_persons(desk, me, agent):
    me.create(SECRET, "Open")
    agent.edit("Essay", append=SECRET)
    assert authors_of_pilot(desk) == ["person"] * 3
