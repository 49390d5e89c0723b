"""Who did what, and taking it back."""

from dataclasses import replace

from playwright.sync_api import expect

from deskhand.toolkit import Caller
from tests.support import ok
from tests.support.browser import assert_accessible, press_enter, take_time, visit

TEXT = "The cold day ended.\n\nWe walked home.\n"


def add(call, title):
    return ok(call("add_tasks", {"tasks": [{"title": title}]}))


def edit(call, find, replace):
    ok(call("edit_draft", {"draft": "Trip", "edits": [{"find": find, "replace": replace}]}))


def text_of(desk):
    return desk.call("read_draft", {"draft": "Trip"})["text"]


def titles(desk):
    return sorted(task["title"] for task in desk.call("find_tasks")["tasks"])


def test_one_change_is_opened_undone_and_redone_by_keyboard(page, desk, claude):
    ok(claude("create_draft", {"title": "Trip", "text": TEXT}))
    edit(desk.call, "walked", "ran")
    visit(page, "activity")
    expect(page.get_by_role("button", name="Added draft “Trip”")).to_be_visible()
    edit(claude, "cold", "<b>icy</b>")
    row = page.get_by_role("button", name="icy")
    row.wait_for()
    page.keyboard.press("j")
    expect(row).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".change-details ins")).to_have_text("<b>icy</b>")
    expect(page.locator(".change-details del")).to_have_text("cold")
    assert_accessible(page)

    for way, text in (("Undo", "The cold day ended."), ("Redo", "The <b>icy</b> day ended.")):
        press_enter(page.get_by_role("button", name=f"{way} this change…"))
        dialog = page.get_by_role("dialog")
        expect(dialog.locator("ins")).to_be_visible()
        press_enter(dialog.get_by_role("button", name=way))
        expect(dialog).to_be_hidden()
        assert text_of(desk) == f"{text}\n\nWe ran home.\n"


def test_an_agents_afternoon_goes_back_and_the_writers_words_stay(page, desk, claude, clock):
    ok(claude("create_draft", {"title": "Trip", "text": TEXT}))
    add(claude, "Morning")
    clock.advance(hours=5)
    add(claude, "Afternoon")
    edit(claude, "cold", "icy")
    edit(claude, "walked", "strolled")
    edit(desk.call, "strolled", "limped")
    visit(page, "activity")
    page.get_by_role("button", name="limped").wait_for()
    page.keyboard.press("u")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_label("Done by")).to_have_value("claude")
    press_enter(dialog.get_by_role("button", name="Since lunch"))
    goes_back = dialog.get_by_role("region", name="Goes back")
    expect(goes_back).not_to_contain_text("Morning")
    expect(goes_back).to_contain_text("Afternoon")
    expect(dialog.get_by_role("region", name="Kept")).to_contain_text("limped")
    expect(dialog.get_by_role("region", name="Kept")).to_contain_text("You changed this passage")
    assert_accessible(page)
    assert titles(desk) == ["Afternoon", "Morning"]

    press_enter(dialog.get_by_role("button", name="Undo"))
    expect(dialog).to_be_hidden()
    assert (titles(desk), text_of(desk)) == (["Morning"], "The cold day ended.\n\nWe limped home.\n")


def test_a_time_that_cannot_be_read_undoes_nothing(page, claude):
    add(claude, "Proofs")
    visit(page, "activity")
    page.get_by_role("button", name="Undo an agent's work…").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Since").fill("the flood")
    expect(dialog.get_by_role("alert")).to_contain_text("the flood")
    expect(dialog.get_by_role("button", name="Undo")).to_be_disabled()


def test_the_list_is_narrowed_to_one_actor_and_paged(page, desk, claude):
    add(claude, "Theirs")
    for number in range(55):
        add(desk.call, f"Mine {number}")
    visit(page, "activity")
    page.get_by_role("button", name="Older").click()
    expect(page.get_by_role("button", name="Mine 54")).to_be_hidden()
    page.get_by_label("Who").select_option("claude")
    expect(page.locator(".change-group")).to_have_count(1)
    expect(page.locator(".change-group")).to_contain_text("Theirs")
    page.get_by_label("Who").select_option("Assistant")
    expect(page.get_by_text("No changes to show")).to_be_visible()


def test_a_turn_is_counted_whole_though_it_fills_more_than_a_page(page, desk):
    in_turn = replace(Caller.assistant(), group="turn")
    for number in range(60):
        ok(desk.executor.call(in_turn, "add_tasks", {"tasks": [{"title": f"Page {number}"}]}))
    visit(page, "activity")
    expect(page.get_by_role("button", name="One turn, 60 changes")).to_be_visible()
    expect(page.get_by_text("and 10 more")).to_be_visible()


def test_the_words_on_the_buttons_can_be_typed_as_a_time(page, desk, claude, clock):
    add(claude, "Morning")
    clock.advance(hours=5)
    add(claude, "Afternoon")
    visit(page, "activity")
    page.get_by_role("button", name="Undo an agent's work…").click()
    page.get_by_label("Since", exact=True).fill("since lunch")
    expect(page.get_by_role("region", name="Goes back").locator("b")).to_have_text(["Afternoon"])


def test_a_warning_goes_with_the_undo_of_its_cause(page, desk):
    ok(desk.call("create_draft", {"title": "Trip"}))
    ok(desk.call("trash_drafts", {"drafts": ["Trip"]}))
    ok(desk.call("create_draft", {"title": "Trip"}))
    take_time(page)
    visit(page, "settings", "trash")
    page.get_by_role("button", name="Restore “Trip”").click()
    expect(page.locator(".toast.warning")).to_contain_text("Another file is named")
    page.locator(".toast").get_by_role("button", name="Undo").click()
    expect(page.locator(".toast").get_by_role("button", name="Redo")).to_be_visible()
    expect(page.locator(".toast.warning")).to_have_count(0)
