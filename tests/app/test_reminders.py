"""A reminder reaches the person once, whichever tabs are open."""

from playwright.sync_api import expect

from tests.support import ok
from tests.support.browser import IN_THE_BACKGROUND, assert_accessible, visit, wait_until
from tests.support.hosted import PASSWORD

CALL = {"title": "Call the editor", "deadline": "at 3", "remind_minutes": 0}


def card(page):
    return page.get_by_role("region", name="Reminder: Call the editor")


def test_one_typed_in_quick_add_rings_and_is_snoozed_and_started(page, desk, clock):
    page.get_by_label("New task").fill("remind me at 3 to call the editor")
    expect(page.get_by_role("button", name="Reminder Mon 10 May, 15:00")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Has a reminder")).to_be_visible()
    clock.set("2027-05-10T15:00+02:00")
    expect(card(page)).to_contain_text("Due Mon 10 May, 15:00")
    expect(page.get_by_label("New task")).to_be_focused()
    assert_accessible(page)
    card(page).get_by_role("button", name="Snooze").click()
    expect(card(page)).to_be_hidden()
    clock.set("2027-05-10T15:10+02:00")
    card(page).get_by_role("button", name="Start").click()
    expect(page.get_by_role("button", name="Stop the timer")).to_be_visible()
    assert ok(desk.call("get_timer"))["entry"]["title"] == "Call the editor"


def test_of_two_tabs_in_the_background_one_notifies_and_done_clears_both(page, desk, clock, claude):
    (other := page.context.new_page()).goto(page.url)
    for tab in (page, other):
        tab.get_by_label("New task").wait_for()
        tab.evaluate(IN_THE_BACKGROUND)
    ok(claude("add_tasks", {"tasks": [CALL]}))
    clock.set("2027-05-10T15:00+02:00")
    for tab in (page, other):
        expect(tab).to_have_title("Reminder · Deskhand")
    wait_until(page, lambda: any(tab.evaluate("shown.length") for tab in (page, other)))
    card(other).get_by_role("button", name="Done").click()
    for tab in (page, other):
        expect(card(tab)).to_be_hidden()
    shown = [
        each
        for tab in (page, other)
        for each in tab.evaluate("shown.map(({ body, isClosed }) => ({ body, isClosed }))")
    ]
    assert shown == [{"body": "Due Mon 10 May, 15:00", "isClosed": True}]
    assert ok(desk.call("find_tasks"))["tasks"] == []


def test_one_missed_is_shown_once_and_an_agent_knows_whether_a_page_is_open(page, clock, claude):
    def would_warn():
        return ok(claude("add_tasks", {"tasks": [CALL], "dry_run": True}))["warnings"]

    address = page.url
    wait_until(page, lambda: not would_warn())  # Or its report could arrive after it has left.
    page.goto("about:blank")
    clock.set("2027-05-10T09:05+02:00")
    assert would_warn()
    with page.expect_response("**/reminders/page"):
        page.goto(address)
    assert not would_warn()
    page.goto("about:blank")
    ok(claude("add_tasks", {"tasks": [CALL]}))
    clock.set("2027-05-12T09:00+02:00")
    with page.expect_response("**/reminders/shown"):
        page.goto(address)
    expect(card(page)).to_contain_text("Missed: Mon 10 May, 15:00")
    page.reload()
    ok(claude("add_tasks", {"tasks": [CALL | {"title": "Post it", "deadline": "now"}]}))
    expect(page.get_by_role("region", name="Reminder: Post it")).to_be_visible()
    expect(card(page)).to_be_hidden()


def test_those_that_have_no_room_yet_are_counted_and_not_taken_for_seen(page, clock, claude):
    ok(claude("add_tasks", {"tasks": [CALL | {"title": f"Call {number}"} for number in range(5)]}))
    with page.expect_response("**/reminders/shown"):
        clock.set("2027-05-11T09:00+02:00")
    expect(page.get_by_text("2 more to come")).to_be_visible()
    page.reload()
    expect(page.locator(".reminder")).to_have_count(2)


def test_a_tasks_details_set_its_reminder(page, desk):
    [task] = ok(desk.call("add_tasks", {"tasks": [{"title": "Proofs", "deadline": "at 3"}]}))["tasks"]
    visit(page, "today", "task", task["id"])
    page.get_by_role("combobox", name="Reminder").select_option("30 min before")
    expect(page.locator(".toast")).to_contain_text("The reminder for “Proofs” is Mon 10 May 14:30.")
    page.get_by_role("combobox", name="Reminder").select_option("None")
    expect(page.get_by_role("img", name="Has a reminder")).to_be_hidden()


def test_on_a_hosted_desk_it_rings_for_its_owner_alone(chromium, cluster):
    person, neighbour = cluster.person(), cluster.person()
    tasks = {"tasks": [CALL | {"deadline": "in 30 minutes", "remind_minutes": 30}]}
    with chromium.new_context() as browser:
        (page := browser.new_page()).goto(cluster.url)
        page.get_by_label("Name").fill(person.name)
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_response("**/reminders/page"):
            page.keyboard.press("Enter")
        expect(page.get_by_role("dialog", name="Welcome to Deskhand")).to_be_visible()
        page.keyboard.press("Escape")
        assert "Nothing can ring" in cluster.call(neighbour.token(), "add_tasks", tasks)["warnings"][0]
        assert ok(cluster.call(person.token(), "add_tasks", tasks))["warnings"] == []
        card(page).get_by_role("button", name="Done").click()
        expect(card(page)).to_be_hidden()
