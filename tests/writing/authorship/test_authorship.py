import random
import re

import pytest

from deskhand.writing.authorship import authorship_of
from deskhand.writing.lookup import draft_named
from tests.support import refused
from tests.support.writers import Writer


@pytest.fixture
def passages(me):
    def read():
        found, text = me.call("get_authorship", draft="Essay")["passages"], me.text()
        assert "".join(text[each["start"] : each["end"]] for each in found) == text
        return [(each["actor"], text[each["start"] : each["end"]].strip()) for each in found]

    return read


def test_each_passage_is_its_writers_and_the_file_holds_only_the_text(desk, me, agent, passages):
    agent.create("# Tides\n\nThe cold sea rose.\n")
    me.replace("cold", "grey")
    Writer(desk, "codex").edit(append="潮水退了。")

    assert passages() == [
        ("claude", "# Tides\n\nThe"),
        ("person", "grey"),
        ("claude", "sea rose."),
        ("codex", "潮水退了。"),
    ]
    assert me.call("get_authorship", draft="Essay")["authors"] == [
        {"actor": "codex", "words": 5, "share": 0.5},
        {"actor": "claude", "words": 4, "share": 0.4},
        {"actor": "person", "words": 1, "share": 0.1},
    ]
    assert me.text() == "# Tides\n\nThe grey sea rose.\n\n潮水退了。\n"


def test_a_file_taken_up_or_changed_on_disk_is_the_persons(agent, folder, passages):
    file = folder / "Essay.md"
    file.write_bytes(b"\xef\xbb\xbf---\r\ntags: [a]\r\n---\r\nI walked home.\r\n")
    agent.replace("walked", "ran")
    file.write_bytes(file.read_bytes().replace(b"home", b"away"))

    assert [actor for actor, _ in passages()] == ["person", "claude", "person"]
    assert passages()[1] == ("claude", "ran")


def test_undo_and_redo_give_words_back_to_their_first_author(desk, me, agent, passages):
    agent.create("The cold day ended and we walked.")
    change = Writer(desk, "codex").replace("cold", "icy")
    me.replace("walked", "ran")

    me.undo(change)
    assert passages() == [("claude", "The cold day ended and we"), ("person", "ran"), ("claude", ".")]

    me.replace("ended", "closed")
    me.call("redo_changes", change_ids=[change["change_id"]])
    assert passages()[:2] == [("claude", "The"), ("codex", "icy")]


def test_an_agent_that_takes_back_its_cut_does_not_own_the_words(me, agent, passages):
    me.create("Here is another, longer thing.")
    cut = agent.replace(", longer", "")
    me.replace("Here", "There")
    agent.undo(cut)

    assert passages() == [("person", "There is another, longer thing.")]


def test_a_draft_that_is_undone_and_redone_keeps_its_author(me, agent, passages):
    made = agent.create("Words of mine.")
    me.undo(made)
    me.call("redo_changes", change_ids=[made["change_id"]])

    assert passages() == [("claude", "Words of mine.")]


@pytest.mark.parametrize("section", [None, "Two"])
def test_a_restored_version_has_its_old_authors(desk, me, agent, passages, section):
    agent.create("# One\n\nStays.\n\n# Two\n\nThe cold day ended. We went in.\n")
    then = me.replace("cold", "long")
    was = passages()
    me.save("# One\n\nStays.\n\n# Two\n\nThe night was something else.\n")

    Writer(desk, "codex").edit(restore_from=then["change_id"], section=section)

    assert passages() == was


@pytest.mark.parametrize("cut_first", [False, True])
def test_a_moved_paragraph_keeps_its_author(me, agent, passages, cut_first):
    agent.create("First came the rain. It was heavy.\n")
    me.edit(append="Then my own part.\n\nAnd more of it.")
    if cut_first:
        me.save("Then my own part.\n\nAnd more of it.\n")
    me.save("Then my own part.\n\nAnd more of it.\n\nFirst came the rain. It was heavy.\n")

    assert passages() == [
        ("person", "Then my own part.\n\nAnd more of it."),
        ("claude", "First came the rain. It was heavy."),
    ]


def test_a_paragraph_that_is_moved_and_touched_up_in_one_save_keeps_the_rest(me, agent, passages):
    agent.create("First came the heavy rain from the west.\n")
    me.edit(append="Then my own part.\n\nAnd more of it.")
    me.save("Then my own part.\n\nAnd more of it.\n\nLast came the heavy rain from the west.\n")

    assert passages() == [
        ("person", "Then my own part.\n\nAnd more of it.\n\nLast"),
        ("claude", "came the heavy rain from the west."),
    ]


def test_suggestions_are_their_agents_and_an_amendment_the_persons(desk, me, agent, passages):
    me.create("The cold day ended. We walked. All slept.")
    me.call("set_edit_mode", mode="suggest", draft="Essay")
    (icy,) = agent.replace("cold", "icy")["suggestions"]
    (ran,) = Writer(desk, "codex").replace("walked", "ran far away")["suggestions"]
    (dozed,) = agent.replace("slept", "dozed")["suggestions"]
    (refusal,) = agent.replace("day", "week")["suggestions"]

    me.call("resolve_suggestions", suggestions=[{"id": icy, "action": "accept"}])
    decisions = [
        {"id": ran, "action": "amend", "text": "ran far off"},
        {"id": refusal, "action": "reject"},
        {"id": dozed, "action": "accept"},
    ]
    me.call("resolve_suggestions", suggestions=decisions)

    assert [each for each in passages() if each[0] != "person"] == [
        ("claude", "icy"),
        ("codex", "ran far"),
        ("claude", "dozed"),
    ]


def test_the_short_form_quotes_only_the_first_passages(desk, me, agent):
    agent.create("".join(f"Line {number} is cold.\n" for number in range(30)))
    me.save(me.text().replace("cold", "warm"))

    with desk.executor.store.transaction("local", writable=False) as tx:
        short, _ = authorship_of(tx, draft_named(tx, "Essay"))

    assert (len(short.passages), short.more_passages) == (20, 41)
    assert short.passages[3].model_dump() == {"actor": "person", "line": 2, "text": "warm"}


def test_an_empty_draft_has_no_authors_and_agents_lack_the_tool(me, claude):
    me.create("")

    assert me.call("get_authorship", draft="Essay")["authors"] == []
    refused(claude("get_authorship", {"draft": "Essay"}), "unknown_tool")


@pytest.mark.parametrize("seed", range(4))
def test_in_any_history_a_line_stays_with_whoever_first_wrote_it(desk, me, seed):
    chance = random.Random(seed)
    writers = {"person": me, "claude": Writer(desk, "claude"), "codex": Writer(desk, "codex")}
    changes = [me.create("person0.\n\n")]
    for number in range(1, 25):
        name, text = chance.choice(list(writers)), me.text()
        lines, move = text.split(), chance.choice(["add", "add", "cut", "move", "undo", "restore"])
        if move == "undo" and changes[1:]:
            me.undo(chance.choice(changes[1:]))
            continue
        if move == "restore":
            result = writers[name].edit(restore_from=chance.choice(changes)["change_id"])
        elif lines:
            line = f"{name}{number}." if move == "add" else lines.pop(chance.randrange(len(lines)))
            if move != "cut" or not lines:
                lines.insert(chance.randint(0, len(lines)), line)
            result = writers[name].replace(text, "".join(f"{each}\n\n" for each in lines))
        changes += [result] if "change_id" in result else []

    text = me.text()
    for passage in me.call("get_authorship", draft="Essay")["passages"]:
        assert set(re.findall("[a-z]+", text[passage["start"] : passage["end"]])) <= {passage["actor"]}


ESSAY = """The ferry was late again that morning. We waited by the old crane.

At noon a boy brought word of it.
"""


@pytest.mark.parametrize("first", ["person", "claude"])
def test_a_copy_in_another_draft_keeps_its_author(me, agent, first):
    writer, copier = (me, agent) if first == "person" else (agent, me)
    writer.create(ESSAY + "\nThe rest of it stays behind.\n")
    copier.create(ESSAY.replace("old crane", "rusty crane").replace("late again", "late\nagain"), "Copy")

    found = me.call("get_authorship", draft="Copy")
    assert [(each["actor"] == first, each["words"]) for each in found["authors"]] == [(True, 20), (False, 1)]
    assert found["edit_share"]["own_words"] == (20 if first == "person" else 1)


@pytest.mark.parametrize("opening", ["", "- ", "> "])
def test_a_copied_sentence_is_its_writers_though_another_source_has_one_much_like_it(
    desk, me, agent, opening
):
    agents, mine = "The ferry left the quay at dawn.", "The crane stood in the cold bay."
    agent.create(f"{agents}\n\n{mine.replace('cold', 'grey')}\n")
    me.create(f"A start.\n\n{mine}\n", "Mine")
    Writer(desk, "codex").create(f"{opening}{agents}\n\n{mine}\n", "Both")

    found = me.call("get_authorship", draft="Both")["authors"]
    assert {each["actor"]: each["words"] for each in found} == {"claude": 7, "person": 7}


def test_a_file_that_is_duplicated_on_disk_keeps_its_authors(me, agent, folder):
    agent.create(ESSAY)
    (folder / "Twin.md").write_text(ESSAY, encoding="utf-8")

    assert [each["actor"] for each in me.call("get_authorship", draft="Twin")["authors"]] == ["claude"]


def test_copies_keep_their_authors_in_a_large_folder(me, agent, folder):
    agent.create(ESSAY)
    mine = (
        "My own note {0} is about the tides. Dr. Ash read it in week {0}.\n\n- A point worth keeping, {0}\n"
    )
    for number in range(80):
        (folder / f"Note {number}.md").write_text(mine.format(number), encoding="utf-8")
    (folder / "Twin.md").write_text(ESSAY, encoding="utf-8")
    me.call("find_drafts")
    agent.create(mine.format(7), "Copy")

    found = (me.call("get_authorship", draft=draft)["authors"] for draft in ("Twin", "Copy"))
    assert [[each["actor"] for each in authors] for authors in found] == [["claude"], ["person"]]


def test_a_copy_keeps_its_author_when_the_original_is_erased(me, agent):
    agent.create(ESSAY)
    me.create(ESSAY, "Copy")
    me.call("trash_drafts", drafts=["Essay"])
    me.call("empty_trash", kind="drafts")

    assert [each["actor"] for each in me.call("get_authorship", draft="Copy")["authors"]] == ["claude"]


def test_what_another_process_rebuilds_shows_at_once(desk, me, agent, monkeypatch):
    def authors():
        return [each["actor"] for each in me.call("get_authorship", draft="Copy")["authors"]]

    monkeypatch.setattr("deskhand.store.store.forget_texts", lambda: None)  # It reaches only its own caches.
    agent.create(ESSAY)
    me.create(ESSAY, "Copy")
    me.call("trash_drafts", drafts=["Essay"])
    me.call("empty_trash", kind="drafts")
    assert authors() == ["claude"]
    desk.executor.store.rebuild_lineage()
    assert authors() == ["person"]


def test_an_accepted_suggestion_keeps_its_author_when_it_is_moved_to_another_draft(me, agent):
    me.create("Mine.\n")
    me.call("set_edit_mode", mode="suggest", draft="Essay")
    (suggestion,) = agent.edit(append=ESSAY)["suggestions"]
    me.call("resolve_suggestions", suggestions=[{"id": suggestion, "action": "accept"}])
    me.save("Mine.\n")
    me.create(ESSAY, "Other")

    assert [each["actor"] for each in me.call("get_authorship", draft="Other")["authors"]] == ["claude"]


def test_wrapping_and_curling_change_no_author(me, agent, passages):
    agent.create('"It\'s late," she said, and we\nwent in.')
    me.save("“It’s late,”\nshe said, and we went in.")

    assert [actor for actor, _ in passages()] == ["claude"]
