import json

import pytest
from mcp.shared.exceptions import MCPError

from deskhand.mcp import McpServer
from deskhand.toolkit import Refusal
from tests.support import ok, refused
from tests.support.cards import CardApp
from tests.support.mcp_client import ERAS, connect, in_process

pytestmark = pytest.mark.parametrize("era", ERAS)


@pytest.fixture
def app(tmp_path, clock):
    with CardApp(tmp_path / "store.db", clock) as app:
        app.person.set(title="Tide table")
        yield app


def test_hints_and_titles_follow_from_the_metadata(app, era):
    with connect(in_process(app.executor), era=era) as client:
        tools = client.tools()
    hints = {
        name: (a.read_only_hint, a.destructive_hint, a.idempotent_hint, a.open_world_hint)
        for name, a in ((name, tool.annotations) for name, tool in tools.items())
    }
    assert hints["find_cards"] == (True, False, True, False)
    assert hints["set_cards"] == (False, False, True, False)
    assert hints["trash_card"] == (False, True, True, False)
    assert hints["mail_card"] == (False, True, False, True)
    assert tools["trash_card"].title == "Trash card"
    assert "update_agent" not in tools


def test_a_call_is_journaled_under_the_clients_own_name(app, era):
    with connect(in_process(app.executor), name="Cursor", era=era) as client:
        change_id = ok(client.call("set_cards", {"cards": [{"id": "k", "x": 1}]}))["change_id"]
    newest = app.person.do("list_changes")["changes"][0]
    assert (newest["id"], newest["actor"]) == (change_id, "Cursor")


def test_a_given_name_wins_over_the_clients(app, era):
    with connect(in_process(app.executor, agent="claude"), name="Cursor", era=era) as client:
        ok(client.call("set_cards", {"cards": [{"id": "k", "x": 1}]}))
    assert app.person.do("list_changes")["changes"][0]["actor"] == "claude"


@pytest.mark.parametrize("name", ["person", "Assistant"])
def test_no_client_can_take_a_reserved_name(app, era, name):
    with pytest.raises(Refusal):
        McpServer(app.executor, name="test", agent=name)
    with connect(in_process(app.executor), name=name, era=era) as client:
        refused(client.call("set_cards", {"cards": [{"id": "k", "x": 1}]}), "forbidden")
        with pytest.raises(MCPError, match="No agent may take the name"):
            client.tools()


def test_a_tool_that_is_not_listed_is_refused_too(app, era):
    with connect(in_process(app.executor, scopes=["cards:read"]), era=era) as client:
        assert set(client.tools()) == {"find_cards", "mail_card", "get_approval"}
        assert refused(client.call("trash_card", {"id": "k"}), "forbidden")["details"] == {
            "scope": "cards:write"
        }
        refused(client.call("update_agent", {"name": "claude", "waivers": ["trash_card"]}), "unknown_tool")


def test_narrowing_an_agent_holds_from_its_next_call(app, era):
    with connect(in_process(app.executor), era=era) as client:
        ok(client.call("find_cards"))
        app.person.do("update_agent", name="claude", clear=["scopes"])
        refused(client.call("find_cards"), "forbidden")
        assert set(client.tools()) == {"get_approval"}


@pytest.mark.parametrize(
    ("action", "code"), [("accept", None), ("decline", "denied"), ("cancel", "approval_required")]
)
def test_elicitation_settles_a_destructive_call(app, era, action, code):
    questions = []
    with connect(
        in_process(app.executor), era=era, on_question=lambda q: questions.append(q) or action
    ) as client:
        result = client.call("trash_card", {"id": "k"})
    assert questions == ["claude asks: Trash card “Tide table”."]
    assert result.get("error", {}).get("code") == code
    assert app.value("trashed") is (action == "accept")
    assert len(app.person.do("list_approvals")["approvals"]) == (action == "cancel")


@pytest.mark.parametrize("action", ["accept", "decline", "cancel"])
@pytest.mark.parametrize("is_yes", [True, False])
def test_an_answer_given_elsewhere_while_the_question_is_open_is_the_outcome(app, era, action, is_yes):
    def answer_elsewhere_first(_):
        (waiting,) = (each["approval_id"] for each in app.person.do("list_approvals")["approvals"])
        ok(app.executor.approve(waiting, by="person") if is_yes else app.executor.deny(waiting))
        return action

    with connect(in_process(app.executor), era=era, on_question=answer_elsewhere_first) as client:
        result = client.call("trash_card", {"id": "k"})
    assert (result.get("summary") or result["error"]["code"]) == (
        "Trashed card “Tide table”." if is_yes else "denied"
    )
    assert (app.value("trashed"), app.person.do("list_approvals")["approvals"]) == (is_yes, [])


def test_a_no_says_what_was_refused_and_stores_no_preview(app, era):
    with connect(in_process(app.executor), era=era, on_question=lambda _: "decline") as client:
        details = refused(client.call("trash_card", {"id": "k"}), "denied")["details"]
    assert details["preview"]["summary"] == "Trash card “Tide table”."
    assert "Tide" not in str(app.person.do("get_approval", approval_id=details["approval_id"]))


def test_a_yes_to_an_outdated_question_is_stale(app, era):
    def add_a_child_then_accept(_):
        app.person.set("child", parent="k")
        return "accept"

    with connect(in_process(app.executor), era=era, on_question=add_a_child_then_accept) as client:
        refused(client.call("trash_card", {"id": "k"}), "stale")
    assert app.value("trashed") is False


def test_without_elicitation_the_call_waits_for_the_person(app, era):
    with connect(in_process(app.executor), era=era) as client:
        approval = {"approval_id": client.call("trash_card", {"id": "k"})["error"]["details"]["approval_id"]}
        assert client.call("get_approval", approval)["state"] == "pending"
        ok(app.executor.approve(approval["approval_id"], by="person"))
        assert client.call("get_approval", approval)["result"]["summary"] == "Trashed card “Tide table”."


def test_an_outward_call_is_never_put_to_the_client(app, era):
    with connect(in_process(app.executor), era=era, on_question=lambda _: "accept") as client:
        refused(client.call("mail_card", {"id": "k"}), "approval_required")
        assert ok(client.call("mail_card", {"id": "k", "dry_run": True}))["preview"] == {"text": ""}
    assert app.outbox == []


def test_a_made_up_request_state_approves_nothing(app, era):
    with connect(in_process(app.executor), era=era) as client:
        approval_id = client.call("trash_card", {"id": "k"})["error"]["details"]["approval_id"]
        forged = {"request_state": approval_id, "input_responses": {"approve": {"action": "accept"}}}
        with pytest.raises(MCPError):
            client.request("call_tool", "trash_card", {"id": "k"}, **forged)
    assert app.value("trashed") is False


def test_arguments_are_forgiven_as_on_any_surface(app, era):
    with connect(in_process(app.executor), era=era) as client:
        ok(client.call("set_cards", {"cards": json.dumps([{"id": "k", "x": "3", "title": None}])}))
    assert (app.value("x"), app.value("title")) == (3, "Tide table")
