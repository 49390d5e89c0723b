"""The publish dialog, and a publish that an agent asks for."""

import threading

import pytest
from playwright.sync_api import expect

from tests.publishing.support import Author, Proxy, Request, lose_answer
from tests.support import ok, refused
from tests.support.browser import assert_accessible, press_enter, take_time, visit
from tests.support.editor import Editor, edit
from tests.support.images import png
from tests.support.mowen import quick_mowen
from tests.support.wordpress import running_wordpress

TEXT = "Low *tide*. %%Ask Mum.%%\n\n![The pier](pier.png)\n"


@pytest.fixture
def mowen(desk, monkeypatch):
    """Connected as `blog`, by way of its `proxy`."""
    author = Author(desk, monkeypatch)
    author.save(png(), "pier.png")
    with quick_mowen() as mowen, Proxy(mowen.url) as mowen.proxy:
        ok(author.connect("mowen", mowen.proxy.url, mowen.key))
        mowen.proxy.mend()
        yield mowen


def open_dialog(page):
    press_enter(page.get_by_role("button", name="Publish", exact=True))
    return page.get_by_role("dialog", name="Publish")


def press(dialog, name):
    button = dialog.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled()
    button.press("Enter")


def privacies(mowen):
    return [note.privacy for note in mowen.notes.values()]


def test_a_piece_is_shown_sent_with_a_typed_key_and_taken_down(page, desk, mowen, monkeypatch):
    monkeypatch.delenv("DESKHAND_SECRET_BLOG")
    editor = Editor.on_new(page, desk, TEXT + "\nTK\n")
    dialog = open_dialog(page)
    expect(dialog.get_by_role("alert")).to_contain_text("not ready")
    expect(dialog.get_by_role("button", name="Publish")).to_be_disabled()
    ok(desk.call("edit_draft", edit(editor.id, "TK", "The end.")))
    dialog.get_by_role("radio", name="Public").press("Space")
    expect(dialog).to_contain_text("as a new public post, uploading 1 image")
    piece = dialog.get_by_role("region", name="As it will appear")
    expect(piece.get_by_role("img", name="The pier")).to_have_js_property("naturalWidth", 4)
    expect(piece).not_to_contain_text("Mum")

    press(dialog, "Publish")
    expect(dialog.get_by_label("Key for")).to_be_focused()
    assert_accessible(page)
    assert (mowen.proxy.requests, desk.call("list_approvals")["approvals"]) == ([], [])
    may_upload = threading.Event()
    mowen.proxy.on(Request.is_upload, lambda _, forward: may_upload.wait(60) and forward())
    page.keyboard.type(f"{mowen.key}\n")
    expect(dialog.get_by_role("status")).to_contain_text("pier.png")
    may_upload.set()
    expect(dialog.get_by_role("link", name="Open the post")).to_be_visible()
    assert privacies(mowen) == ["public"]
    assert not any(mowen.key.encode() in file.read_bytes() for file in desk.path.rglob("*") if file.is_file())

    monkeypatch.setenv("DESKHAND_SECRET_BLOG", mowen.key)
    press(dialog, "Done")
    expect(open_dialog(page)).to_contain_text("there is nothing to send")
    press(dialog, "Unpublish…")
    press(dialog, "Unpublish")
    expect(dialog).to_contain_text("is now private")
    assert privacies(mowen) == ["private"]


def test_only_what_was_shown_is_sent_and_a_lost_answer_makes_no_second_post(page, desk, mowen):
    editor = Editor.on_new(page, desk, "Low tide.\n")
    dialog = open_dialog(page)
    expect(dialog).to_contain_text("as a new private post")

    edits = [edit(editor.id, "Low", "---\ntags: flood\n---\nHigh")]

    def edit_first(route):
        if not route.request.post_data_json.get("dry_run") and edits:
            ok(desk.call("edit_draft", edits.pop()))
        route.continue_()

    page.route("**/publish_draft", edit_first)
    press(dialog, "Publish")
    expect(dialog.get_by_role("alert")).to_contain_text("Things have changed since this was shown")
    expect(dialog).to_contain_text("High tide.")
    expect(dialog.locator(".manifest")).to_contain_text("flood")  # It is read apart from the piece.
    assert mowen.proxy.requests == []

    mowen.proxy.on(Request.is_create, lose_answer)
    press(dialog, "Publish")
    expect(dialog.locator(".lost-post").get_by_role("alert")).to_contain_text("may have made a private post")
    [note] = mowen.notes
    dialog.get_by_label("The post's address").fill(note)
    page.keyboard.press("Enter")
    press(dialog, "Update")
    expect(dialog).to_contain_text("Updated “Trip”")
    assert list(mowen.notes) == [note]


def test_an_agents_request_and_a_command_show_the_piece(page, desk, claude, mowen, monkeypatch):
    ok(desk.call("create_draft", {"title": "Trip", "text": TEXT}))
    ok(desk.call("update_agent", {"name": "claude", "scopes": ["publish"]}))
    refused(claude("publish_draft", {"draft": "Trip"}), "approval_required")
    monkeypatch.delenv("DESKHAND_SECRET_BLOG")
    visit(page, "approvals")
    expect(page.get_by_role("region", name="As it will appear").locator("em")).to_have_text("tide")
    page.get_by_role("button", name="Approve").click()
    page.get_by_label("Key for").fill(mowen.key)
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert privacies(mowen) == ["private"]

    monkeypatch.setenv("DESKHAND_SECRET_BLOG", mowen.key)
    page.keyboard.press("Control+j")
    panel = page.get_by_role("complementary", name="Assistant")
    panel.get_by_label("Message").fill("/publish Trip: public")
    page.keyboard.press("Enter")
    panel.get_by_role("button", name="Approve").click()
    expect(panel.get_by_role("link", name="Open it")).to_be_visible()
    assert privacies(mowen) == ["public"]


def test_the_dialog_starts_from_the_post_as_it_is_under_any_name(page, desk, monkeypatch):
    author = Author(desk, monkeypatch)
    with running_wordpress() as site:
        ok(author.connect("wordpress", site.url, site.passwords["author"], "author"))
        editor = Editor.on_new(page, desk, "Low tide.\n")
        ok(author.publish(draft=editor.id, visibility="public"))
        ok(desk.call("disconnect_integration", {"name": "blog"}))
        for name in ("notes", "second"):
            ok(author.connect("wordpress", site.url, site.passwords["author"], "author", name=name))
        ok(desk.call("edit_draft", edit(editor.id, "Low", "High")))

        dialog = open_dialog(page)
        expect(dialog.get_by_role("radio", name="Public")).to_be_checked()
        dialog.get_by_label("Publish to").select_option("second")
        page.keyboard.press("Tab")
        expect(dialog).to_contain_text("Update the public post “Trip” on “second”")
        expect(dialog.get_by_role("radio", name="Public")).to_be_checked()
        press(dialog, "Update")
        press(dialog, "Done")
        assert site.post["status"] == "publish"

        site.api("DELETE", f"posts/{site.post['id']}")
        expect(open_dialog(page)).to_contain_text("Its post is in the site's trash")
        press(dialog, "Update")
        press(dialog, "Done")
        assert site.post["status"] == "publish"


def test_a_hanging_site_holds_no_dialog_and_the_outcome_is_still_told(page, desk, mowen):
    Editor.on_new(page, desk, "Low tide.\n")
    take_time(page)
    may_answer = threading.Event()
    mowen.proxy.on(Request.is_create, lambda _, forward: may_answer.wait(60) and forward())
    dialog = open_dialog(page)
    press(dialog, "Publish")
    press(dialog, "Go on in the background")
    expect(dialog).to_be_hidden()
    may_answer.set()
    expect(page.locator(".toast")).to_contain_text("Published “Trip”")
    expect(page.locator(".toast .plain")).to_have_text(["Open"])


def test_a_stale_request_to_publish_says_so_and_leads_to_its_own_site(page, desk, claude, mowen, monkeypatch):
    ok(Author(desk, monkeypatch).connect("mowen", mowen.proxy.url, mowen.key, name="second"))
    ok(desk.call("create_draft", {"title": "Trip", "text": "Low tide."}))
    refused(claude("publish_draft", {"draft": "Trip", "to": "second"}), "approval_required")
    visit(page, "approvals")
    expect(page.get_by_role("region", name="As it will appear")).to_contain_text("Low tide.")
    ok(desk.call("edit_draft", edit("Trip", "Low", "High")))
    expect(page.get_by_role("alert")).to_contain_text("Things have changed")
    expect(page.get_by_role("button", name="Approve")).to_be_disabled()
    page.get_by_role("button", name="See how it stands…").click()
    expect(page.get_by_label("Publish to")).to_have_value("second")


def test_after_a_wrong_password_another_can_be_typed(page, desk, kept_keys):
    with running_wordpress() as site:
        visit(page, "settings", "connections")
        page.get_by_label("Kind").select_option(label="WordPress")
        for name, text in (("name", "blog"), ("url", site.url), ("username", "author")):
            page.locator(f"#field-{name}").fill(text)
        page.keyboard.press("Enter")
        dialog = page.get_by_role("dialog")
        dialog.get_by_label("password").fill("wrong")
        press(dialog, "Go ahead")
        expect(dialog.get_by_role("alert")).to_be_visible()
        dialog.get_by_label("password").fill(site.passwords["author"])
        press(dialog, "Go ahead")
        expect(page.get_by_role("button", name="Disconnect blog")).to_be_visible()
    assert list(kept_keys.values()) == [site.passwords["author"]]
    assert desk.call("list_approvals")["approvals"] == []


def test_a_request_to_trash_a_published_draft_says_that_the_post_stays(
    page, desk, claude, mowen, monkeypatch
):
    ok(desk.call("create_draft", {"title": "Walk", "text": "Low tide."}))
    ok(Author(desk, monkeypatch).publish())
    refused(claude("trash_drafts", {"drafts": ["Walk"]}), "approval_required")
    visit(page, "approvals")
    expect(page.get_by_role("article")).to_contain_text("What was published stays on blog.")


def test_a_connection_without_its_key_is_not_listed_as_working(page, mowen, monkeypatch):
    monkeypatch.delenv("DESKHAND_SECRET_BLOG")
    visit(page, "settings", "connections")
    expect(page.get_by_role("listitem").filter(has_text="blog")).to_contain_text("Not working")


def test_a_hanging_connection_is_left_and_returns_to_say_that_it_failed(page, mowen):
    may_fail = threading.Event()
    mowen.proxy.on(lambda _: True, lambda *_: may_fail.wait(60) and (401, {}, b"{}"))
    visit(page, "settings", "connections")
    page.get_by_label("Name").fill("work")
    page.get_by_label("Address", exact=True).fill(mowen.proxy.url)
    page.keyboard.press("Enter")
    press(dialog := page.get_by_role("dialog"), "Go ahead")
    press(dialog, "Go on in the background")
    expect(dialog).to_be_hidden()
    may_fail.set()
    expect(dialog.get_by_role("alert")).to_contain_text("refused access")
