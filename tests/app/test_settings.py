"""The settings, and the first run."""

import zipfile

from playwright.sync_api import expect

from deskhand import Desk
from deskhand.archive.exporting import export
from deskhand.toolkit import Caller
from deskhand.toolkit.permissions.token_tools import issue_for_agent
from deskhand.web.server import serving
from tests.support import ok, refused
from tests.support.browser import NARROW, assert_accessible, press_enter, take_time, visit

CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:1
DTSTART:20270510T100000Z
DTEND:20270510T110000Z
SUMMARY:Editorial call
END:VEVENT
END:VCALENDAR
"""


def offers(page, text):
    """The actions on the toast that has this text."""
    toast = page.locator(".toast", has_text=text)
    expect(toast).to_be_visible()
    return toast.locator(".plain").all_inner_texts()


def test_a_first_run_is_four_optional_steps_by_keyboard_and_is_seen_once(chromium, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    with Desk.open(tmp_path / "new") as desk, serving(desk, 0) as server, chromium.new_context() as context:
        page = context.new_page()
        page.goto(server.link(single_use=True))
        expect(page.get_by_label("Time zone")).to_be_focused()
        assert_accessible(page)
        for typed, following in (("asia/shanghai", "Drafts folder"), (str(vault), "Model")):
            page.keyboard.press("Control+a")
            page.keyboard.insert_text(typed)
            page.keyboard.press("Enter")
            expect(page.get_by_label(following, exact=True)).to_be_focused()
            page.reload()
            expect(page.get_by_label(following, exact=True)).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_be_hidden()
        page.wait_for_function("() => localStorage.welcomed === 'yes'")
        settings = desk.call("get_settings")
        assert (settings["timezone"], settings["drafts_folder"]) == ("Asia/Shanghai", str(vault))


def test_hours_a_model_with_its_key_a_calendar_and_an_import(page, desk, tmp_path, kept_keys):
    take_time(page)
    visit(page, "settings")
    page.get_by_label("Working hours").fill("whenever")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("“whenever” cannot be read")
    expect(page.get_by_label("Working hours")).to_have_value("whenever")
    assert_accessible(page)
    page.get_by_label("Working hours").fill("Mon-Thu 10:00-16:00")
    page.keyboard.press("Enter")
    assert offers(page, "working hours") == []
    assert desk.call("get_settings")["working_hours"] == "Mon-Thu 10:00-16:00"

    page.get_by_role("link", name="Model").click()
    page.get_by_label("Model", exact=True).fill("small")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("who serves “small”")
    assert "model" not in desk.call("get_settings")
    page.get_by_label("Server address").fill("http://127.0.0.1:9/v1")
    page.get_by_label("Key", exact=True).fill("planted-key")
    page.keyboard.press("Enter")
    expect(page.get_by_text("There is a key for http://127.0.0.1:9")).to_be_visible()
    assert list(kept_keys.values()) == ["planted-key"]
    assert not any(b"planted-key" in file.read_bytes() for file in desk.path.glob("*.*"))
    page.get_by_role("button", name="Remove the key").click()
    expect(page.get_by_text("There is a key")).to_be_hidden()

    (tmp_path / "work.ics").write_text(CALENDAR, encoding="utf-8")
    page.get_by_role("link", name="Connections").click()
    page.get_by_label("Kind").select_option(label="WordPress")
    expect(page.get_by_label("User name")).to_have_attribute("required", "")
    expect(page.get_by_text("Application password: asked for in the next step.")).to_be_visible()
    page.get_by_label("Kind").select_option(label="Calendar, by link or file")
    page.get_by_label("Name").fill("work")
    (tmp_path / "home").mkdir(exist_ok=True)
    page.get_by_role("button", name="Choose a file…").click()
    expect(above := page.get_by_role("button", name="The folder above")).to_be_enabled()
    above.press("Enter")
    press_enter(page.get_by_role("button", name="work.ics"))
    expect(page.get_by_label("Address", exact=True)).to_have_value(str(tmp_path / "work.ics"))
    press_enter(page.get_by_role("button", name="Connect…"))
    page.get_by_role("dialog").locator("button.primary").click()
    expect(page.get_by_role("button", name="Disconnect work")).to_be_visible()
    assert offers(page, "Connected") == []
    assert [event["title"] for event in desk.call("get_agenda")["events"]] == ["Editorial call"]
    assert_accessible(page)
    page.get_by_role("button", name="Disconnect work").click()
    page.get_by_role("dialog").get_by_role("button", name="Disconnect").click()
    assert offers(page, "Removed") == []

    page.get_by_role("link", name="Import").click()
    rows = b"TYPE,CONTENT,PRIORITY,INDENT\ntask,Order ink,2,1\n"
    page.get_by_label("Todoist").set_input_files({"name": "Shop.csv", "mimeType": "text/csv", "buffer": rows})
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Order ink")
    assert desk.call("find_tasks")["total"] == 0
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".toast", has_text="Order ink").get_by_role("button", name="Undo")).to_be_visible()
    assert [(task["title"], task["list"]) for task in desk.call("find_tasks")["tasks"]] == [
        ("Order ink", "Shop")
    ]


def test_the_profile_an_agents_scopes_memories_and_the_trash(page, desk, claude):
    for title, things in (("One", ["ropes", "old charts"]), ("Two", ["lamps at night"])):
        text = " ".join(f"Sailors of the {thing} utilize {thing} well." for thing in things)
        ok(claude("create_draft", {"title": title, "text": text}))
        edits = [{"find": f"utilize {thing}", "replace": f"use {thing}"} for thing in things]
        ok(desk.call("edit_draft", {"draft": title, "edits": edits}))
    ok(desk.executor.call(Caller.assistant(), "remember", {"fact": "Writes best before noon."}))
    ok(
        desk.call(
            "trash_tasks",
            {"ids": [desk.call("add_tasks", {"tasks": [{"title": "<b>Old</b>"}]})["tasks"][0]["id"]]},
        )
    )

    take_time(page)
    visit(page, "settings", "profile")
    expect(page.get_by_role("region", name="Proposed rules")).to_contain_text("utilize")
    assert_accessible(page)
    page.get_by_role("button", name="Make it a hard limit").click()
    expect(page.get_by_role("listitem").filter(has_text="Spellings")).to_contain_text("Hard limit")
    page.get_by_label("About").fill("tone")
    page.get_by_label("Rule", exact=True).fill("Dry and exact.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem").filter(has_text="Dry and exact.")).to_contain_text("Preference")

    page.get_by_role("link", name="Agents").click()
    card = page.get_by_role("region", name="claude")
    with page.expect_response("**/update_agent"):
        card.get_by_label("Write, edit and trash drafts").click()  # It may show its tick until the answer.
    refused(claude("create_draft", {"title": "Three"}), "forbidden")
    assert_accessible(page)

    page.get_by_role("link", name="Memories").click()
    page.get_by_role("button", name="Forget “Writes best").click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.get_by_text("Nothing remembered")).to_be_visible()
    assert offers(page, "Erased") == []

    page.get_by_role("link", name="Trash").click()
    expect(page.get_by_role("listitem").filter(has_text="<b>Old</b>")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Erase all").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase all").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()


def test_private_folders_and_what_is_set_aside(page, desk, claude, tmp_path):
    ok(desk.call("create_draft", {"title": "Diary"}))
    (tmp_path / "Notes/Journal").mkdir(parents=True)
    (tmp_path / "Notes/Journal/Monday.md").write_bytes(b"Rain.")
    ok(desk.call("update_settings", {"drafts_folder": str(tmp_path / "Notes")}))
    assert ok(claude("find_drafts"))["total"] == 1

    visit(page, "settings")
    page.get_by_label("Private folders").fill("Journal")
    page.keyboard.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Journal")
    assert ok(claude("find_drafts"))["total"] == 0

    page.get_by_role("link", name="Trash").click()
    expect(page.get_by_role("region", name="Set aside")).to_contain_text("Diary.md")
    assert_accessible(page)
    page.get_by_role("button", name="Erase “Diary”").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    expect(page.get_by_role("region", name="Set aside")).to_be_hidden()
    assert (desk.path / "drafts/Diary.md").exists()


def test_erasing_a_drafts_past(page, desk, claude):
    made = ok(desk.call("create_draft", {"title": "Essay", "text": "Ann told me."}))
    ok(desk.call("edit_draft", {"draft": "Essay", "edits": [{"find": "Ann", "replace": "Someone"}]}))
    visit(page, "settings", "trash")
    page.get_by_label("Draft", exact=True).fill("Essay.md")
    page.get_by_role("button", name="Erase the past of “Essay”").click()
    page.get_by_role("dialog").get_by_role("button", name="Erase the past").click()
    expect(page.locator(".toast")).to_have_text("The past of “Essay” goes for good: 2 changes.")
    refused(claude("read_draft", {"draft": "Essay", "at": made["change_id"]}), "not_found")


def test_the_feeds_address_and_an_export(page, desk):
    ok(desk.call("add_tasks", {"tasks": [{"title": "Order ink", "deadline": "friday"}]}))
    visit(page, "settings", "connections")
    page.get_by_role("button", name="Make an address").click()
    address = page.locator(".snippet pre").inner_text()
    assert "SUMMARY:Due: Order ink" in page.request.get(address).text()
    page.get_by_role("button", name="Turn it off").click()
    expect(page.get_by_role("button", name="Make an address")).to_be_visible()
    assert page.request.get(address).status == 404

    visit(page, "settings", "import")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the desk").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"Order ink" in archive.read("records/tasks.jsonl")


def test_adding_a_rule_keeps_those_on_the_same_topic_and_changing_one_replaces_it_alone(page, desk):
    def save(key, value):
        page.get_by_label("About").fill(key)
        page.get_by_label("Rule", exact=True).fill(value)
        page.keyboard.press("Enter")
        expect(page.get_by_label("About")).to_have_value("")

    visit(page, "settings", "profile")
    save("banned_phrases", "delve")
    save("banned_phrases", "tapestry")
    save("spellings", "color -> colour")
    save("spelling", "gray -> grey")
    save("spelling", "British")
    values = page.locator(".settings-list p")
    expect(values).to_have_count(3)
    assert sorted(values.all_inner_texts()) == ["British", "color -> colour, gray -> grey", "delve, tapestry"]

    page.get_by_role("button", name="Change Banned phrases").click()
    expect(page.get_by_label("Rule", exact=True)).to_be_focused()
    save("banned_phrases", "tapestry")
    expect(values.filter(has_text="tapestry")).to_have_text("tapestry")
    assert len(desk.call("read_profile")["rules"]) == 3


def test_an_export_says_what_it_leaves_out(page, desk):
    ok(desk.call("create_draft", {"title": "Walk"}))
    (desk.path / "drafts" / "合同.pdf").write_bytes(b"%PDF")
    visit(page, "settings", "import")
    expect(page.get_by_text("It leaves out keys")).to_be_visible()
    page.get_by_role("button", name="Download the desk").click()
    expect(page.get_by_text("1 file of the drafts folder (合同.pdf)")).to_be_visible()


def test_a_path_in_quotes_is_read(page, tmp_path):
    (tmp_path / "work.ics").write_text(CALENDAR, encoding="utf-8")
    visit(page, "settings", "connections")
    page.get_by_label("Name").fill("work")
    page.get_by_label("Address", exact=True).fill(f'"{tmp_path / "work.ics"}"')
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Go ahead").click()
    expect(page.get_by_role("button", name="Disconnect work")).to_be_visible()


def test_an_import_takes_the_day_of_its_export_and_a_list(page, desk):
    visit(page, "settings", "import")
    rows = b"TYPE,CONTENT,DATE\ntask,Order ink,tomorrow\n"
    page.get_by_label("Todoist").set_input_files({"name": "Shop.csv", "mimeType": "text/csv", "buffer": rows})
    page.get_by_label("Exported on").fill("3 May")
    page.get_by_label("Into the list").fill("Errands")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("region", name="Preview")).to_be_hidden()
    [task] = desk.call("find_tasks")["tasks"]
    assert (task["list"], task["deadline"]) == ("Errands", "2027-05-04")


def test_an_archive_is_restored_and_what_it_permits_waits_for_a_yes(page, desk, tmp_path):
    with Desk.open(tmp_path / "old") as old:
        ok(old.call("create_draft", {"title": "Walk", "text": "Low tide."}))
        ok(old.call("update_settings", {"model": "small", "model_url": "http://127.0.0.1:9/v1"}))
        export(old, archive := tmp_path / "old.zip")
    visit(page, "settings", "import")
    region, chooser = page.get_by_role("region", name="Restore"), page.get_by_label("An archive that")
    chooser.set_input_files({"name": "a.zip", "mimeType": "application/zip", "buffer": b"Words"})
    expect(region.get_by_role("alert")).to_be_visible()

    chooser.set_input_files(archive)
    expect(page.get_by_role("dialog")).to_contain_text("the model small at http://127.0.0.1:9/v1")
    assert desk.call("find_drafts")["total"] == 0
    assert_accessible(page)
    page.get_by_role("button", name="Restore without these").click()
    expect(region).to_contain_text("These are not in force")
    assert (desk.call("find_drafts")["total"], desk.call("get_settings").get("model")) == (1, None)

    chooser.set_input_files(archive)
    page.get_by_role("button", name="Trust all of this").click()
    expect(region).to_contain_text("Confirmed")
    assert desk.call("get_settings")["model"] == "small"


def test_an_agent_shows_no_more_than_its_tokens_allow(page, desk, server):
    name = "a-nightly-script-" + "x" * 40
    with desk.executor.store.transaction("local", writable=True) as tx:
        token = issue_for_agent(tx, desk.executor.catalog, name, ["tasks:read"])
        tx.commit()
    tools = f"{server.address.rstrip('/')}/api/tools"
    assert page.request.post(f"{tools}/find_tasks", headers={"authorization": f"Bearer {token}"}, data={}).ok
    page.set_viewport_size(NARROW)
    visit(page, "settings", "agents")
    card = page.get_by_role("region", name=name)
    expect(card.locator("[name=scopes]:checked")).to_have_count(1)
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
    page.get_by_role("button", name="Revoke the token").click()
    page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(card).to_contain_text("Revoked")
    expect(card.locator("[name=scopes]:checked")).to_have_count(0)


def test_revoking_all_asks_first(page, desk, claude):
    ok(claude("find_tasks"))
    visit(page, "settings", "agents")
    page.get_by_role("button", name="Revoke all").click()
    ok(claude("find_tasks"))
    page.get_by_role("dialog").get_by_role("button", name="Revoke all").click()
    expect(page.get_by_role("region", name="claude")).to_contain_text("Revoked")
    refused(claude("find_tasks"), "forbidden")
