"""The editor's autosave, with others writing at the same time and a server that comes and goes."""

import random

from playwright.sync_api import expect

from deskhand.web.server import serving
from tests.support import ok
from tests.support.editor import Editor, edit
from tests.support.ports import free_port


def test_a_stale_editor_merges_and_typing_during_a_save_is_kept(page, desk, claude):
    editor = Editor.on_new(page, desk, "A.\n\nB.\n")
    with editor.holding_a_save() as wait_for_save:
        editor.press("ArrowRight", text="2")
        wait_for_save()
        claude("edit_draft", edit(editor.id, "B.", "B2 😀."))
        editor.press("End", text=" More")
    editor.shows("A2. More\n\nB2 😀.\n")
    editor.press(text="!")
    assert editor.saved() == "A2. More!\n\nB2 😀.\n"


def test_a_conflict_keeps_both_wordings(page, desk, claude):
    editor = Editor.on_new(page, desk, "cold days\n")
    with editor.holding_a_save() as wait_for_save:
        editor.press("Control+Shift+ArrowRight")
        page.keyboard.insert_text("raw")  # At once, so that no save begins within the word.
        wait_for_save()
        claude("edit_draft", edit(editor.id, "cold", "icy"))
    expect(editor.text.locator("del")).to_have_text("raw")
    expect(editor.text.locator("ins")).to_have_text("icy")
    assert editor.saved() == "raw days\n"
    editor.press("Control+]")
    expect(page.get_by_role("region", name="Suggestion")).to_be_visible()
    editor.press("Control+Enter")
    editor.shows("icy days\n")


def test_outside_changes_appear_in_place_and_are_not_saved_back(page, desk, claude):
    editor = Editor.on_new(page, desk, "One.\n")
    saves = []
    page.on("request", lambda request: request.url.endswith("save_draft") and saves.append(request))
    editor.press("ArrowRight", "ArrowRight", "ArrowRight")
    with editor.file.open("r+b") as file:  # Never empty, which would move the caret if it were seen.
        file.write(b"One. Two.\n")
    editor.shows("One. Two.\n")
    claude("edit_draft", edit(editor.id, "One.", "😀 Zero. One."))
    editor.shows("😀 Zero. One. Two.\n")
    editor.press("Control+z", "Control+s")
    assert editor.saved() == "😀 Zero. One. Two.\n"
    assert saves == []
    editor.press(text="r")
    assert editor.saved() == "😀 Zero. Oner. Two.\n"
    editor.press("Control+z")
    assert editor.saved() == "😀 Zero. One. Two.\n"


def test_an_edit_changes_only_its_own_bytes_of_a_long_file(page, desk):
    filler = "".join(f"Line {number} of the 中文 text.\r\n" for number in range(4_000))
    editor = Editor.on_new(page, desk, f"\ufeffred 😀\r\ngreen\n{filler}blue")
    editor.press(text="a ")
    editor.press("End", "Enter", text="pink")
    editor.press("ArrowDown", "End", "Enter", text="teal")
    editor.press("Control+End", "Enter", text="end")
    assert editor.saved() == f"\ufeffa red 😀\r\npink\r\ngreen\nteal\n{filler}blue\r\nend"


def test_the_editor_and_the_file_agree_after_two_have_written_at_once(page, desk, claude):
    chance = random.Random(7)
    editor = Editor.on_new(
        page, desk, "".join(f"😀 Line{at} has a few more words than x{at}.\r\n" for at in range(8))
    )
    for at in chance.sample(range(8), 8):
        editor.press("Control+Home", *["ArrowDown"] * chance.randrange(8), "Home", text=f"W{at} ")
        if chance.random() < 0.5:
            editor.press("Control+s")
        claude("edit_draft", edit(editor.id, f"x{at}", f"中{at}"))
    text = editor.saved()
    editor.shows(text.replace("\r\n", "\n"))
    assert [(text.count(f"W{at} "), text.count(f"中{at}.\r\n")) for at in range(8)] == [(1, 1)] * 8


def test_an_input_method_is_not_interrupted_and_its_letters_are_not_saved(page, desk, claude):
    editor = Editor.on_new(page, desk, "我说\n\nB.\n")
    editor.press("End")
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    with page.expect_response("**/survey_draft"):
        claude("edit_draft", edit(editor.id, "B.", "B2 and more."))
    input_method.send("Input.imeSetComposition", {"text": "ni hao", "selectionStart": 6, "selectionEnd": 6})
    assert "ni" not in editor.file.read_text(encoding="utf-8")
    input_method.send("Input.insertText", {"text": "你好"})
    editor.shows("我说你好\n\nB2 and more.\n")
    assert editor.saved() == "我说你好\n\nB2 and more.\n"


def test_a_save_whose_answer_is_lost_does_not_conflict_with_itself(page, desk):
    editor = Editor.on_new(page, desk, "")
    page.route("**/save_draft", lambda route: (route.fetch(), route.abort()), times=1)
    with page.expect_event("requestfailed"):
        editor.press(text="Hel")
    editor.press(text="lo")
    assert editor.saved() == "Hello"
    assert desk.call("find_suggestions")["total"] == 0


def test_typing_outlasts_the_server_another_view_and_a_closed_tab(desk, claude, chromium):
    with chromium.new_context() as context:
        page = context.new_page()
        with serving(desk, port := free_port()) as server:
            page.goto(server.link(single_use=True))
            page.get_by_role("navigation", name="Views").wait_for()
            editor = Editor.on_new(page, desk, "One.\n\nTwo.\n")
        editor.press("End", text=" Mine.")
        expect(page.get_by_text("Not saved yet")).to_be_visible()
        page.get_by_role("link", name="All drafts").click()
        page.get_by_role("heading", name="Drafts").wait_for()
        page.go_back()
        editor.shows("One. Mine.\n\nTwo.\n")
        editor.press(text=" Too.")
        address = page.url
        page.goto("about:blank")
        claude("edit_draft", edit(editor.id, "Two", "Three"))
        with serving(desk, port):
            page.goto(address)
            editor.shows("One. Mine. Too.\n\nThree.\n")
            assert editor.saved() == "One. Mine. Too.\n\nThree.\n"
            assert page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('unsaved'))") == []


def test_an_open_editor_goes_on_after_the_drafts_past_is_erased(page, desk, claude):
    editor = Editor.on_new(page, desk, "One.\n\nTwo.\n")
    with editor.holding_a_save() as wait_for_save:
        editor.press("End", text=" Mine.")
        wait_for_save()
        claude("edit_draft", edit(editor.id, "Two", "Three"))
        ok(desk.call("erase_past", {"draft": editor.id}))
    editor.shows("One. Mine.\n\nThree.\n")
    assert editor.saved() == "One. Mine.\n\nThree.\n"


def test_typing_left_in_a_closed_tab_outlasts_the_erasing_of_its_version(page, desk):
    editor = Editor.on_new(page, desk, "One.")
    page.evaluate("() => { window.fetch = () => Promise.reject() }")
    editor.press("End", text=" Mine.")
    address = page.url
    page.goto("about:blank")
    ok(desk.call("erase_past", {"draft": editor.id}))
    page.goto(address)
    editor.shows("One.\n\n Mine.")


def test_a_draft_that_is_trashed_under_the_writer_keeps_their_typing(page, desk):
    editor = Editor.on_new(page, desk, "One.")
    with editor.holding_a_save() as wait_for_save:
        editor.press("End", text=" Two.")
        wait_for_save()
        desk.call("trash_drafts", {"drafts": [editor.id]})
    page.get_by_role("button", name="Restore").click()
    assert editor.saved() == "One. Two."
