"""From a task to a post, in one sitting. Only the model is scripted."""

import json

from playwright.sync_api import expect

from tests.publishing.support import Author
from tests.support import ok
from tests.support.editor import Editor, edit
from tests.support.mcp_client import connect, over_stdio
from tests.support.planning import Planner
from tests.support.scripted_model import Call
from tests.support.wordpress import running_wordpress

TEXT = "The tide went out at six.\n\nWe walked very slowly to the pier.\n"


def test_the_whole_job(page, desk, model_server, monkeypatch):
    with running_wordpress() as site:
        password = site.passwords["administrator"]
        ok(Author(desk, monkeypatch).connect("wordpress", site.url, password, "administrator"))
        add_and_plan(page, desk)
        editor = have_it_drafted(page, desk, model_server)
        accept_a_suggestion(page, editor, model_server)
        model_server.will(json.dumps({"verdict": "ready", "findings": []}))
        editor.run("Review with the model")
        expect(page.get_by_text("Verdict: ready", exact=True)).to_be_visible()

        publish(page, site)
        seen = site.visit(site.post["link"]).text
        assert "The tide went out at six." in seen
        assert "We ambled to the pier." in seen

    with connect(over_stdio(desk.path), name="claude") as claude:
        ok(claude.call("edit_draft", edit(editor.id, "at six", "at dawn")))
    expect(editor.text).to_contain_text("at dawn")
    editor.text.press("Control+End")
    editor.press(text="The gulls stayed.")
    assert editor.saved() == "The tide went out at dawn.\n\nWe ambled to the pier.\nThe gulls stayed."
    undo_all_by(page, "claude")
    assert editor.file.read_text() == "The tide went out at six.\n\nWe ambled to the pier.\nThe gulls stayed."


def go_to(page, view):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()


def ask(page, text):
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_visible()  # The last turn is over.
    page.get_by_label("Message").fill(text)
    page.keyboard.press("Enter")


def add_and_plan(page, desk):
    expect(page.get_by_text("A clear day")).to_be_visible()
    page.keyboard.type("nWrite Low tide tomorrow 5pm 90m")
    expect(page.locator(".quick-parts")).to_contain_text("1 h 30 min")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Added task “Write Low tide”")).to_be_visible()
    go_to(page, "Week")
    page.get_by_role("button", name="Plan my week").click()
    expect(page.locator(".proposed")).to_contain_text("Write Low tide")
    page.get_by_role("button", name="Apply the plan").click()
    expect(page.get_by_role("region", name="Proposed plan")).to_be_hidden()
    assert Planner(desk.call).blocks()


def have_it_drafted(page, desk, model_server):
    model_server.will(Call("create_draft", {"title": "Low tide", "text": TEXT}), "Here is a first draft.")
    page.get_by_role("button", name="Assistant").click()
    ask(page, "/draft a short walk at low tide")
    expect(page.get_by_text("Here is a first draft.")).to_be_visible()
    page.get_by_role("log").get_by_role("link", name="Low tide").click()
    editor = Editor(page, desk, model_server.requests[-1].results[-1]["id"])
    editor.shows(TEXT)
    return editor


def accept_a_suggestion(page, editor, model_server):
    ok(editor.desk.call("set_edit_mode", {"mode": "suggest", "agent": "assistant"}))
    model_server.will(Call("edit_draft", edit(editor.id, "walked very slowly", "ambled")), "One suggestion.")
    editor.text.press("Control+End")
    editor.press("Shift+ArrowUp", "Control+l")
    expect(page.get_by_label("Message")).to_be_focused()
    ask(page, "Tighten this")
    expect(page.get_by_text("One suggestion.")).to_be_visible()
    assert "<selection>\nWe walked very slowly to the pier." in model_server.requests[-1].all("person")[-1]
    assert editor.id in model_server.requests[-1].instructions
    page.get_by_role("button", name="Close the assistant").click()

    expect(editor.text).to_contain_text("ambled")
    assert editor.saved() == TEXT
    editor.text.press("Control+]")
    page.get_by_role("region", name="Suggestion", exact=True).wait_for()
    editor.press("Control+Enter")
    editor.shows(TEXT.replace("walked very slowly", "ambled"))


def publish(page, site):
    page.get_by_role("button", name="Publish", exact=True).click()
    dialog = page.get_by_role("dialog", name="Publish")
    dialog.get_by_role("radio", name="Public").check()
    expect(dialog).to_contain_text("as a new public post")
    expect(dialog.get_by_role("region", name="As it will appear")).to_contain_text("We ambled")
    assert site.posts() == []
    dialog.get_by_role("button", name="Publish").click()
    dialog.get_by_role("button", name="Done").click(timeout=120_000)


def undo_all_by(page, agent):
    go_to(page, "Activity")
    page.get_by_label("Who", exact=True).select_option(agent)
    page.get_by_role("button", name="Undo an agent's work…").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="At any time").click()
    expect(dialog.get_by_role("region", name="Goes back").locator("del")).to_have_text("dawn")
    dialog.get_by_role("button", name="Undo").click()
    expect(dialog).to_be_hidden()
