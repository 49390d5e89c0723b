"""The real server on loopback, driven by a real HTTP client."""

import json
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx2
import pytest

from deskhand.desk.catalog import CATALOG
from deskhand.toolkit.schemas.body_limits import MAX_BODY_BYTES, MAX_VALUES
from tests.support.command_line import DESKHAND, run_process
from tests.support.images import PNG

ADD = {"tasks": [{"title": "Proofs"}]}


def client_for(address, token=None):
    headers = {"authorization": f"Bearer {token}"} if token else {}
    return httpx2.Client(base_url=address, headers=headers, timeout=30, trust_env=False)


def sign_in(link):
    address, code = link.split("#link=")
    with client_for(address) as anyone:
        return anyone.post("/api/session", json={"link": code})


@pytest.fixture
def anyone(server):
    with client_for(server.address) as client:
        yield client


@pytest.fixture
def person(server):
    with client_for(server.address, sign_in(server.link(single_use=True)).json()["token"]) as client:
        yield client


@pytest.fixture
def agent(server, cli):
    token = cli("token", "script", "--scopes", "tasks:read,tasks:write").ok().out
    assert len(token.split()) == 1
    with client_for(server.address, token.strip()) as client:
        yield client


def routes(anyone):
    paths = anyone.get("/openapi.json").json()["paths"]
    open_to_all = [("get", "/api/session"), ("post", "/api/session"), ("get", "/health")]
    found = [(method, path) for path, methods in paths.items() for method in methods]
    return [route for route in found if route not in open_to_all]


def test_a_token_calls_tools_as_its_agent_within_its_scopes(agent, desk):
    assert agent.post("/api/tools/add_tasks", json=ADD).json()["summary"] == "Added task “Proofs”."
    assert agent.post("/api/tools/find_tasks").json() == desk.call("find_tasks")
    assert desk.call("list_changes")["changes"][0]["actor"] == "script"
    assert {tool["scope"] for tool in agent.get("/api/tools").json()["tools"]} == {
        None,
        "tasks:read",
        "tasks:write",
    }


def test_only_the_app_gets_the_persons_words(person, desk):
    given = {"tasks": [{"title": "Proofs", "deadline": "whenever"}]}
    for_a_script = person.post("/api/tools/add_tasks", json=given).json()
    assert for_a_script == desk.call("add_tasks", given)
    error = person.post("/api/tools/add_tasks", json=given, headers={"deskhand-reader": "app"}).json()[
        "error"
    ]
    assert for_a_script["error"]["message"].startswith("tasks[0].deadline: ")
    assert error["message"][1:].startswith("whenever")
    assert error["details"] == for_a_script["error"]["details"]


@pytest.mark.parametrize(
    ("tool", "body", "status", "code"),
    [
        ("find_drafts", b"{}", 403, "forbidden"),
        ("update_settings", b"{}", 404, "unknown_tool"),
        ("add_tasks", b"{broken", 400, "invalid_arguments"),
        ("add_tasks", b"\xff", 400, "invalid_arguments"),
        ("complete_tasks", b'{"ids": ["t7"]}', 404, "not_found"),
    ],
)
def test_a_failure_has_its_code_and_a_fitting_status(agent, tool, body, status, code):
    response = agent.post(f"/api/tools/{tool}", content=body)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


def test_every_tool_is_in_the_openapi_document_with_its_schemas(anyone):
    paths = anyone.get("/openapi.json").json()["paths"]
    for name, tool in CATALOG.tools.items():
        assert paths[f"/api/tools/{name}"]["post"]["requestBody"]["content"]["application/json"][
            "schema"
        ] == (tool.input_schema)


def test_every_route_needs_a_token_and_only_the_tools_take_an_agents(anyone, agent, server):
    link = {"authorization": f"Bearer {server.link(single_use=False).split('=')[1]}"}
    for method, path in routes(anyone):
        assert anyone.request(method, path).status_code == 401, path
        assert anyone.request(method, path, headers=link).status_code == 401, path
        if not path.startswith("/api/tools"):
            assert agent.request(method, path).status_code == 403, path


def test_an_agent_asks_and_only_the_person_answers(agent, person, desk):
    ids = [desk.call("add_tasks", ADD)["tasks"][0]["id"]]
    approve = "/api/approvals/{approval_id}/approve".format(
        **agent.post("/api/tools/trash_tasks", json={"ids": ids}).json()["error"]["details"]
    )
    assert agent.post(approve).status_code == 403
    assert desk.call("find_tasks")["total"] == 1
    assert "hunter2" not in person.post(approve, json={"secret": ["hunter2"]}).text
    assert person.post(approve).json()["summary"] == "Trashed task “Proofs”."


def test_a_token_is_stored_hashed_and_can_be_revoked(agent, cli, desk):
    token = agent.headers["authorization"].split()[1].encode()
    assert not any(token in file.read_bytes() for file in desk.path.iterdir() if file.is_file())
    assert cli("token", "Script", "--revoke").ok().out == "Revoked 1 token.\n"
    assert agent.post("/api/tools/find_tasks").status_code == 401


@pytest.mark.parametrize(
    "header",
    [
        {"host": "desk.example"},
        {"host": "localhost.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_session(person, header, desk):
    assert person.post("/api/tools/add_tasks", json=ADD, headers=header).status_code == 403
    assert person.get("/", headers=header).status_code == 403
    assert desk.call("find_tasks")["total"] == 0


def test_an_oversized_body_is_refused_before_it_is_sent(person, server):
    place = urlsplit(server.address)
    head = f"POST /api/tools/add_tasks HTTP/1.1\r\nHost: {place.netloc}\r\n"
    head += f"Content-Length: {MAX_BODY_BYTES + 1}\r\n"
    with socket.create_connection((place.hostname, place.port), timeout=30) as connection:
        connection.sendall(f"{head}Authorization: {person.headers['authorization']}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("value", [0, [], "\\", '"', {"a": "b"}], ids=repr)
def test_a_body_of_too_many_values_is_refused_unparsed(person, value):
    dense = [value] * MAX_VALUES
    for path, body in (
        ("/api/tools/add_tasks", {"tasks": dense}),
        ("/api/tools/add_tasks", {"tasks": json.dumps([*dense, value])}),
        ("/api/assistant/messages", {"text": dense}),
    ):
        answer = person.post(path, json=body)
        assert (answer.status_code, answer.json()["error"]["details"]["limit"]) == (413, MAX_VALUES)


def test_what_is_inside_a_text_or_a_file_is_no_value(person, desk):
    text = '[{"a\\", ' * MAX_VALUES + "\\"
    assert person.post("/api/tools/create_draft", json={"text": text, "title": "Data"}).status_code == 200
    assert (desk.path / "drafts" / "Data.md").read_text(encoding="utf-8").strip() == text
    commas = b"," * (MAX_VALUES + 1)
    assert person.post("/api/images?draft=Data", content=PNG + commas).status_code == 200
    assert person.post("/api/imports/taskwarrior?name=a.json", content=commas).status_code == 400


def test_a_body_nested_too_deeply_is_a_bad_argument(person):
    for path in ("/api/tools/add_tasks", "/api/assistant/messages"):
        answer = person.post(path, content=b"[" * 100_000, headers={"content-type": "application/json"})
        assert (answer.status_code, answer.json()["error"]["code"]) == (400, "invalid_arguments")


def test_the_page_allows_no_outside_source(anyone):
    policy = anyone.get("/").headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert not any(word in policy for word in ("unsafe", "http", "*"))


def test_a_key_is_not_said_to_be_gone_from_a_keyring_that_cannot_be_used(person, desk):
    desk.call("update_settings", {"model": "small", "model_url": "http://127.0.0.1:9/v1"})
    assert "keyring cannot be used" in person.delete("/api/model-key").json()["error"]["message"]


def test_a_session_expires(person, clock):
    clock.advance(days=31)
    assert person.post("/api/tools/find_tasks").status_code == 401


def test_another_process_and_an_editor_on_disk_are_heard_of(person, desk):
    file = desk.path / "drafts" / desk.call("create_draft", {"title": "Tides", "text": "One.\n"})["path"]
    with person.stream("GET", "/api/events") as response:
        events = (json.loads(line[6:]) for line in response.iter_lines() if line)
        next(events)
        changed = (each["tables"] for each in events if each["tables"])  # The others only keep it open.
        run_process("call", "add_tasks", json.dumps(ADD), "--as", "claude").ok()
        assert next(changed) == ["tasks"]
        file.write_text("One. Two.\n", encoding="utf-8")
        assert next(changed) == ["drafts"]


def test_a_long_job_is_heard_of_until_it_ends(person, server):
    with person.stream("GET", "/api/events") as response:
        heard = (json.loads(line[6:]).get("progress") for line in response.iter_lines() if line)
        with server.desk.executor.progress.job(server.desk.owner, "Taking in notes", 2000):
            assert next(filter(None, heard)) == "Taking in notes: 0 of 2,000…"
        assert None in heard


def test_serve_prints_an_address_that_signs_in_until_it_stops(tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*DESKHAND, "serve", "--port", "0"], **pipes) as process:
        try:
            link = process.stdout.readline().strip()
            assert [sign_in(link).status_code for _ in range(2)] == [200, 200]
            taken = run_process("serve", "--port", urlsplit(link).port)
            assert (taken.status, "Choose another" in taken.err) == (1, True)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 0


def test_headers_that_never_end_are_cut_off(server):
    """One byte past the bound, so that the server has read all that was sent when it closes."""
    start = b"GET /api/health HTTP/1.1\r\nHost: 127.0.0.1\r\nFiller: "
    with socket.create_connection(("127.0.0.1", urlsplit(server.address).port), timeout=30) as connection:
        connection.sendall(start.ljust(64 * 2**10 + 1, b"x"))
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
