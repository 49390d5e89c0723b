"""Sending the plan to a calendar, from Settings."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, press_enter, visit
from tests.support.google import CLIENT_ID, CLIENT_SECRET, standing_in_for_google
from tests.support.planning import Planner


def test_the_yes_is_given_shown_mended_and_taken_back(page, desk, monkeypatch):
    person, dialog = Planner(desk.call), page.get_by_role("dialog")
    person.schedule(person.add("Essay"), "Tuesday 13:00")

    def press(name):
        press_enter(page.get_by_role("button", name=name))

    with standing_in_for_google(monkeypatch) as google:
        monkeypatch.setattr("webbrowser.open", lambda url: None)
        visit(page, "settings/connections")
        page.get_by_label("Kind").select_option(label="Google Calendar")
        page.get_by_label("Name").fill("gmail")
        page.get_by_label("Client ID").fill(CLIENT_ID)
        press("Connect…")
        expect(dialog).to_contain_text("sends each change without asking")
        dialog.get_by_label("Client secret").fill(CLIENT_SECRET)
        dialog.locator("button.primary").click()
        link = dialog.get_by_role("link", name="the sign-in page").get_attribute("href")
        google.browse(link)
        expect(dialog).to_be_hidden()
        expect(page.get_by_text("Gets each change without asking")).to_be_visible()
        assert [each["summary"] for each in google.plan()] == ["Essay"]

        del google.calendars[google.made.pop()]
        press("Read the calendars and send the plan now")
        expect(page.get_by_text("Not arriving")).to_be_visible()
        expect(page.locator("p.notice")).to_contain_text("has been deleted")
        assert_accessible(page)
        press("Send my plan again…")
        dialog.locator("button.primary").click()
        expect(page.get_by_text("Gets each change without asking")).to_be_visible()
        expect(page.locator("p.notice")).to_have_count(0)

        press("Stop sending")
        expect(page.get_by_text("No longer gets your plan")).to_be_visible()
        press("Disconnect gmail")
        dialog.get_by_label("Also remove the calendar Deskhand").check()
        dialog.get_by_role("button", name="Disconnect").click()
        dialog.get_by_role("button", name="Go ahead").click()
        expect(page.get_by_text("First connect a CalDAV account")).to_be_visible()
        assert (google.made, len(person.blocks())) == (set(), 1)
