"""The inbox in which the person answers every agent."""

from playwright.sync_api import expect

from deskhand.toolkit import Caller
from tests.support import ok, refused
from tests.support.browser import NARROW, assert_accessible, press_enter, visit


def ask_to_trash(desk, agent, title):
    """The task's id, and the approval's."""
    task = ok(desk.call("add_tasks", {"tasks": [{"title": title}]}))["tasks"][0]["id"]
    asked = desk.executor.call(Caller.agent(agent), "trash_tasks", {"ids": [task]})
    return task, refused(asked, "approval_required")["details"]["approval_id"]


def titles(desk):
    return [task["title"] for task in desk.call("find_tasks")["tasks"]]


def test_requests_of_all_agents_arrive_and_are_answered_by_keyboard(page, desk, claude):
    visit(page, "approvals")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    _, approval = ask_to_trash(desk, "claude", "Proofs")
    ask_to_trash(desk, "cursor", "<img src=x> Index")
    expect(page.get_by_role("link", name="Approvals")).to_contain_text("2")
    cards = page.get_by_role("article")
    expect(cards.filter(has_text="cursor")).to_contain_text("<img src=x> Index")
    assert_accessible(page)

    press_enter(cards.filter(has_text="cursor").get_by_role("button", name="Decline"))
    expect(cards).to_have_count(1)
    press_enter(cards.get_by_role("button", name="Approve"))
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert titles(desk) == ["<img src=x> Index"]
    assert claude("get_approval", {"approval_id": approval})["state"] == "done"


def test_a_request_that_no_longer_does_what_it_showed_is_not_run(page, desk):
    task, _ = ask_to_trash(desk, "claude", "Proofs")
    visit(page, "approvals")
    ok(desk.call("add_tasks", {"tasks": [{"title": "Chapter one", "parent": task}]}))
    expect(page.get_by_role("alert")).to_contain_text("Things have changed since this was asked")
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    ok(desk.call("undo_changes"))
    expect(page.get_by_role("button", name="Approve")).to_be_enabled()

    page.route("**/check", lambda route: route.abort())  # A yes may come before the page has heard.
    ok(desk.call("redo_changes"))
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was done")
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert "Proofs" in titles(desk)


def test_an_agent_that_an_older_history_calls_you_is_shown_apart(page, desk):
    task = ok(desk.call("add_tasks", {"tasks": [{"title": "Proofs"}]}))["tasks"][0]["id"]
    desk.executor.call(Caller(name="You", role="agent", surface="mcp"), "trash_tasks", {"ids": [task]})
    visit(page, "approvals")
    expect(page.get_by_role("article").locator("header .chip")).to_have_text("You (an agent)")


def test_a_long_name_stays_within_a_phones_screen(page, desk):
    ask_to_trash(desk, "x" * 60, "Proofs")
    page.set_viewport_size(NARROW)
    fits = "box => box.scrollWidth <= box.clientWidth"
    visit(page, "approvals")
    assert page.get_by_role("article").evaluate(fits)
    visit(page, "activity")
    page.get_by_role("button", name="Undo an agent's work…").click()
    page.get_by_label("Done by").select_option("x" * 60)
    assert page.get_by_role("dialog").evaluate(fits)
