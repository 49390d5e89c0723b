"""Letting a client in from the browser: the consent page, and tokens in the settings."""

import httpx2
from playwright.sync_api import expect

from tests.support import ok, refused
from tests.support.browser import assert_accessible, visit
from tests.support.hosted import PASSWORD
from tests.support.oauth import StepByStep, bearing, query_of, real_client


def add_then_read_drafts(client):
    return client.call("add_tasks", {"tasks": [{"title": "Proofs"}]}), client.call("find_drafts")


def test_the_sdks_client_signs_in_through_the_consent_page(chromium, server, desk):
    with (
        real_client(server.address, add_then_read_drafts) as (address, outcome),
        chromium.new_context() as browser,
    ):
        page = browser.new_page()
        page.goto(address)
        expect(page.get_by_text("You are not signed in")).to_be_visible()
        browser.new_page().goto(server.link(single_use=True))
        page.bring_to_front()
        expect(page.get_by_role("heading", name="Let Claude work at your desk?")).to_be_visible()
        assert_accessible(page)
        page.get_by_label("Read drafts").uncheck()
        page.get_by_label("Its name").fill("assistant")
        page.get_by_role("button", name="Allow").click()
        expect(page.get_by_role("alert")).to_contain_text("No agent may take the name")
        page.get_by_label("Its name").fill("Claude on the web")
        page.get_by_role("button", name="Allow").click()
        added, read = outcome.result(timeout=90)
    ok(added)
    refused(read, "forbidden")
    assert desk.call("list_changes")["changes"][0]["actor"] == "Claude on the web"


def test_on_a_hosted_server_the_page_first_asks_for_the_password(chromium, cluster):
    person = cluster.person()
    with (
        real_client(cluster.url, add_then_read_drafts, era="legacy") as (address, outcome),
        chromium.new_context() as browser,
    ):
        page = browser.new_page()
        page.goto(address)
        page.get_by_label("Name").fill(person.name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Allow").click()
        assert all(map(ok, outcome.result(timeout=90)))
    assert person.desk.call("list_changes")["changes"][0]["actor"] == "Claude (remote)"


def test_a_clients_name_stays_text_and_a_no_grants_nothing(page, server, desk):
    back = f"{server.address}back"
    with httpx2.Client(base_url=server.address, timeout=60, trust_env=False) as http:
        client = StepByStep(http, None, client_name="<img src=x>\u202e", redirect_uris=[back])
        visit(page, "connect", client.ask()[:-5])
        expect(page.get_by_text("This request for access is not valid")).to_be_visible()
        visit(page, "connect", client.ask())
    expect(page.get_by_role("heading", level=1)).to_have_text("Let <img src=x> work at your desk?")
    page.get_by_role("button", name="Deny").click()
    page.wait_for_url(f"{back}*")
    assert query_of(page.url)["error"] == "access_denied"
    assert desk.call("list_agents")["agents"] == desk.call("list_tokens")["tokens"] == []


def test_a_token_is_made_narrowed_and_revoked_in_the_settings(page, server):
    def status(tool):
        return httpx2.post(
            f"{server.address}api/tools/{tool}", headers=bearing(token), timeout=60, trust_env=False
        ).status_code

    visit(page, "settings", "agents")
    section, dialog = page.get_by_role("region", name="Access over HTTP"), page.get_by_role("dialog")
    page.get_by_role("button", name="Make a token").click()
    dialog.get_by_label("Agent's name").fill("script")
    for scope in ("Read tasks", "See the history"):
        dialog.get_by_label(scope).check()
    dialog.get_by_role("button", name="Make it").click()
    token = dialog.locator("pre").first.inner_text()
    dialog.get_by_role("button", name="Done").click()
    expect(section).to_contain_text("Never used")
    assert (status("find_tasks"), status("list_changes"), status("find_drafts")) == (200, 200, 403)

    page.get_by_role("button", name="Narrow the token of script").click()
    dialog.get_by_label("See the history").uncheck()
    assert_accessible(page)
    dialog.get_by_role("button", name="Narrow").click()
    expect(dialog).to_be_hidden()
    expect(section).to_contain_text("Last used Mon 10 May")
    assert (status("find_tasks"), status("list_changes")) == (200, 403)

    page.get_by_role("button", name="Revoke the token of script").click()
    dialog.get_by_role("button", name="Revoke").click()
    expect(section.get_by_role("listitem")).to_have_count(0)
    assert status("find_tasks") == 401
