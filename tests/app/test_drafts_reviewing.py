"""Suggestions, findings and authorship in the editor."""

import json

from playwright.sync_api import expect

from deskhand.toolkit import Caller
from tests.support import ok
from tests.support.browser import assert_accessible, press_enter
from tests.support.editor import Editor, edit


def suggesting(page, desk, text):
    editor = Editor.on_new(page, desk, text)
    ok(desk.call("set_edit_mode", {"draft": editor.id, "mode": "suggest"}))
    return editor


def test_suggestions_are_shown_by_the_word_and_settled_by_key(page, desk, claude):
    editor = suggesting(
        page, desk, "😀 The cold day ended.\r\n\r\nA big dog barked.\r\n\r\n我们慢慢回家。\r\n"
    )
    claude("edit_draft", edit(editor.id, "The cold day", "The icy day", reason="<b>Sharper</b>"))
    claude("edit_draft", edit(editor.id, "A big dog", "A huge dog"))
    claude("edit_draft", edit(editor.id, "慢慢回家", "匆匆回家"))
    expect(editor.text.locator("del")).to_have_text(["cold", "big", "慢慢"])
    expect(editor.text.locator("ins")).to_have_text(["icy", "huge", "匆匆"])
    bar = page.get_by_role("region", name="Suggestion")

    editor.press("Control+]")
    expect(bar).to_contain_text("claude <b>Sharper</b>")
    assert_accessible(page)
    editor.press("Control+Enter")
    expect(editor.text.locator("ins")).to_have_text(["huge", "匆匆"])

    editor.press("Control+]")
    expect(bar).to_be_visible()
    editor.press("Control+e")
    wording = page.get_by_role("textbox", name="Your wording")
    wording.fill(wording.input_value().replace("huge", "vast"))
    editor.press("Enter")
    expect(editor.text.locator("ins")).to_have_text(["匆匆"])
    expect(editor.text).to_be_focused()

    editor.press("Control+]")
    expect(bar).to_be_visible()
    editor.press("Control+d")
    editor.shows("😀 The icy day ended.\n\nA vast dog barked.\n\n我们慢慢回家。\n")
    assert editor.saved() == "😀 The icy day ended.\r\n\r\nA vast dog barked.\r\n\r\n我们慢慢回家。\r\n"


def test_accepting_keeps_what_was_typed_meanwhile_and_a_changed_passage_is_stale(page, desk, claude):
    editor = suggesting(page, desk, "The cold day ended. We walked.")
    claude("edit_draft", edit(editor.id, "cold", "icy"))
    expect(editor.text.locator("ins")).to_have_text("icy")
    editor.press("End", *["Backspace"] * len("walked."), text="ran.")
    editor.press("Control+]")
    page.get_by_role("button", name="Accept").click()
    editor.shows("The icy day ended. We ran.")

    claude("edit_draft", edit(editor.id, "ran", "fled"))
    expect(editor.text.locator("ins")).to_have_text("fled")
    editor.press("Control+a")
    page.keyboard.insert_text("The icy day ended. We swam.")
    page.get_by_role("button", name="1 suggestion").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("Its passage has changed since")
    page.get_by_role("tabpanel").get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("button", name="1 suggestion")).to_be_hidden()
    assert editor.saved() == "The icy day ended. We swam."


def test_findings_sit_at_their_passages_and_go_when_mended(page, desk, model_server):
    rules = [{"key": "spellings", "value": {"color": "colour"}}, {"key": "banned_phrases", "value": ["very"]}]
    ok(desk.call("update_profile", {"rules": [{**rule, "layer": "limit"} for rule in rules]}))
    editor = Editor.on_new(page, desk, "😀 Every color fades.\r\n\r\nEvery tide is very\r\nlow today.\r\n")
    marks, bar = editor.text.locator(".finding"), page.get_by_role("region", name="Finding")
    expect(marks).to_have_text(["color", "very"])
    assert marks.last.evaluate("mark => mark.previousSibling.textContent") == "Every tide is "
    editor.press("Control+]")
    expect(bar).to_contain_text("Write “colour”")
    editor.press("Control+Enter")
    expect(marks).to_have_text(["very"])
    assert editor.saved().startswith("😀 Every colour fades.\r\n")

    remark = {"severity": "high", "quote": "low today", "rule": "tone", "proposal": "<i>Cut</i> it."}
    model_server.will(json.dumps({"verdict": "revise", "findings": [remark]}))
    editor.run("Review with the model")
    review = page.get_by_role("region", name="Last review")
    expect(review).to_contain_text("Verdict: revise")
    expect(marks).to_have_text(["very", "low today"])
    assert_accessible(page)
    page.get_by_label("Underline findings").uncheck()
    expect(marks).to_have_count(0)
    review.get_by_role("button", name="low today").click()
    expect(bar).to_contain_text("tone: <i>Cut</i> it.")
    editor.press("Delete", "Delete", "Delete", text="high")
    expect(review).to_contain_text("Its passage has changed since")
    expect(marks).to_have_text(["very"])


def test_an_agent_has_its_colour_whichever_the_browser_met_first(page, desk, claude):
    claude("add_tasks", {"tasks": [{"title": "Proofs"}]})
    editor = Editor.on_new(page, desk, "My words.\n")
    edit = {"draft": editor.id, "edits": [{"append": "Borrowed phrases"}]}
    ok(desk.executor.call(Caller.agent("codex"), "edit_draft", edit))
    page.get_by_role("button", name="Who wrote what").click()
    expect(editor.text.locator(".written.by-agent-1")).to_have_text(["Borrowed phrases"])


def test_what_an_agent_wrote_is_coloured_and_what_the_writer_adds_is_not(page, desk, claude):
    editor = Editor.on_new(page, desk, "😀 My words.\n")
    claude("edit_draft", {"draft": editor.id, "edits": [{"append": "Borrowed fine phrases"}]})
    page.get_by_role("button", name="Who wrote what").click()
    coloured = editor.text.locator(".written")
    expect(coloured).to_have_text(["Borrowed fine phrases"])
    expect(page.get_by_role("list", name="Authors")).to_contain_text("claude 50%")
    editor.text.focus()
    editor.press("Control+Home", "ArrowDown", "ArrowDown", "End", text=" and mine")
    editor.saved()
    expect(coloured).to_have_text(["Borrowed fine phrases"])
    page.get_by_role("button", name="Who wrote what").click()
    expect(coloured).to_have_count(0)


def test_the_assistant_is_asked_about_a_selection_as_it_was_just_typed(page, desk, model_server):
    editor = Editor.on_new(page, desk, "The day was ")
    model_server.will("It is apt.")
    editor.press("End", text="brumal")
    editor.press("Control+Shift+ArrowLeft")
    press_enter(page.get_by_role("button", name="Ask about the selection"))
    panel = page.get_by_role("complementary", name="Assistant")
    expect(panel.get_by_role("blockquote")).to_have_text("brumal")
    expect(panel.get_by_label("Message")).to_be_focused()
    editor.press(text="Apt?\n")
    expect(panel).to_contain_text("It is apt.")
    assert "brumal" in repr(model_server.requests[0])
    assert editor.file.read_text(encoding="utf-8") == "The day was brumal"


def test_a_finding_is_underlined_in_the_prose_though_its_word_comes_earlier(page, desk):
    ok(
        desk.call(
            "update_profile", {"rules": [{"key": "banned_phrases", "value": "delve", "layer": "limit"}]}
        )
    )
    editor = Editor.on_new(page, desk, "One.\r\n\r\n😀 `delve` <https://a.example/delve> we delve here.\r\n")
    mark = editor.text.locator(".finding")
    expect(mark).to_have_text("delve")
    assert mark.evaluate("mark => mark.nextSibling.textContent") == " here."
