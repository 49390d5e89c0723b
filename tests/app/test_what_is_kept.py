"""What an undo, or accepting all suggestions, leaves as it is, and what the person can do about it."""

import pytest
from playwright.sync_api import expect

from tests.publishing.support import Author
from tests.support import ok
from tests.support.browser import assert_accessible, take_time, visit
from tests.support.editor import Editor, edit
from tests.support.mowen import quick_mowen
from tests.support.scripted_model import Call

TEXT = (
    "The cold day ended.\n\nWe walked home.\n\nBen baked bread all day long.\n\nCara wrote to her sister.\n"
)


def text_of(desk):
    return desk.call("read_draft", {"draft": "Trip"})["text"]


def say(page, text):
    panel = page.get_by_role("complementary", name="Assistant")
    panel.get_by_label("Message").fill(text)
    panel.get_by_role("button", name="Send", exact=True).wait_for()
    page.keyboard.press("Enter")
    return panel


@pytest.fixture
def mowen(desk, monkeypatch):
    with quick_mowen() as mowen:
        ok(Author(desk, monkeypatch).connect("mowen", mowen.url, mowen.key))
        yield mowen


def test_the_result_is_shown_in_the_text_and_a_kept_passage_goes_back_if_ticked(page, desk, claude):
    ok(desk.call("create_draft", {"title": "Trip", "text": TEXT}))
    ok(claude("edit_draft", edit("Trip", "walked", "strolled")))
    ok(claude("edit_draft", edit("Trip", "sister", "brother")))
    moving = [{"find": "The cold day ended.\n\n", "replace": ""}, {"append": "The cold day ended."}]
    ok(claude("edit_draft", {"draft": "Trip", "edits": moving}))
    ok(desk.call("edit_draft", edit("Trip", "strolled", "limped")))
    visit(page, "activity")
    page.get_by_role("button", name="Undo an agent's work…").click()
    dialog = page.get_by_role("dialog")
    goes_back, kept = (dialog.get_by_role("region", name=name) for name in ("Goes back", "Kept"))
    expect(goes_back).to_contain_text("Cara wrote to her brothersister.")
    expect(goes_back.locator(".moved")).to_have_text(
        ["Moved to here The cold day ended.", "Moved from here The cold day ended."]
    )
    expect(goes_back.locator("ins")).to_have_text(["sister"])
    expect(kept).to_contain_text("We limped home.You changed this passage")

    kept.get_by_role("checkbox", name="Take it back anyway").check()
    expect(goes_back.locator("ins")).to_have_text(["walked", "sister"])
    assert_accessible(page)
    assert "limped" in text_of(desk)
    dialog.get_by_role("button", name="Undo").click()
    expect(dialog).to_be_hidden()
    assert text_of(desk) == TEXT


def test_a_toasts_undo_says_that_it_was_partial_and_leads_to_the_rest(page, desk, claude):
    ok(desk.call("create_draft", {"title": "Trip", "text": TEXT}))
    edits = [{"find": "cold", "replace": "icy"}, {"find": "walked", "replace": "strolled"}]
    ok(desk.call("edit_draft", {"draft": "Trip", "edits": edits}))
    ok(claude("edit_draft", edit("Trip", "strolled", "limped")))
    take_time(page)
    page.keyboard.press("Control+z")
    expect(page.locator(".toast")).to_contain_text("Partly undone: 1 thing was kept")
    page.get_by_role("button", name="See what was kept…").click()
    dialog = page.get_by_role("dialog", name="What was kept")
    expect(dialog).to_contain_text("claude changed this passage")
    expect(dialog.get_by_role("button", name="Undo")).to_be_disabled()
    dialog.get_by_role("checkbox").check()
    dialog.get_by_role("button", name="Undo").click()
    expect(dialog).to_be_hidden()
    assert text_of(desk) == TEXT


@pytest.mark.parametrize("is_by_command", [False, True])
def test_undoing_a_turn_that_published_says_so_and_offers_to_unpublish(
    page, desk, mowen, model_server, is_by_command
):
    ok(desk.call("create_draft", {"title": "Trip", "text": TEXT}))
    publish = Call("publish_draft", {"draft": "Trip", "visibility": "public"})
    model_server.will(Call("edit_draft", edit("Trip", "cold", "icy")), publish, "It is out.")
    take_time(page)
    page.keyboard.press("Control+j")
    panel, dialog = say(page, "Chill it, and publish"), page.get_by_role("dialog")
    panel.get_by_role("button", name="Approve").click()
    expect(panel).to_contain_text("It is out.")
    still_public = "The post “Trip” on blog is still public."

    if is_by_command:
        expect(say(page, "/undo ")).to_contain_text(f"Partly undone: {still_public}")
        expect(panel.locator(".standing")).to_have_text("Partly undone")
    panel.get_by_role("button", name="Undo this turn…").click()
    outside = dialog.get_by_role("region", name="Cannot be undone")
    expect(outside).to_contain_text(still_public)
    if not is_by_command:
        dialog.get_by_role("button", name="Undo", exact=True).click()
        outside = page.locator(".toast")
        expect(outside).to_contain_text(f"Partly undone: {still_public}")
        expect(panel.locator(".standing")).to_have_text("Partly undone")
    assert (text_of(desk), [note.privacy for note in mowen.notes.values()]) == (TEXT, ["public"])

    outside.get_by_role("button", name="Unpublish…").click()
    page.get_by_role("button", name="Go ahead").click()
    expect(panel).to_contain_text("still there, though not public")
    assert [note.privacy for note in mowen.notes.values()] == ["private"]


def test_accepting_all_applies_the_others_and_names_the_one_left(page, desk, claude):
    editor = Editor.on_new(page, desk, TEXT)
    ok(desk.call("set_edit_mode", {"draft": "Trip", "mode": "suggest"}))
    for old, new in (("cold day", "icy day"), ("day ended", "night fell"), ("walked", "ran")):
        ok(claude("edit_draft", edit("Trip", old, new)))
    take_time(page)
    editor.run("Draft: Review")
    expect(page.get_by_role("button", name="3 suggestions")).to_be_visible()
    page.get_by_role("button", name="Accept all").click()
    expect(page.locator(".toast.warning")).to_contain_text("“night fell” by claude")
    expect(page.locator(".toast.warning")).to_contain_text("was left waiting")
    assert editor.saved() == TEXT.replace("cold", "icy").replace("walked", "ran")
    expect(page.get_by_role("tabpanel").locator("ins")).to_have_text(["night fell"])
