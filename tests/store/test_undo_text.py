"""Undo in prose, passage by passage."""

import pytest

from deskhand.store.journal import CHECKPOINT_EVERY
from deskhand.store.versions import FieldVersions
from tests.support.cards import CARDS, Card


def test_another_sentence_of_the_same_paragraph_is_kept(app):
    app.person.set(text="The sea was calm. We rowed out at dawn.\n")
    app.a.set(text="The sea was glassy. We rowed out at dawn.\n")
    app.person.set(text="The sea was glassy. Nobody spoke until noon.\n")
    assert app.a.undo()["kept"] == []
    assert app.value("text") == "The sea was calm. Nobody spoke until noon.\n"
    app.a.redo()
    assert app.value("text") == "The sea was glassy. Nobody spoke until noon.\n"


def test_a_passage_that_was_changed_again_is_kept_and_names_who_changed_it(app):
    app.person.set(text="It costs 100. It is red. It is here.")
    edit = app.a.set(text="It costs 250. It is blue. It is here.")
    correction = app.person.set(text="It costs 275. It is blue. It is here.")
    app.b.set(text="It costs 275. It is blue. It is there.")
    (kept,) = app.a.undo()["kept"]
    assert app.value("text") == "It costs 275. It is red. It is there."
    assert (kept["passage"], kept["changed_by"]) == ("It costs 275.", "person")

    app.person.undo(correction)
    assert app.a.undo(edit)["kept"] == []
    assert app.value("text") == "It costs 100. It is red. It is there."
    app.a.redo(edit)
    assert app.value("text") == "It costs 250. It is blue. It is there."


def test_an_undone_edit_is_not_undone_again_when_the_person_types_the_same(app):
    app.person.set(text="A cold day.")
    edit = app.a.set(text="An icy day.")
    app.a.undo()
    app.person.set(text="An icy day.")
    assert app.a.undo(edit)["undone"] == []
    assert app.value("text") == "An icy day."


def test_an_edit_that_someone_took_back_by_hand_can_be_tried_again(app):
    app.person.set(text="The sea was calm.")
    edit = app.a.set(text="The sea was glassy.")
    app.b.set(text="The sea was calm.")
    app.person.set(text="That sea was calm.")
    assert [kept["changed_by"] for kept in app.a.undo()["kept"]] == ["B"]
    app.b.undo()
    app.a.undo(edit)
    assert app.value("text") == "That sea was calm."


def test_a_redo_does_not_claim_words_that_the_person_has_typed_again(app):
    app.person.set(text="A cold day.")
    app.a.set(text="An icy day.")
    app.a.undo()
    app.person.set(text="An icy day.")
    assert [kept["changed_by"] for kept in app.a.redo()["kept"]] == ["person"]
    app.person.undo(actor="A")
    assert app.value("text") == "An icy day."


def test_a_record_whose_later_text_edits_are_all_undone_can_go(app):
    made = app.a.set(text="One. Two.")
    first = app.b.set(text="Uno. Two.")
    second = app.person.set(text="Uno. Dos.")
    app.person.undo(first)
    assert app.a.undo(made)["kept"][0]["changed_by"] == "person"
    app.person.undo(second)
    app.a.undo(made)
    assert app.cards() == {}


@pytest.mark.slow
def test_every_version_can_be_read_and_undone_across_checkpoints(app):
    lines = [f"Line {number}." for number in range(2 * CHECKPOINT_EVERY + 5)]
    app.person.set(text="\n".join(lines))
    texts = {}
    for number in range(len(lines)):
        lines[number] = f"Row {number}."
        texts[app.a.set(text="\n".join(lines))] = "\n".join(lines)
    with app.executor.store.transaction("local", writable=False) as tx:
        versions = FieldVersions(tx.history, "cards", "k", "text")
        assert sum(bool(entry.after) for entry in versions.entries) == 3
        for change_id in sorted(texts):
            assert versions.at(int(change_id[1:])) == texts[change_id]
    app.a.undo(list(texts)[3])
    assert [line for line in app.value("text").split("\n") if "Line" in line] == ["Line 3."]
    app.person.undo(actor="A")
    assert "Row" not in app.value("text")
    app.person.redo()
    assert app.value("text").count("Row") == len(lines) - 1


def test_text_that_was_saved_elsewhere_before_an_agent_wrote_it_is_the_persons(app, clock):
    fog = "We lay off the bar until the fog had lifted."
    app.person.set(text="Anna left.")
    saved = clock()
    clock.advance(minutes=1)
    app.a.set(text=f"Anna left. {fog}")
    with app.executor.session("local", "take_in").write() as tx:
        tx.insert(CARDS, Card(id="late", title="Late", text=fog))
        tx.set_saved(CARDS, "late", "text", saved, seen=0)
    app.person.set(text="Anna left.")
    app.a.undo()

    assert app.value("text", "late") == fog
