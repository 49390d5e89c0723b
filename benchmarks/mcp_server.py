"""`deskhand mcp` beside a FastMCP server that does one bare insert, and beside 0.1.0, all over stdio.

A plain JSON-lines client drives both, so that no client library's time dilutes the ratio. Launch is timed
from starting the process to the answer of tools/list, on a store that exists, with bytecode compiled. A
call's time is the median of 40 in a round, after 50 to warm up; the rounds are short because the machine's
speed drifts. Memory is resident size after all the calls.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from itertools import count

import psutil

from benchmarks.editing import released_source
from benchmarks.harness import Figure, compare, seconds

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


class Server:
    def __init__(self, command, tool, arguments):
        self._ids = count(1)
        self._tool, self._arguments = tool, arguments
        started = time.perf_counter()
        environment = os.environ | {"FASTMCP_CHECK_FOR_UPDATES": "off"}
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._request("initialize", HELLO)
        self._send({"method": "notifications/initialized"})
        assert tool in [each["name"] for each in self._request("tools/list", {})["tools"]]
        self.launch_seconds = time.perf_counter() - started

    def add(self):
        arguments = self._arguments(f"Proof chapter {next(self._ids)}")
        result = self._request("tools/call", {"name": self._tool, "arguments": arguments})
        assert not result.get("isError"), result

    def megabytes(self):
        return psutil.Process(self._process.pid).memory_info().rss / 2**20

    def close(self):
        self._process.communicate()

    def _send(self, message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _request(self, method, params):
        self._send({"id": next(self._ids), "method": method, "params": params})
        return json.loads(self._process.stdout.readline())["result"]


def figures():
    with tempfile.TemporaryDirectory() as folder:

        def ours(desk="today", *before):
            command = [*before, sys.executable, "-m", "deskhand", "--desk", f"{folder}/{desk}", "mcp"]
            return closing(Server(command, "add_tasks", lambda title: {"tasks": [{"title": title}]}))

        released = partial(ours, "released", "env", f"PYTHONPATH={released_source(folder)}")

        def peer():
            command = [sys.executable, "-m", "benchmarks.peer_server", f"{folder}/peer.db"]
            return closing(Server(command, "add_task", lambda title: {"title": title}))

        def launch(start):
            with start() as server:
                return server.launch_seconds

        for start in (ours, released):
            with start() as first_use:
                first_use.add()
        with ours() as desk, peer() as other, released() as old:
            for server in (desk, other, old):
                seconds(server.add, 50)
            calls = (lambda: seconds(desk.add, 40), lambda: seconds(other.add, 40))
            yield compare(
                "`add_tasks` over stdio, against FastMCP's bare insert", *calls, rounds=55, at_most=1.0
            )
            sizes = desk.megabytes(), other.megabytes()
            calls = (calls[0], lambda: seconds(old.add, 40))
            yield compare("The same, against 0.1.0", *calls, rounds=55, at_most=1.0)
        note = "{:.0f} MB against {:.0f} MB".format(*sizes)
        yield Figure("Server memory, against FastMCP", [sizes[0] / sizes[1]], at_most=1.25, note=note)
        launches = (lambda: launch(ours), lambda: launch(peer))
        yield compare("Launch to the tool list, against FastMCP", *launches, rounds=11, at_most=0.85)
        yield compare(
            "The same, against 0.1.0", launches[0], lambda: launch(released), rounds=11, at_most=1.0
        )
