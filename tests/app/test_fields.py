"""Editing a field. It is Monday 10 May 2027, 09:00 in Berlin, and the browser is in Denver."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible, visit, wait_until
from tests.support.planning import Planner


@pytest.fixture
def person(desk):
    return Planner(desk.call)


@pytest.fixture
def task(page, person):
    """The first of three in the inbox, with its details open."""
    ids = [person.add(title, notes="Ask Ana.") for title in ("One", "Two", "Three")]
    page.get_by_role("button", name="One", exact=True).click()
    return ids[0]


def field(page, label):
    return (
        page.get_by_role("group", name="Details of")
        .locator("input, textarea")
        .and_(page.get_by_label(label, exact=True))
    )


def type_in(page, label, text, says):
    field(page, label).fill(text)
    expect(field(page, label)).to_have_accessible_description(says)


def test_a_field_saves_what_it_understood_while_it_is_typed_in(page, person, task):
    changes = person.do("list_changes")["total"]
    type_in(page, "Deadline", "to", "Not understood yet")
    assert "deadline" not in person.task(task)
    type_in(page, "Deadline", "tomorrow", "Tue 11 May · Saved")
    type_in(page, "Deadline", "Friday 5pm", "Fri 14 May, 17:00 · Saved")
    type_in(page, "Estimate", "2", "2 min · Saved")
    type_in(page, "Estimate", "2h", "2 h · Saved")
    for notes in ("Ask Ana. Then", "Ask Ana. Then Bo.\n"):
        type_in(page, "Notes", notes, "Saved")
    saved = person.task(task)
    assert saved["deadline"] == "2027-05-14T17:00:00+02:00"
    assert (saved["estimate_minutes"], saved["notes"]) == (120, "Ask Ana. Then Bo.\n")
    assert person.do("list_changes")["total"] == changes + 3


def test_a_name_is_saved_only_once_it_is_whole(page, person, task):
    type_in(page, "List", "Nig", "New list: Nig · Enter saves")
    page.reload()
    expect(field(page, "List")).to_have_value("Nig")
    field(page, "List").fill("Night Ferry")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Night Ferry")).to_be_visible()
    assert [each["name"] for each in person.do("get_lists")["lists"]] == ["Night Ferry"]


def test_typing_survives_a_reload_and_a_server_that_is_away(page, person, task):
    page.route("**/save_task_field", lambda route: route.abort())
    field(page, "Notes").fill("Ask Bo.")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    # A route does not catch the request that outlives a page.
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()) }")
    page.reload()
    expect(field(page, "Notes")).to_have_value("Ask Bo.")
    assert person.task(task)["notes"] == "Ask Ana."
    page.unroute("**/save_task_field")
    page.reload()
    expect(page.locator(".field-notes small")).to_have_text(re.compile("^(Saved)?$"))
    assert person.task(task)["notes"] == "Ask Bo."


def test_escape_brings_back_the_value_from_before_this_edit(page, person, task):
    type_in(page, "Estimate", "1h", "1 h · Saved")
    page.keyboard.press("Enter")
    expect(field(page, "Estimate")).to_have_value("1 h")
    type_in(page, "Estimate", "3h", "3 h · Saved")
    page.keyboard.press("Escape")
    expect(field(page, "Estimate")).to_have_value("1 h")
    assert person.task(task)["estimate_minutes"] == 60
    page.keyboard.press("Escape")
    expect(field(page, "Estimate")).to_be_hidden()


def test_words_that_cannot_be_read_leave_nothing_that_was_saved_on_the_way(page, person, task):
    type_in(page, "Deadline", "sat", "Sat 15 May · Saved")
    field(page, "Deadline").fill("satisfied")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("satisfied")
    assert "deadline" not in person.task(task)


@pytest.mark.parametrize(("choice", "kept"), [("Keep that", "Ask Cy."), ("Use mine", "Ask Bo.")])
def test_what_an_agent_wrote_meanwhile_is_not_overwritten(page, person, claude, task, choice, kept):
    held = []
    page.route("**/save_task_field", lambda route: held.append(route), times=1)
    with page.expect_request("**/save_task_field"):
        field(page, "Notes").fill("Ask Bo.")
    Planner(claude).update(task, notes="Ask Cy.")
    page.evaluate("() => fetch('/health')")
    held[0].continue_()
    expect(page.get_by_role("group", name="The other version of Notes")).to_contain_text("Ask Cy.")
    expect(field(page, "Notes")).to_have_value("Ask Bo.")
    assert person.task(task)["notes"] == "Ask Cy."
    page.get_by_role("button", name=choice).click()
    expect(field(page, "Notes")).to_be_focused()
    expect(field(page, "Notes")).to_have_accessible_description("")
    expect(field(page, "Notes")).to_have_value(kept)
    wait_until(page, lambda: person.task(task)["notes"] == kept)


@pytest.mark.parametrize(
    ("label", "text"), [("Deadline", "today"), ("List", "Tidal"), ("Schedule", "today 3pm\n")]
)
def test_a_row_keeps_its_place_and_the_focus_until_it_is_left(page, person, task, label, text):
    field(page, "Estimate").scroll_into_view_if_needed()
    place = field(page, "Estimate").bounding_box()
    with page.expect_response(
        lambda response: "get_today" in response.url and "One" not in str(response.json()["inbox"])
    ):
        field(page, label).press_sequentially(text)
        field(page, "Estimate").click()
    for _ in range(3):
        page.keyboard.press("Backspace")
    expect(field(page, "Estimate")).to_be_focused()
    assert field(page, "Estimate").bounding_box() == place
    page.keyboard.press("Escape")
    expect(page.get_by_role("region", name="Inbox").locator(".task-title")).to_have_text(["Two", "Three"])
    assert len(person.titles()) == 3


def test_keys_for_a_field_that_has_gone_are_no_shortcuts(page, person, task):
    field(page, "Estimate").click()
    field(page, "Estimate").evaluate("field => field.remove()")
    for key in ("Backspace", "x", "Delete", "1", "Control+z"):
        page.keyboard.press(key)
    expect(page.get_by_text("The field that you were typing in has gone.")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("2")
    expect(page.locator(".tick.medium")).to_be_visible()
    assert person.titles() == ["One", "Two", "Three"]


@pytest.mark.parametrize("by", ["an agent", "its list"])
def test_a_key_meant_for_a_row_that_has_left_spares_its_neighbour(page, person, claude, task, by):
    if by == "an agent":
        field(page, "Notes").focus()
        Planner(claude).do("complete_tasks", ids=[task])
    else:
        type_in(page, "List", "Tidal", "New list: Tidal · Enter saves")
        page.keyboard.press("Enter")
        expect(field(page, "List")).to_have_accessible_description("")
    page.keyboard.press("Escape")
    expect(page.locator(".task-title")).to_have_text(["Two", "Three"])
    for key in ("Backspace", "x", "j", "2"):
        page.keyboard.press(key)
    expect(page.locator(".tick.medium")).to_have_accessible_name("Done: Two")
    assert {"Two", "Three"} <= set(person.titles())


def test_notes_that_cannot_be_saved_say_so_while_they_are_typed(page, person, task):
    field(page, "Notes").focus()
    person.do("trash_tasks", ids=[task])
    page.keyboard.type("Ask Bo.")
    expect(page.get_by_role("alert")).to_contain_text("trash")


def test_subtasks_can_be_typed_faster_than_they_are_added(page, person, task):
    field(page, "Add a subtask").press_sequentially("Call\nWrite\nSend\n")
    expect(page.locator(".task-title")).to_have_text(["One", "Call", "Write", "Send", "Two", "Three"])
    expect(field(page, "Add a subtask")).to_have_value("")


def test_a_screen_that_lags_behind_the_saves_does_not_take_typing_back(page, person, task):
    held = []
    page.route("**/get_today", lambda route: held.append((route, route.fetch())))
    type_in(page, "Estimate", "1h", "1 h · Saved")
    type_in(page, "Estimate", "1h30", "1 h 30 min · Saved")
    route, first = held[0]
    route.fulfill(response=first)
    expect(page.locator(".task-facts").first).to_have_text("1 h")
    expect(field(page, "Estimate")).to_have_value("1h30")
    page.unroute_all(behavior="ignoreErrors")


def test_an_archived_list_is_not_called_new(page, person):
    person.add("Old", list="Tidal")
    person.do("update_list", list="Tidal", archived=True)
    page.get_by_role("textbox", name="New task").fill("Pitch #tidal")
    page.reload()
    expect(page.locator(".quick-parts button")).to_have_text(["In Tidal, which is archived"])


def test_an_estimate_in_a_plan_can_be_typed_to_its_end(page, person):
    task = person.add("Invoice")
    visit(page, "week")
    page.get_by_role("button", name="Plan my week").click()
    page.get_by_role("textbox", name="Invoice").fill("1h")
    expect(page.locator(".proposed")).to_have_text(["Invoice 9:00–10:00 Proposed"])
    page.keyboard.type("30")
    expect(page.locator(".proposed")).to_have_text(["Invoice 9:00–10:30 Proposed"])
    assert person.task(task)["estimate_minutes"] == 90
    assert_accessible(page)
