"""A server reads what has changed anywhere in the folder before an agent writes."""

import time

from deskhand.writing.drafts import DRAFTS
from deskhand.writing.working_copy.disk.files import Disk
from tests.support.writers import md

PILOT = "The pilot came aboard at the outer buoy. He would take no coffee."
RED = PILOT.replace("outer", "red outer")


def test_a_paste_into_a_new_file_keeps_a_word_that_the_agent_then_gives_the_original(
    desk, me, agent, write, undo
):
    me.create(md(f"Anna left.¶{PILOT}"))
    write(md(RED), "Cuttings")
    desk.expect_many_calls()
    agent.replace("outer", "red outer")
    write(md("Anna left."))
    undo()

    assert me.text("Cuttings") == md(RED)


def test_an_agents_write_reads_a_changed_file_without_listing_the_folder(desk, me, agent, write, monkeypatch):
    def stored():
        with desk.session().read() as tx:
            return tx.find(DRAFTS, path="Old.md")[0].text

    desk.expect_many_calls()
    for title in ("Old", *"ABCDEFGH", "Essay"):
        me.create(md("Anna left."), title)
    agent.edit(append="Ben baked.")
    monkeypatch.delattr(Disk, "walk")
    write(mine := md(f"Anna left.¶{PILOT}"), "Old")
    deadline = time.monotonic() + 30
    while stored() != mine and time.monotonic() < deadline:  # The system tells of it in its own time.
        agent.edit(append="Ben baked.")

    assert stored() == mine
