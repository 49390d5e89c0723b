"""Typing while an agent edits: nothing is torn, and the caret stays with its words."""

import random

import pytest
from playwright.sync_api import expect

from tests.support import ok
from tests.support.browser import take_time
from tests.support.editor import Editor, edit

ANNA, BEN, CARA = "Anna left at dawn 😀.", "Ben baked bread all day long.", "Cara wrote to her sister."
PLAIN_AND_WINDOWS = pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])


def append(editor, text):
    return {"draft": editor.id, "edits": [{"append": text}]}


def move_to_the_end(editor, paragraph, ending="\n"):
    edits = [{"find": paragraph + 2 * ending, "replace": ""}, {"append": paragraph}]
    return {"draft": editor.id, "edits": edits}


@PLAIN_AND_WINDOWS
@pytest.mark.parametrize("first", [" I sat by the harbo", " I sat by the "])
def test_a_sentence_goes_on_before_the_paragraph_that_an_agent_appends(
    page, desk, claude, mark, ending, first
):
    whole = " I sat by the harbour and watched the boats"
    editor = Editor.on_new(page, desk, f"{mark}😀{ending}{ending}My last line.")
    with editor.holding_a_save() as wait_for_save:
        editor.press("Control+End")
        page.keyboard.insert_text(first)
        wait_for_save()
        ok(claude("edit_draft", append(editor, "Added by the agent.")))
        editor.press(text=whole[len(first) : -6])
    editor.press(text=whole[-6:])
    editor.shows(f"😀\n\nMy last line.{whole}\n\nAdded by the agent.")
    editor.press(text=".")
    assert editor.saved() == f"{mark}😀\n\nMy last line.{whole}.\n\nAdded by the agent.".replace("\n", ending)
    assert desk.call("find_suggestions")["total"] == 0


@pytest.mark.parametrize("meanwhile", ["", "ld and "])
def test_in_a_clash_the_typed_sentence_stays_and_the_agents_waits(page, desk, claude, meanwhile):
    editor = Editor.on_new(page, desk, f"The sea was calm.\n\n{BEN}\n")
    take_time(page)
    with editor.holding_a_save() as wait_for_save:
        editor.press(*["ArrowRight"] * len("The sea was "))
        page.keyboard.insert_text("co" if meanwhile else "cold and ")
        wait_for_save()
        ok(claude("edit_draft", edit(editor.id, "The sea was calm.", "Waves broke over the wall.")))
        ok(claude("edit_draft", edit(editor.id, "bread", "buns")))
        editor.press(text=meanwhile)
    expect(page.get_by_text("Your words stay, and theirs wait as a suggestion")).to_be_visible()
    expect(editor.text).to_contain_text("buns")
    editor.press(text="dead ")
    assert editor.saved() == "The sea was cold and dead calm.\n\nBen baked buns all day long.\n"
    [waiting] = desk.call("find_suggestions")["suggestions"]
    assert (waiting["author"], waiting["state"]) == ("claude", "pending")
    ok(desk.call("resolve_suggestions", {"suggestions": [{"id": waiting["id"], "action": "accept"}]}))
    editor.shows("Waves broke over the wall.\n\nBen baked buns all day long.\n")


@PLAIN_AND_WINDOWS
def test_typing_goes_along_with_a_paragraph_that_an_agent_moves(page, desk, claude, mark, ending):
    editor = Editor.on_new(page, desk, f"{mark}{ANNA}\n\n{BEN}\n\n{CARA}\n".replace("\n", ending))
    with editor.holding_a_save() as wait_for_save:
        editor.press("End")
        page.keyboard.insert_text(" She to")
        wait_for_save()
        ok(claude("edit_draft", move_to_the_end(editor, ANNA, ending)))
        editor.press(text="ok the ")
    editor.shows(f"{BEN}\n\n{CARA}\n\n{ANNA} She took the \n")
    editor.press(text="dog.")
    assert editor.saved() == f"{mark}{BEN}\n\n{CARA}\n\n{ANNA} She took the dog.\n".replace("\n", ending)


@PLAIN_AND_WINDOWS
def test_a_resting_caret_keeps_to_its_words_when_they_are_moved_and_wrapped(page, desk, claude, mark, ending):
    editor = Editor.on_new(page, desk, f"{mark}{ANNA}\n\n{BEN}\n\n{CARA}\n".replace("\n", ending))
    editor.press(*["ArrowRight"] * len("Anna left at "))
    ok(claude("edit_draft", move_to_the_end(editor, ANNA, ending)))
    editor.shows(f"{BEN}\n\n{CARA}\n\n{ANNA}\n")
    ok(claude("edit_draft", edit(editor.id, "left at dawn", f"left at{ending}dawn")))
    editor.shows(f"{BEN}\n\n{CARA}\n\nAnna left at\ndawn 😀.\n")
    editor.press(text="first ")
    assert editor.saved() == f"{mark}{BEN}\n\n{CARA}\n\nAnna left at\nfirst dawn 😀.\n".replace("\n", ending)


def test_a_lost_answer_puts_nothing_in_twice(page, desk, claude):
    editor = Editor.on_new(page, desk, "One.")
    with page.expect_event("requestfailed"), editor.holding_a_save() as wait_for_save:
        editor.press("End")
        page.keyboard.insert_text(" Hel")
        wait_for_save()
        ok(claude("edit_draft", append(editor, "Theirs.")))
        editor.press(text="lo th")
        page.route("**/save_draft", lambda route: (route.fetch(), route.abort()), times=1)
    editor.press(text="ere.")
    editor.shows("One. Hello there.\n\nTheirs.")
    assert editor.saved() == "One. Hello there.\n\nTheirs."
    assert desk.call("find_suggestions")["total"] == 0


def test_a_pasted_byte_order_mark_shifts_no_later_keystroke(page, desk):
    editor = Editor.on_new(page, desk, "b")
    page.keyboard.insert_text("\ufeffa")
    assert editor.saved() == "ab"
    editor.press("End", text="c")
    assert editor.saved() == "abc"


def test_a_paragraph_is_typed_unbroken_through_many_edits_around_it(page, desk, claude):
    chance = random.Random(3)
    others = [f"Paragraph {number} is about {name}." for number, name in enumerate("ABCD")]
    editor = Editor.on_new(page, desk, "\n\n".join([*others, "Mine:"]))
    typed = " the tide came in 😀 over the flats. Nobody saw it, and the boats lifted one by one."
    editor.press("Control+End")
    for at in range(0, len(typed), 7):
        editor.press(*["Control+s"] * chance.randrange(2), text=typed[at : at + 7])
        others.append(f"The agent adds note {at}.")
        moving = chance.choice(others[:4])
        edits = [{"append": others[-1]}]
        if not editor.file.read_text(encoding="utf-8").rstrip().endswith(moving):
            edits += move_to_the_end(editor, moving)["edits"]
        ok(claude("edit_draft", {"draft": editor.id, "edits": edits}))
    text = editor.saved()
    editor.shows(text)
    assert sorted(text.split("\n\n")) == sorted([*others, f"Mine:{typed}"])
