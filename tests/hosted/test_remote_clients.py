"""MCP and OAuth on two real workers, where no request goes to the one that took the last."""

import httpx2
import pytest
from mcp.shared.exceptions import MCPError

from deskhand.desk.catalog import CATALOG
from tests.support import ok, refused
from tests.support.mcp_client import ERAS, connect, over_http
from tests.support.oauth import StepByStep

ADD = {"tasks": [{"title": "Proofs"}]}


@pytest.fixture
def http(cluster):
    with httpx2.Client(base_url=cluster.url, timeout=120, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(("era", "code"), [("auto", None), ("legacy", "approval_required")])
def test_a_question_is_answered_at_the_other_worker_or_waits_for_the_person(cluster, era, code):
    person = cluster.person()
    with connect(over_http(cluster.url, person.token()), era=era, on_question=lambda _: "accept") as client:
        ids = [ok(client.call("add_tasks", ADD))["tasks"][0]["id"]]
        assert client.call("trash_tasks", {"ids": ids}).get("error", {}).get("code") == code
    assert person.desk.call("find_tasks")["total"] == (1 if code else 0)


@pytest.mark.parametrize("era", ERAS)
def test_every_tool_outside_a_tokens_scopes_is_unlisted_and_refused(cluster, era):
    with connect(over_http(cluster.url, cluster.person().token(scopes=[])), era=era) as client:
        offered = CATALOG.offered_to("agent")
        assert set(client.tools()) == {tool.name for tool in offered if tool.scope is None}
        for tool in offered:
            if tool.scope:
                assert refused(client.call(tool.name), "forbidden")["details"]["scope"] == tool.scope


def test_one_client_has_a_grant_of_each_person_who_lets_it_in(cluster, http):
    ann, bo = cluster.person(), cluster.person()
    client = StepByStep(http, ann.session)
    anns = client.refresh(client.sign_in()).json()
    client.session = bo.session
    bos = client.sign_in()
    with connect(over_http(cluster.url, anns["access_token"])) as connected:
        ok(connected.call("add_tasks", ADD))
        assert [each.desk.call("find_tasks")["total"] for each in (ann, bo)] == [1, 0]
        ids = {"ids": [ann.desk.call("list_tokens")["tokens"][0]["id"]]}
        refused(bo.desk.call("revoke_tokens", ids), "not_found")
        ok(ann.desk.call("revoke_tokens", ids))
        for _ in cluster.workers:
            with pytest.raises(MCPError, match="needs a valid token"):
                connected.call("find_tasks")
    assert client.call(bos).status_code == 200
