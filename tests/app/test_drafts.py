"""The list of drafts, and the editor's outline, count and versions."""

from playwright.sync_api import expect

from tests.support import ok
from tests.support.browser import NARROW, assert_accessible, press_enter, visit
from tests.support.editor import Editor, edit


def test_a_draft_is_started_written_and_found_again_by_keyboard(page, desk):
    visit(page, "drafts")
    expect(page.get_by_text("No drafts yet")).to_be_visible()
    page.keyboard.press("n")
    page.get_by_role("textbox", name="Title").press_sequentially("<b>Soup\n")
    editor = Editor(page, desk, "<b>Soup")
    expect(editor.text).to_be_focused()
    editor.press(text="Salt 盐水 ")
    editor.press("Control+b", text="now")
    assert editor.saved() == "Salt 盐水 **now**"

    editor.run("Draft: Details")
    expect(page.get_by_role("tab", name="Details")).to_be_focused()
    page.get_by_label("Target in words").press_sequentially("1,200\n")
    expect(page.get_by_text("4 of 1,200 words")).to_be_visible()
    assert_accessible(page)

    editor.press("Control+j")
    expect(page.locator(".assistant")).to_be_visible()
    for width in (1024, 1280, 1440):
        page.set_viewport_size({"width": width, "height": 800})
        text, panel = editor.text.bounding_box(), page.locator(".draft-panel").bounding_box()
        assert text["width"] > 400
        assert text["x"] + text["width"] <= panel["x"] + 1
    editor.press("Control+j")

    ok(desk.call("create_draft", {"title": "Bread"}))
    editor.run("Go to Drafts")
    expect(page.locator(".folder-tree strong")).to_have_count(2)
    editor.press("/", text="盐")
    expect(page.locator(".draft-rows strong")).to_have_text(["<b>Soup"])
    assert_accessible(page)
    editor.press("ArrowDown", "Enter")
    editor.shows("Salt 盐水 **now**")


def test_the_outline_leads_to_a_heading_on_a_phone_too(page, desk):
    page.set_viewport_size(NARROW)
    filler = "😀 Words.\n\n" * 200
    editor = Editor.on_new(page, desk, f"# Trip\n\n```\n# Code\n```\n\n{filler}## Food\n\n{filler}")
    editor.press("Control+\\")
    expect(page.get_by_role("tabpanel").get_by_role("list").get_by_role("button")).to_have_text(
        ["Trip", "Food"]
    )
    expect(page.get_by_role("tab", name="Outline")).to_be_focused()
    editor.press("Tab", "Tab", "Enter")
    expect(editor.text.get_by_text("Food")).to_be_in_viewport()
    expect(page.get_by_role("tabpanel")).to_be_hidden()
    editor.press("End", text="s")
    assert "\n## Foods\n" in editor.saved()


def test_a_version_is_compared_and_restored_by_section_or_whole(page, desk, claude):
    first = "## Food\n\nThin soup.\n\n## Beds\n\nHard beds.\n"
    editor = Editor.on_new(page, desk, first)
    claude("edit_draft", edit(editor.id, "Thin", "Thick"))
    claude("edit_draft", edit(editor.id, "Hard", "Soft"))
    editor.run("Draft: Versions")
    expect(page.get_by_role("tab", name="Versions")).to_be_focused()
    versions, dialog = (
        page.get_by_role("tabpanel").get_by_role("list").get_by_role("button"),
        page.get_by_role("dialog"),
    )
    expect(versions).to_have_count(3)
    versions.last.press("Enter")
    expect(dialog.locator("section del")).to_have_text(["Thin", "Hard"])
    expect(dialog.locator("section ins")).to_have_text(["Thick", "Soft"])
    assert_accessible(page)
    press_enter(dialog.get_by_role("button", name="Restore this section: Beds"))
    editor.shows(first.replace("Thin", "Thick"))

    expect(versions).to_have_count(4)
    versions.last.click()
    dialog.get_by_role("button", name="Restore the whole version").click()
    editor.shows(first)
    assert editor.saved() == first


def test_tab_nests_an_item_of_a_list_and_elsewhere_leaves_the_editor(page, desk):
    text = "1. One\n2. Two\n   - Deep\n\nEnd."
    editor = Editor.on_new(page, desk, text)
    editor.press("Tab", "ArrowDown", "Tab")
    editor.shows("1. One\n   1. Two\n      - Deep\n\nEnd.")
    editor.press("Shift+Tab")
    editor.shows(text.replace("2.", "1."))
    editor.press("Escape", "Tab")
    expect(editor.text).not_to_be_focused()
    editor.text.focus()
    editor.press("Control+End", "Tab")
    expect(editor.text).not_to_be_focused()


def test_a_file_that_is_not_utf8_is_listed_and_converted_after_a_preview(page, desk):
    text = "“Déjà vu,” said the naïve café owner.\r\n"
    ok(desk.call("create_draft", {"title": "Trip"}))
    (file := desk.path / "drafts/Old.md").write_bytes(text.encode("cp1252"))
    visit(page, "drafts")
    page.get_by_role("button", name="Convert Old.md").click()
    expect(page.get_by_role("dialog")).to_contain_text(text.strip())
    assert_accessible(page)
    file.write_bytes(later := f"{text}More.".encode("cp1252"))
    page.get_by_role("button", name="Convert", exact=True).click()
    expect(page.locator(".toast")).to_contain_text("has changed since it was shown")
    assert file.read_bytes() == later

    page.reload()
    page.get_by_role("button", name="Convert Old.md").click()
    page.get_by_role("button", name="Convert", exact=True).click()
    expect(page.get_by_role("link", name="Old")).to_be_visible()
    assert file.read_bytes() == f"{text}More.".encode()


def test_a_brief_outlasts_a_reload_and_escape_takes_an_edit_back(page, desk):
    editor = Editor.on_new(page, desk, "# Trip\n")
    editor.run("Draft: Details")
    page.get_by_label("Brief").press_sequentially("For the letter")
    page.reload()
    expect(editor.text).to_be_visible()
    editor.run("Draft: Details")
    expect(page.get_by_label("Brief")).to_have_value("For the letter")
    page.get_by_label("Title").fill("Voyage")
    editor.shows("# Voyage\n")
    editor.press("Escape")
    editor.shows("# Trip\n")
    stored = desk.call("read_draft", {"draft": editor.id})
    assert (stored["title"], stored["brief"]) == ("Trip", "For the letter")
