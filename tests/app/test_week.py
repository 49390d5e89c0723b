"""The calendar. It is Monday 10 May 2027, 09:00 in Berlin, and the browser is in Denver."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.support.browser import NARROW, WIDE, assert_accessible, press_enter, take_time, visit
from tests.support.planning import Planner, calendar, meeting

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def person(desk):
    return Planner(desk.call)


@pytest.fixture
def editors_call(cli, tmp_path):
    """On Wednesday from 10 to 11."""
    path = tmp_path / "work.ics"
    path.write_bytes(calendar(meeting(f"Call {MARKUP}", "20270512", "1000", "1100")).encode())
    cli("connect", "ics", "--name", "work", "--url", path).ok()


def open_week(page, *start):
    visit(page, "week", *start)
    expect(page.get_by_role("region", name="Calendar")).to_be_visible()


def day(page, name):
    return page.get_by_role("region", name="Calendar").get_by_role("list", name=name)


def drag(page, grip, date, hour, release=True):
    """By its middle, to an hour such as 9.5."""
    grip.hover()
    page.mouse.down()
    column = page.locator(f"[data-day='{date}']").bounding_box()
    page.mouse.move(column["x"] + column["width"] / 2, column["y"] + column["height"] * hour / 24, steps=2)
    if release:
        page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_drag_schedules_moves_and_resizes(page, person):
    person.add("Feature", estimate_minutes=180)
    open_week(page)
    waiting = page.get_by_role("region", name="To schedule").get_by_role("button")
    drag(page, waiting, "2027-05-11", 10)
    expect(day(page, "Tue 11 May")).to_have_text("Feature 10:00–12:00")
    expect(waiting).to_contain_text("1 h left")
    drag(page, waiting, "2027-05-14", 9)
    expect(waiting).to_be_hidden()

    drag(page, day(page, "Tue 11 May").get_by_role("button"), "2027-05-13", 14.5)
    expect(day(page, "Thu 13 May")).to_have_text("Feature 13:30–15:30")
    drag(page, day(page, "Thu 13 May").locator(".end-grip"), "2027-05-13", 14.25)
    expect(day(page, "Thu 13 May")).to_have_text("Feature 13:30–14:15")

    drag(page, day(page, "Thu 13 May").get_by_role("button"), "2027-05-12", 11, release=False)
    expect(page.locator(".outline")).to_be_visible()
    press(page, "Escape")
    page.mouse.up()
    expect(page.locator(".outline")).to_be_hidden()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert person.blocks() == ["Feature Thu 13:30-14:15", "Feature Fri 09:00-10:00"]


def test_the_keyboard_schedules_moves_resizes_and_unschedules(page, person):
    person.add("Proofs", estimate_minutes=60)
    open_week(page)
    press(page, "/", "Tab", "Enter")
    expect(page.get_by_role("textbox", name="When")).to_be_focused()
    page.keyboard.type("whenever\n")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("whenever")
    assert_accessible(page)
    press(page, "Control+a")
    page.keyboard.type("Tuesday 2pm\n")
    expect(day(page, "Tue 11 May")).to_have_text("Proofs 14:00–15:00")
    expect(page.get_by_role("dialog")).to_be_hidden()

    press(page, "j", "ArrowRight", "ArrowUp", "Shift+ArrowDown", "Shift+ArrowDown")
    expect(page.get_by_text("Wed 12 May, 13:45–15:15, 1 h 30 min")).to_be_visible()
    assert person.blocks() == ["Proofs Tue 14:00-15:00"]
    press(page, "Enter")
    expect(day(page, "Wed 12 May").get_by_role("button")).to_be_focused()
    assert person.blocks() == ["Proofs Wed 13:45-15:15"]

    press(page, "ArrowLeft", "Escape", "Delete")
    expect(page.get_by_role("region", name="To schedule")).to_contain_text("Proofs")
    press(page, "Control+z")
    expect(day(page, "Wed 12 May")).to_have_text("Proofs 13:45–15:15")


def test_a_conflict_offers_the_next_free_slot(editors_call, page, person):
    person.schedule(person.add("Proofs", estimate_minutes=60), "Tuesday 10:00")
    open_week(page)
    expect(day(page, "Wed 12 May")).to_contain_text(MARKUP)
    block = page.get_by_role("button", name="Proofs")
    drag(page, block, "2027-05-12", 11)
    dialog = page.get_by_role("dialog", name="That time is taken")
    expect(dialog).to_contain_text(MARKUP)
    expect(dialog.get_by_role("button", name="Next free: Wed 12 May, 11:00")).to_be_focused()
    assert person.blocks() == ["Proofs Tue 10:00-11:00"]
    press(page, "Enter")
    expect(block).to_have_text("Proofs 11:00–12:00")

    drag(page, block, "2027-05-12", 11)
    dialog.get_by_role("button", name="Place it anyway").click()
    expect(block.get_by_role("img", name="Overlaps Call")).to_be_visible()

    block.click()
    page.get_by_role("textbox", name="When").fill("Wednesday")
    page.get_by_role("textbox", name="Length").fill("900")
    press(page, "Enter")
    expect(dialog).to_contain_text("Wed 12 May has too little working time left")
    expect(dialog.get_by_role("button", name="Place it anyway")).to_be_hidden()


def test_a_plan_is_shown_on_the_calendar_before_it_applies(page, person, claude):
    person.add("Feature", estimate_minutes=120, deadline="Tuesday")
    person.add("Invoice")
    open_week(page)
    page.get_by_role("button", name="Plan my week").click()
    proposed, panel = page.locator(".proposed"), page.get_by_role("region", name="Proposed plan")
    expect(proposed).to_have_text(["Feature 9:00–11:00 Proposed"])
    assert_accessible(page)
    panel.get_by_role("button", name="Discard").click()
    expect(proposed).to_have_count(0)

    press(page, "p")
    panel.get_by_label("Invoice").fill("30")
    press(page, "Enter")
    expect(proposed).to_have_count(2)
    Planner(claude).do("block_time", start="today 9:00", end="today 10:00", reason="Dentist")
    expect(proposed.first).to_contain_text("Feature 10:00–12:00")
    expect(page.locator(".slot.blocked")).to_contain_text("Dentist")
    shown = [text.removesuffix(" Proposed") for text in proposed.all_text_contents()]
    assert person.blocks() == []
    panel.get_by_role("button", name="Apply the plan").click()
    expect(panel).to_be_hidden()
    expect(page.locator("[data-block]")).to_have_text(shown)
    assert len(person.blocks()) == 2


def test_a_phone_shows_one_day_and_what_is_at_risk(page, person):
    person.add("Feature", deadline="Tuesday 12:00", estimate_minutes=1200)
    person.schedule(person.add("Proofs", estimate_minutes=60), "Thursday 10:00")
    open_week(page)
    expect(page.get_by_role("link", name="At risk: Feature")).to_be_visible()
    expect(page.get_by_role("region", name="At risk")).to_contain_text("short for Tue 11 May, 12:00")
    assert_accessible(page)

    page.set_viewport_size(NARROW)
    expect(day(page, "Thu 13 May")).to_be_hidden()
    page.get_by_role("button", name="Thu 13").click()
    page.get_by_role("button", name="Proofs").click()
    page.get_by_role("textbox", name="When").fill("2027-05-17 15:00")
    page.get_by_role("button", name="Reschedule").click()
    page.get_by_role("button", name="Next week").click()
    expect(day(page, "Mon 17 May")).to_have_text("Proofs 15:00–16:00")


def test_a_block_keeps_its_length_when_the_clocks_change(page, person):
    person.schedule(person.add("Night shift", estimate_minutes=240), "2027-10-31 00:00")
    open_week(page, "2027-10-31")
    expect(day(page, "Sun 31 Oct")).to_have_text("Night shift 0:00–3:00")
    press(page, "j", "ArrowLeft", "Enter")
    expect(day(page, "Sat 30 Oct")).to_have_text("Night shift 0:00–4:00")

    visit(page, "week", "never")
    expect(page.get_by_role("alert")).to_contain_text("never")


def test_a_finger_moves_a_block_by_its_grip_only(page, person):
    person.schedule(person.add("Proofs", estimate_minutes=60), "today 10:00")
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    page.set_viewport_size(NARROW)
    open_week(page)
    block = page.get_by_role("button", name="Proofs")
    hour = page.locator(".slot").bounding_box()["height"]

    def swipe_down_an_hour(target):
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind, part in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            points = [{"x": x, "y": y + part * hour}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe_down_an_hour(block.locator(".move-grip"))
    expect(block).to_have_text("Proofs 11:00–12:00")
    swipe_down_an_hour(block)
    expect(page.locator(".outline")).to_be_hidden()
    assert person.blocks() == ["Proofs Mon 11:00-12:00"]


def test_one_occurrence_of_a_repeat_moves_alone(page, person):
    person.add("Pages", repeat="every weekday at 10", estimate_minutes=60)
    open_week(page)
    drag(page, day(page, "Wed 12 May").get_by_role("button"), "2027-05-12", 13.5)
    expect(day(page, "Wed 12 May")).to_have_text("Pages 13:00–14:00")
    expect(day(page, "Thu 13 May")).to_have_text("Pages 10:00–11:00")


def test_a_plan_moves_missed_work_and_on_saturday_offers_next_week(page, person, clock):
    person.schedule(person.add("Proofs", estimate_minutes=60), "today 9:00")
    clock.now += timedelta(hours=2)
    open_week(page)
    expect(day(page, "Mon 10 May")).to_have_text("Proofs 9:00–10:00")
    press(page, "p")
    expect(day(page, "Mon 10 May")).to_have_text("Proofs 11:00–12:00 Proposed")

    clock.now += timedelta(days=5)
    person.add("Column", estimate_minutes=30)
    page.get_by_role("button", name="Plan next week").click()
    expect(day(page, "Mon 17 May").locator(".proposed")).to_have_count(2)


def test_time_is_blocked_and_released(page, person):
    person.schedule(person.add("Feature", estimate_minutes=60), "Tuesday 14:00")
    open_week(page)
    press(page, "b")
    dialog = page.get_by_role("dialog", name="Block time")
    dialog.get_by_label("From").fill("sometime")
    press(page, "Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("cannot be read")
    dialog.get_by_label("From").fill("Tuesday afternoon")
    dialog.get_by_label("Reason").fill(MARKUP)
    press(page, "Enter")
    expect(page.locator(".slot.blocked")).to_contain_text(MARKUP)
    assert person.blocks() == ["Feature Tue 09:00-10:00"]

    page.get_by_role("button", name="Block time").click()
    assert_accessible(page)
    dialog.get_by_role("button", name="Release").click()
    expect(page.locator(".slot.blocked")).to_be_hidden()


def test_the_dialogs_read_dates_from_what_is_on_screen_and_show_them_first(page, person):
    person.schedule(person.add("Proofs", estimate_minutes=60), "2027-05-20 10:00")
    open_week(page, "2027-05-17")
    when = page.get_by_role("textbox", name="When")
    for words, understood, name, hours in (
        ("6pm", "Thu 20 May, 18:00", "Thu 20 May", "18:00–19:00"),
        ("Sunday 2-4pm", "Sun 23 May, 14:00–16:00", "Sun 23 May", "14:00–16:00"),
    ):
        press_enter(page.get_by_role("button", name="Proofs"))
        when.fill(words)
        expect(when).to_have_accessible_description(understood)
        press(page, "Enter")
        expect(day(page, name)).to_have_text(f"Proofs {hours}")
        expect(when).to_be_hidden()
    press_enter(page.get_by_role("button", name="Proofs"))
    page.get_by_role("textbox", name="Length").fill("1h 30m")
    take_time(page)
    press(page, "Enter")
    expect(page.get_by_text("Shortened")).to_be_visible()

    page.get_by_role("button", name="Block time").click()
    page.get_by_label("From").fill("Friday")
    expect(page.get_by_label("From")).to_have_accessible_description("Fri 21 May, all day")
    page.get_by_label("From").fill("Friday afternoon")
    expect(page.get_by_label("From")).to_have_accessible_description("Fri 21 May, 13:00–18:00")
    press(page, "Enter")
    expect(day(page, "Fri 21 May")).to_contain_text("Blocked")


def test_a_plan_counts_what_does_not_fit(page, person):
    person.do("block_time", start="this week")
    person.do("add_tasks", tasks=[{"title": f"Part {at}", "estimate_minutes": 60} for at in range(15)])
    open_week(page)
    press(page, "p")
    expect(page.get_by_role("heading", name="No room this week (15)")).to_be_visible()
    expect(page.get_by_text("And 3 more.")).to_be_visible()


def test_weeks_sentences_have_no_ids_and_give_long_work_in_hours(page, person):
    person.add("Pages", repeat="every weekday at 10", estimate_minutes=60)
    person.add("Book", estimate_minutes=12_000)
    open_week(page)
    take_time(page)
    press_enter(page.get_by_role("region", name="To schedule").get_by_role("button", name="Book"))
    page.keyboard.type("Tuesday 10am\n")
    page.get_by_role("button", name="Place it anyway").click()
    toasts = page.locator(".toasts")
    expect(toasts).to_contain_text("Scheduled")
    page.get_by_role("button", name="Block time").click()
    page.keyboard.type("Wednesday\n")
    expect(toasts).to_contain_text("the repeat “Pages” (Wed 12 May 10:00-11:00).")
    expect(toasts).not_to_contain_text("@")
    page.get_by_role("button", name="Plan my week").click()
    page.get_by_role("button", name="Apply the plan").click()
    expect(toasts).to_contain_text(re.compile(r"No room for \d+ h"))


def test_a_12_hour_clock_fits_and_a_phones_notices_leave_the_hours_on_screen(chromium, server, person):
    person.schedule(person.add("Proofs", estimate_minutes=120), "Tuesday 10:45")
    for at in range(4):
        person.add(f"Feature {at}", deadline="Friday", estimate_minutes=3000)
    with chromium.new_context(viewport=WIDE, locale="en-US") as context:
        page = context.new_page()
        page.goto(server.link(single_use=True))
        page.get_by_role("link", name="Week").click()
        times = page.locator(".slot small")
        expect(times).to_have_text(re.compile(r"10:45\sAM–12:45\sPM"))
        assert times.evaluate("it => it.scrollWidth <= it.clientWidth")
        hours = page.get_by_role("region", name="Calendar")
        lefts = page.locator(".week-ruler span").evaluate_all(
            "all => all.map(it => it.getBoundingClientRect().x)"
        )
        assert min(lefts) >= hours.bounding_box()["x"]
        page.set_viewport_size(NARROW)
        expect(hours).to_be_in_viewport(ratio=0.9)


def test_the_desks_sentences_follow_a_12_hour_clock_except_in_quotes(chromium, server, person):
    with chromium.new_context(viewport=WIDE, locale="en-US") as context:
        page = context.new_page()
        page.goto(server.link(single_use=True))
        page.get_by_role("link", name="Week").click()
        take_time(page)
        for words, said in (("Friday", "Fri 14 May"), ("Thursday 14:00-16:30", "Thu 13 May, 2–4:30 PM")):
            page.get_by_role("button", name="Block time").click()
            page.get_by_label("From").fill(words)
            page.get_by_label("Reason").fill("Was Mon 10 May 15:00")
            press(page, "Enter")
            sentence = page.get_by_text(f"Blocked {said} as “Was Mon 10 May 15:00”.")
            expect(sentence).to_be_visible()
        page.get_by_role("button", name="Dismiss").click()
        page.get_by_role("link", name="Activity").click()
        expect(sentence).to_be_visible()


def test_a_title_with_one_line_of_room_ends_in_an_ellipsis(page, person):
    person.schedule(person.add("Check the ferry figures", estimate_minutes=45), "Tuesday 10:00")
    open_week(page)
    expect(page.locator(".slot b")).to_have_css("text-overflow", "ellipsis")
    assert page.locator(".slot b").evaluate("it => it.scrollWidth > it.clientWidth")
