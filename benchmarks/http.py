"""`add_tasks` over HTTP with a token, beside a FastMCP server that does one bare insert with no token.

Each is one worker on the same PostgreSQL, with its usual durability. Eight plain HTTP clients, each with a
token and a connection of its own, call as fast as they are answered. Every write is counted afterwards.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil

from benchmarks.harness import Figure
from deskhand.desk import Desk
from deskhand.settings.hosting import Hosting
from tests.support.hosted import Worker, environment_for, new_person
from tests.support.ports import free_port
from tests.support.postgres import running_postgres

CLIENTS = 8
CALLS = 50
ROUNDS = 7
MODERN, LEGACY = "2026-07-28", "2025-11-25"


class Server:
    def __init__(self, process, port, tool, arguments):
        self._process, self._port, self._tool, self._arguments = (
            psutil.Process(process.pid),
            port,
            tool,
            arguments,
        )
        self.calls = 0

    def measure(self, version, tokens):
        """Calls a second, and the worker's processor time for one, in milliseconds."""
        began, spent = time.perf_counter(), sum(self._process.cpu_times()[:2])
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(self._client, [version] * CLIENTS, tokens))
        calls = CLIENTS * CALLS
        self.calls += calls
        return calls / (time.perf_counter() - began), (
            sum(self._process.cpu_times()[:2]) - spent
        ) * 1000 / calls

    def _client(self, version, token):
        headers = {
            "accept": "application/json, text/event-stream",
            "authorization": f"Bearer {token}",
            "content-type": "application/json",
            "mcp-protocol-version": version,
        }
        params = {"name": self._tool}
        if version == MODERN:
            headers |= {"mcp-method": "tools/call", "mcp-name": self._tool}
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": version,
                "io.modelcontextprotocol/clientCapabilities": {},
            }
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=120)) as connection:
            for number in range(CALLS):
                params["arguments"] = self._arguments(f"Proof chapter {uuid.uuid4().hex}")
                body = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
                connection.request("POST", "/mcp", json.dumps(body).encode(), headers)
                answer = json.load(connection.getresponse())
                assert not answer.get("result", {"isError": True}).get("isError"), answer


def figures():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(running_postgres(options="")).new_database()
        environment = environment_for(url, DESKHAND_REQUESTS_PER_MINUTE="100000")
        worker = Worker(environment, folder / "log")
        stack.callback(worker.stop)
        peer = _start_peer(stack, url)
        worker.wait_until_ready()
        ours = Server(worker.process, worker.port, "add_tasks", lambda title: {"tasks": [{"title": title}]})
        desk = stack.enter_context(Desk(Hosting.from_environment(environment)))
        people = [new_person(desk) for _ in range(CLIENTS)]
        apart, together = [person.token() for person in people], [people[0].token() for _ in people]
        for case, version, tokens in (
            (f"{CLIENTS} people", MODERN, apart),
            (f"{CLIENTS} people, legacy protocol", LEGACY, apart),
            ("one person", MODERN, together),
        ):
            yield _compare(
                f"`add_tasks` over HTTP, against FastMCP's bare insert: {case}", ours, peer, version, tokens
            )
        assert sum(person.desk.call("find_tasks", {"limit": 1})["total"] for person in people) == ours.calls


def _compare(name, ours, peer, version, tokens):
    rates = {ours: [], peer: []}
    for number in range(ROUNDS + 1):  # The first warms up.
        for server in (ours, peer) if number % 2 else (peer, ours):
            rates[server].append(server.measure(version, tokens))
    ratios = [our[0] / their[0] for our, their in zip(rates[ours][1:], rates[peer][1:], strict=True)]
    middles = (sorted(each[1:])[ROUNDS // 2] for each in rates.values())
    note = " against ".join(f"{rate:.0f} a second ({cpu:.1f} ms of CPU each)" for rate, cpu in middles)
    return Figure(name, ratios, at_least=0.8, note=note)


def _start_peer(stack, url):
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.peer_http_server", url, str(port)]
    process = stack.enter_context(
        subprocess.Popen(command, env=os.environ | {"FASTMCP_CHECK_FOR_UPDATES": "off"})
    )
    stack.callback(process.terminate)
    while process.poll() is None:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return Server(process, port, "add_task", lambda title: {"title": title})
        time.sleep(0.1)
    raise RuntimeError("The peer did not start.")
