"""A clock that goes back."""

import pytest

from tests.support.writers import Writer


@pytest.mark.parametrize(
    ("first", "second", "now", "since"),
    [
        ("2027-05-10T12:30+02:00", "2027-05-10T11:35+02:00", "2027-05-10T12:40+02:00", "12:20"),
        ("2027-05-10T12:30+02:00", "2027-05-10T11:35+02:00", "2027-05-10T11:40+02:00", "2027-05-10T12:20"),
        ("2027-10-31T02:30+02:00", "2027-10-31T02:05+01:00", "2027-10-31T02:10+01:00", "2:20"),
    ],
    ids=["set back", "and still behind", "summer time ends"],
)
def test_undo_since_a_time_takes_every_edit_made_after_it(desk, clock, first, second, now, since):
    me, agent = Writer(desk), Writer(desk, "claude")
    me.create("One cat. Two cats. Three cats.")
    agent.replace("One cat", "One dog")
    clock.set(first)
    agent.replace("Two cats", "Two dogs")
    clock.set(second)
    agent.replace("Three cats", "Three dogs")
    clock.set(now)

    assert me.call("read_draft", draft="Essay", at=since)["text"] == "One dog. Two cats. Three cats."
    assert me.call("list_changes", actor="claude", since=since)["total"] == 2
    me.call("undo_changes", actor="claude", since=since)
    assert me.text() == "One dog. Two cats. Three cats."


def test_a_clock_that_was_once_far_ahead_does_not_widen_an_undo(desk, clock):
    me, agent = Writer(desk), Writer(desk, "claude")
    clock.set("2031-01-01T00:00+00:00")
    me.create("One cat. Two cats.")
    clock.set("2027-05-10T09:00+02:00")
    agent.replace("One cat", "One dog")
    clock.set("2027-05-10T13:00+02:00")
    agent.replace("Two cats", "Two dogs")

    me.call("undo_changes", actor="claude", since="12:20")
    assert me.text() == "One dog. Two cats."
