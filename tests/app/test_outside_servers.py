"""Connecting an outside MCP server, and answering the assistant's calls to it."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, press_enter, visit
from tests.support.outside_server import OutsideServer
from tests.support.scripted_model import Call


def test_a_server_is_connected_and_its_tool_approved_allowed_and_revoked(page, desk, model_server, tmp_path):
    library = OutsideServer(tmp_path)
    visit(page, "settings/connections")
    page.get_by_label("Kind").select_option(label="MCP server, for the assistant")
    page.get_by_label("Name").fill("lib")
    page.get_by_label("Command", exact=True).fill(library.command)
    press_enter(page.get_by_role("button", name="Connect…"))
    expect(page.get_by_role("dialog")).to_contain_text(library.command)
    assert library.heard == []
    page.get_by_role("dialog").locator("button.primary").click()
    in_settings = page.get_by_role("checkbox", name="lib_search")
    expect(in_settings).not_to_be_checked()

    model_server.will(*(Call("lib_search", {"query": each}) for each in ("<b>tides</b>", "moons")), "Found.")
    page.keyboard.press("Control+j")
    panel = page.get_by_role("complementary", name="Assistant")
    panel.get_by_label("Message").fill("Look it up")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text('query: "<b>tides</b>"')
    panel.get_by_label("From now on, allow this tool").check()
    expect(in_settings).to_be_checked()
    assert_accessible(page)
    assert library.calls == []
    panel.locator("form.answer button.primary").click()
    expect(panel).to_contain_text("Found.")
    assert library.calls == [{"query": "<b>tides</b>"}, {"query": "moons"}]

    with page.expect_response("**/allow_outside_tool"):
        in_settings.click()
    expect(in_settings).not_to_be_checked()
    assert [each["allowed"] for each in desk.call("list_outside_tools")["tools"]] == [False]
