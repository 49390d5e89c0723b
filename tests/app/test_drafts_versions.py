"""Bringing back one part of a version, or a paragraph that was cut."""

from playwright.sync_api import expect

from tests.support import ok
from tests.support.browser import assert_accessible
from tests.support.editor import Editor, edit

TRIP = "Notes.\n\n# Trip\n\nWe left at dawn.\n\n## Food\n\nThin soup.\n\n## Beds\n\nHard beds all round.\n"


def versions_in(page):
    return page.get_by_role("tabpanel").get_by_role("listitem").get_by_role("button")


def test_a_part_restores_only_what_it_shows(page, desk, claude):
    editor = Editor.on_new(page, desk, TRIP)
    changes = {"Notes": "Jottings", "dawn": "noon", "soup.": "soup. No salt.", "## Beds": "## Sleep"}
    edits = [{"find": old, "replace": new} for old, new in changes.items()]
    ok(claude("edit_draft", {"draft": editor.id, "edits": [*edits, {"append": "## Trains\n\nLate."}]}))
    editor.run("Draft: Versions")
    dialog = page.get_by_role("dialog")
    buttons = ["Restore this section: Trip", "Restore the opening", "Restore this section: Sleep"]
    for count, button in enumerate(buttons, 2):
        expect(versions_in(page)).to_have_count(count)
        versions_in(page).last.click()
        expect(dialog.get_by_role("heading", level=3)).to_have_count(7 - count)
        dialog.get_by_role("button", name=button).click()
    editor.shows(TRIP.replace("soup.", "soup. No salt.") + "\n## Trains\n\nLate.\n")


def test_what_changes_between_the_showing_and_the_click_is_not_overwritten(page, desk, claude):
    editor = Editor.on_new(page, desk, TRIP)
    ok(claude("edit_draft", edit(editor.id, "dawn", "noon")))
    editor.run("Draft: Versions")
    expect(versions_in(page)).to_have_count(2)
    versions_in(page).last.click()
    page.route(
        "**/restore_section",
        lambda route: (ok(claude("edit_draft", edit(editor.id, "We left", "They left"))), route.continue_()),
    )
    page.get_by_role("button", name="Restore this section: Trip").click()
    expect(page.get_by_text("The draft has changed since this was shown")).to_be_visible()
    editor.shows(TRIP.replace("We left at dawn", "They left at noon"))


def test_a_paragraph_typed_and_deleted_in_one_sitting_is_found_and_put_back(page, desk):
    editor = Editor.on_new(page, desk, "First.\n\nLast.")
    editor.press("End", "Enter", "Enter", text="The gulls came in low.")
    editor.saved()
    editor.press("Control+End", text=" More.")
    editor.saved()
    editor.press("ArrowUp", "ArrowUp", "End", "Shift+Home", "Backspace", "Backspace", "Backspace")
    assert editor.saved() == "First.\n\nLast. More."

    editor.run("Draft: Versions")
    dialog = page.get_by_role("dialog")
    versions_in(page).filter(has_text="Before “The gulls").click()
    expect(dialog.locator("section del")).to_have_text("The gulls came in low.")
    dialog.get_by_role("button", name="Close").click()

    page.get_by_role("button", name="Find cut text…").click()
    dialog.get_by_role("searchbox").fill("terns")
    expect(dialog).to_contain_text("No cut passage has these words.")
    dialog.get_by_role("searchbox").fill("gulls")
    expect(dialog.locator("section p")).to_have_text("The gulls came in low.")
    assert_accessible(page)
    dialog.get_by_role("button", name="Put back").click()
    editor.shows("First.\n\nThe gulls came in low.\n\nLast. More.")
