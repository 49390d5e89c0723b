"""The assistant's panel."""

from playwright.sync_api import expect

from tests.support import ok
from tests.support.browser import assert_accessible, press_enter, visit
from tests.support.scripted_model import Call, Status, Unfinished

TEXT = "The cold day ended.\n\nWe walked home.\n"
ADD = Call("add_tasks", {"tasks": [{"title": "Proofs"}]})


def open_panel(page):
    page.keyboard.press("Control+j")
    panel = page.get_by_role("complementary", name="Assistant")
    expect(panel.get_by_label("Message")).to_be_focused()
    return panel


def say(page, text):
    page.keyboard.insert_text(text)
    page.get_by_role("button", name="Send", exact=True).wait_for()
    page.keyboard.press("Enter")


def titles(desk):
    return [task["title"] for task in desk.call("find_tasks")["tasks"]]


def test_a_turn_reads_as_sentences_with_diffs_and_has_one_undo(page, desk, model_server):
    ok(desk.call("create_draft", {"title": "Trip", "text": TEXT}))
    rename = Call("update_draft", {"draft": "Trip", "brief": "A <b>short</b> walk"})
    model_server.will([Call("read_draft", {"draft": "Trip"}), Call("fly"), rename, ADD], "Both are **done**.")
    panel = open_panel(page)
    say(page, "Brief it, and add proofs")
    expect(panel.locator("strong")).to_have_text("done")
    expect(panel).to_contain_text("Read the draft “Trip”.")
    expect(panel.locator(".refused")).to_contain_text("Fly:")
    expect(panel.locator("ins").first).to_have_text("A <b>short</b> walk")
    undo = panel.get_by_role("button", name="Undo this turn…")
    undo.wait_for()
    assert_accessible(page)

    undo.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Proofs")
    press_enter(page.get_by_role("dialog").get_by_role("button", name="Undo"))
    expect(panel.get_by_role("button", name="Redo this turn…")).to_be_focused()
    assert (titles(desk), desk.call("read_draft", {"draft": "Trip"}).get("brief")) == ([], None)
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()


def test_what_the_model_says_stays_text_and_loads_nothing(page, model_server):
    model_server.will(
        "![pier](http://127.0.0.1:9/a.png) <img src='http://127.0.0.1:9/b.png'> [run](javascript:alert(1))\n"
        "[notes](https://example.com/?q=1)\n\n<script>throw 1</script>\n\n"
        "| a | b |\n|---|---|\n| | `<i>` |\n\n3. three\n\n" + "> " * 200 + "deep"
    )
    panel = open_panel(page)
    say(page, "<u>Hello</u>")
    expect(panel).to_contain_text("deep")
    for text in ("<u>Hello</u>", "[Image not loaded: pier]", "<img src=", "<script>throw 1</script>"):
        expect(panel).to_contain_text(text)
    expect(panel.locator("img, script, u")).to_have_count(0)
    expect(panel.get_by_role("link")).to_have_text("notes (example.com)")
    expect(panel.locator("td")).to_have_text(["", "<i>"])
    expect(panel.locator("ol")).to_have_attribute("start", "3")


def test_a_turn_outlasts_a_reload_and_is_stopped_and_picked_up(page, model_server):
    model_server.will(ADD, Unfinished("Once upon", "silent"), Status(401), "The end.")
    panel = open_panel(page)
    say(page, "Add proofs, and tell a tale")
    expect(panel).to_contain_text("Once")
    page.reload()
    page.get_by_role("navigation", name="Views").wait_for()
    open_panel(page)
    expect(panel).to_contain_text("Added task “Proofs”.")
    panel.get_by_role("button", name="Stop").click()
    expect(panel.locator(".said")).to_contain_text("Once")
    panel.get_by_role("button", name="Go on").click()
    expect(panel.get_by_role("alert")).to_contain_text("key")
    panel.get_by_role("button", name="Try again").click()
    expect(panel).to_contain_text("The end.")

    panel.get_by_role("button", name="New conversation").click()
    expect(panel).to_contain_text("What shall we work on?")
    panel.get_by_role("button", name="Earlier conversations").click()
    panel.get_by_role("button", name="Add proofs, and tell a tale").click()
    expect(panel).to_contain_text("The end.")


def test_a_pause_is_answered_in_place_or_in_the_inbox(page, desk, model_server):
    ids = [ok(desk.call(ADD.tool, ADD.arguments))["tasks"][0]["id"]]
    model_server.will(
        Call("trash_tasks", {"ids": ids}), "Left alone.", Call("trash_tasks", {"ids": ids}), "Gone."
    )
    visit(page, "approvals")
    panel = open_panel(page)
    say(page, "Bin it")
    expect(panel.get_by_role("region", name="Waiting for your yes")).to_contain_text("Proofs")
    assert_accessible(page)
    press_enter(panel.get_by_role("button", name="Decline"))
    expect(panel).to_contain_text("Left alone.")
    expect(panel.get_by_role("button", name="Send")).to_be_visible()
    assert titles(desk) == ["Proofs"]

    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    say(page, "Bin it after all")
    panel.get_by_role("button", name="Approve").wait_for()
    page.get_by_role("main").get_by_role("button", name="Approve").click()
    expect(panel).to_contain_text("Gone.")
    assert titles(desk) == []


def test_commands_are_offered_and_what_is_refused_stays_in_the_field(page, desk):
    ok(desk.call(ADD.tool, ADD.arguments))
    panel = open_panel(page)
    expect(panel).to_contain_text("No model is set.")
    page.keyboard.type("/")
    expect(panel.get_by_role("option", name="/tidy")).to_be_visible()
    assert_accessible(page)
    page.keyboard.type("un\n\n")
    expect(panel.get_by_role("button", name="Redo what this undid…")).to_be_visible()
    assert titles(desk) == []

    key = "sk-ant-api03-" + "aB3" * 12
    say(page, key)
    expect(panel.get_by_role("alert")).to_contain_text("This seems to hold a key")
    expect(panel.get_by_label("Message")).to_have_value(key)
    expect(panel.get_by_role("log")).not_to_contain_text(key)

    panel.get_by_label("Message").fill("Still there?")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(panel.get_by_label("Message")).to_have_value("Still there?")


def test_a_turn_that_is_approved_in_the_inbox_after_a_reload_goes_on(page, desk, model_server):
    ids = [ok(desk.call(ADD.tool, ADD.arguments))["tasks"][0]["id"]]
    model_server.will(Call("trash_tasks", {"ids": ids}), "Gone.")
    visit(page, "approvals")
    panel = open_panel(page)
    say(page, "Bin it")
    panel.get_by_role("button", name="Approve").wait_for()
    page.reload()
    page.get_by_role("main").get_by_role("button", name="Approve").click()
    expect(panel).to_contain_text("Gone.")


def test_the_panel_follows_the_settings(page, desk):
    panel = open_panel(page)
    expect(panel).to_contain_text("No model is set.")
    ok(desk.call("update_settings", {"model": "small", "model_url": "http://127.0.0.1:9/v1"}))
    expect(panel).not_to_contain_text("No model is set.")


def test_a_conversation_that_is_erased_leaves_the_panel(page, desk, model_server):
    model_server.will(Call("remember", {"fact": "Writes at dawn."}), "Noted.")
    panel = open_panel(page)
    say(page, "Remember that I write at dawn")
    expect(panel.get_by_role("button", name="Undo this turn…")).to_be_visible()
    ok(desk.call("forget_memories", {"ids": [desk.call("find_memories")["memories"][0]["id"]]}))
    expect(panel).to_contain_text("What shall we work on?")


def test_a_turns_warnings_go_when_it_is_undone(page, desk, model_server):
    ok(desk.call(ADD.tool, ADD.arguments))
    model_server.will(ADD, "Added.")
    panel = open_panel(page)
    say(page, "Add proofs")
    warning = panel.get_by_text("already has the title")
    expect(warning).to_be_visible()
    panel.get_by_role("button", name="Undo this turn…").click()
    page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    expect(warning).to_be_hidden()
