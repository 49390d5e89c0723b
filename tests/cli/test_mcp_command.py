"""`deskhand mcp` as a process of its own."""

import json
import os
import socket
import subprocess
import sys

import pytest
from mcp import StdioServerParameters

from tests.support import ok, refused
from tests.support.mcp_client import ERAS, connect, over_stdio

NOISY_SERVER = """
import os, sys
from deskhand.mcp import McpServer
from deskhand.toolkit import EVERYONE, Catalog, Context, Executor, tool

@tool(effect="read", idempotent=True, scope=None, audience=EVERYONE)
def chatter(ctx: Context) -> None:
    '''Print.'''
    print("noise")
    os.write(1, b"more noise")
    assert os.read(0, 100) == b""

McpServer(Executor(Catalog([chatter]), sys.argv[1]), name="noisy").run_stdio()
"""


@pytest.mark.parametrize("era", ERAS)
def test_a_real_client_works_at_a_new_desk(tmp_path, era):
    with connect(over_stdio(tmp_path / "new"), era=era, on_question=lambda _: "accept") as client:
        assert "never orders" in client.client.instructions
        assert "remember" not in client.tools()
        draft = ok(client.call("create_draft", {"title": "潮汐", "text": "Low tide.\n"}))
        (resource,) = client.request("list_resources").resources
        assert client.request("read_resource", resource.uri).contents[0].text == "Low tide.\n"
        ok(client.call("trash_drafts", {"drafts": [draft["id"]]}))
        assert {change["actor"] for change in client.call("list_changes")["changes"]} == {"claude"}


def test_the_first_list_already_follows_the_stored_scopes(desk):
    desk.call("update_agent", {"name": "reader", "scopes": ["tasks:read", "drafts:read"]})
    with connect(over_stdio(desk.path, "--as", "Reader", "--scopes", "tasks:read,tasks:write")) as client:
        assert {"find_tasks"} == set(client.tools()) & {"find_tasks", "add_tasks", "find_drafts"}
        refused(client.call("add_tasks", {"tasks": [{"title": "A"}]}), "forbidden")
        assert client.request("list_resources").resources == []


def test_the_wire_is_the_protocols_alone(tmp_path):
    hello = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "raw", "version": "1"},
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", NOISY_SERVER, tmp_path / "store.db"], **pipes) as server:
        for number, (method, params) in enumerate(
            [("initialize", hello), ("tools/call", {"name": "chatter"})]
        ):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            server.stdin.write(b"\xff is no text\n" + json.dumps(request).encode() + b"\r\n")
            server.stdin.flush()
            assert not json.loads(server.stdout.readline())["result"].get("isError")
        out, err = server.communicate(timeout=60)
    assert (out, err.count(b"noise"), server.returncode) == (b"", 2, 0)


def test_one_socket_can_be_both_input_and_output(tmp_path):
    """Were it made non-blocking for reading, a long answer would be cut off."""
    ours, theirs = socket.socketpair()
    command = [sys.executable, "-c", NOISY_SERVER, tmp_path / "store.db"]
    with theirs, subprocess.Popen(command, stdin=theirs, stdout=theirs), ours, ours.makefile("rwb") as wire:
        long_id = "7" * 2**20
        wire.write(json.dumps({"jsonrpc": "2.0", "id": long_id, "method": "ping"}).encode() + b"\n")
        wire.flush()
        assert os.get_blocking(theirs.fileno())
        assert json.loads(wire.readline())["id"] == long_id


@pytest.mark.parametrize("source", ["pipe", "terminal"])
def test_a_long_request_is_read_from_any_input_until_that_ends(tmp_path, source):
    command = [sys.executable, "-c", NOISY_SERVER, tmp_path / "store.db"]
    # A terminal takes only short lines.
    name = "稿" * (100_000 if source == "pipe" else 100)
    request = json.dumps({"jsonrpc": "2.0", "id": name, "method": "ping"}, ensure_ascii=False)
    reading, writing = os.pipe() if source == "pipe" else reversed(os.openpty())
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE) as server:
        os.close(reading)
        with os.fdopen(writing, "w", encoding="utf-8") as requests:
            print(request, file=requests, flush=True)
            assert json.loads(server.stdout.readline()) == {"jsonrpc": "2.0", "id": name, "result": {}}
        assert server.wait(timeout=60) == 0


@pytest.mark.parametrize("option", [("--as", "assistant"), ("--scopes", "everything")])
def test_a_name_or_scope_that_no_agent_may_have_stops_the_start(cli, option):
    ran = cli("mcp", *option)
    assert (ran.status, ran.out) == (1, "")


def test_the_printed_config_starts_a_server_on_this_desk_from_anywhere(desk, cli, tmp_path):
    ran = cli("mcp", "--print-config", "--as", "cursor").ok()
    assert all(client in ran.err for client in ("claude mcp add deskhand", "Claude Desktop", "Cursor"))
    with connect(StdioServerParameters(**ran.json["mcpServers"]["deskhand"], cwd=tmp_path)) as client:
        ok(client.call("add_tasks", {"tasks": [{"title": "From afar"}]}))
    assert desk.call("list_changes")["changes"][0]["actor"] == "cursor"
