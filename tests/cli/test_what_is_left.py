"""What `undo` and `suggestions accept` leave as it is."""

import shlex

import pytest

from tests.publishing.support import Author
from tests.support import ok
from tests.support.mowen import quick_mowen
from tests.support.writers import Writer

TEXT = "The cold day ended.\n\nWe walked home.\n"


def offered(output, words):
    """The arguments of the command that a line of the output offers."""
    [line] = [each for each in output.splitlines() if each.startswith(words)]
    return shlex.split(line.partition(": deskhand ")[2])


@pytest.mark.parametrize("selection", [(), ("--actor", "person", "--since", "10 minutes ago")])
def test_a_kept_passage_is_named_and_taken_back_anyway_and_redone_anyway(cli, desk, selection):
    person, agent = Writer(desk), Writer(desk, "claude")
    agent.create(TEXT)
    person.edit(find="cold day ended.\n\nWe walked", replace="icy day ended.\n\nWe strolled")
    agent.replace("strolled", "limped")

    out = cli("undo", *selection).ok().out
    again = offered(out, "To undo a kept passage anyway")
    assert f"at “We limped home.” (passage {again[-1]}). claude changed this passage" in out
    assert cli(*again[:-1], "0123456789").status == 1
    undone = cli(*again).ok().out
    assert person.text() == TEXT

    agent.replace("walked", "drove")
    again = offered(cli(*offered(undone, "To bring it back")).ok().out, "To redo a kept passage anyway")
    cli(*again).ok()
    assert "drove" not in person.text()


def test_an_undo_says_that_a_post_is_still_public(cli, desk, monkeypatch):
    author = Author(desk, monkeypatch)
    Writer(desk, "claude").create(TEXT)
    with quick_mowen() as mowen:
        ok(author.connect("mowen", mowen.url, mowen.key))
        Writer(desk).replace("cold", "icy")
        ok(author.publish(draft="Essay", visibility="public"))

        out = cli("undo", "--actor", "person").ok().out

        assert "Partly undone: " in out
        assert "The post “Essay” on blog is still public." in out
        assert "“blog” is still connected." in out
        assert "private" in cli(*offered(out, "To make the post private"), "--dry-run").ok().out


def test_a_post_can_be_made_private_after_its_draft_was_undone(cli, desk, monkeypatch):
    author = Author(desk, monkeypatch)
    with quick_mowen() as mowen:
        ok(author.connect("mowen", mowen.url, mowen.key))
        created = Writer(desk).create(TEXT)
        published = ok(author.publish(draft="Essay", visibility="public"))
        cli("undo", created["change_id"], published["change_id"]).ok()

        ok(author.unpublish(draft=created["id"]))

        assert [note.privacy for note in mowen.notes.values()] == ["private"]


def test_accepting_all_applies_the_others_and_shows_the_one_left(cli, desk):
    person, agent = Writer(desk), Writer(desk, "claude")
    person.create(TEXT)
    cli("suggestions", "on", "--agent", "claude").ok()
    for old, new in (("cold day", "icy day"), ("day ended", "night fell"), ("walked", "ran")):
        agent.replace(old, new)
    assert cli("suggestions", "accept").status == 1
    person.create("Other.\n", "Other")
    assert "No suggestion" in cli("suggestions", "--draft", "Other", "accept", "--all").ok().out

    ran = cli("suggestions", "accept", "--all").ok()

    assert person.text() == "The icy day ended.\n\nWe ran home.\n"
    assert "“night fell” by claude" in ran.err
    assert "+ night fell" in ran.out.partition("Left waiting:")[2]


def test_suggestions_are_listed_chapter_by_chapter(cli, desk):
    person, agent = Writer(desk), Writer(desk, "claude")
    for title in ("Part 10", "Part 2"):
        person.create(TEXT, title)
    edits = [{"find": "cold", "replace": "icy"}, {"find": "walked", "replace": "ran"}]
    for edit in edits:
        for title in ("Part 10", "Part 2"):
            agent.call("edit_draft", draft=title, edits=[edit], suggest=True)
    places = [line.split("  ")[-1] for line in cli("suggestions").ok().out.splitlines() if "claude" in line]
    assert places == ["Part 2, line 1", "Part 2, line 3", "Part 10, line 1", "Part 10, line 3"]
