"""The stock room, as the guide shows it."""

import re
import subprocess
import sys
from pathlib import Path

import httpx2
from mcp import StdioServerParameters

from tests.support import ok, refused
from tests.support.mcp_client import connect, over_http
from tests.support.ports import free_port

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "stock_room.py"


def shown_in_the_guide(language):
    guide = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    return re.search(f"```{language}\n(.*?)```", guide, re.DOTALL)[1]


def test_the_guide_shows_the_example_which_is_under_100_lines():
    source = EXAMPLE.read_text(encoding="utf-8")
    assert shown_in_the_guide("python") == source
    assert len(source.splitlines()) < 100


def test_the_example_prints_what_the_guide_says(tmp_path):
    ran = subprocess.run([sys.executable, EXAMPLE], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (ran.stdout, ran.returncode) == (shown_in_the_guide("text"), 0), ran.stderr
    assert ran.stdout.endswith("['40 bolts on B2', '5 rivets on the floor']\n")


def test_the_example_serves_over_stdio(tmp_path):
    server = StdioServerParameters(command=sys.executable, args=[str(EXAMPLE), "stdio"], cwd=tmp_path)
    with connect(server) as client:
        ok(client.call("adjust_stock", {"name": "nuts", "by": 3}))
        refused(client.call("adjust_stock", {"name": "nuts", "by": -4}), "conflict")
        refused(client.call("delete_item", {"name": "nuts"}), "approval_required")
        assert client.call("list_stock") == {"items": ["3 nuts on the floor"]}


def test_the_example_serves_over_http_to_the_holder_of_its_token(tmp_path):
    port = free_port()
    command = [sys.executable, EXAMPLE, "http", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        try:
            token = server.stdout.readline().split()[1]
            assert any("running on" in line for line in server.stderr)
            url = f"http://127.0.0.1:{port}/mcp"
            assert httpx2.post(url, json={}, trust_env=False, timeout=60).status_code == 401
            with connect(over_http(f"http://127.0.0.1:{port}", token)) as robot:
                ok(robot.call("adjust_stock", {"name": "nuts", "by": 3}))
                assert robot.call("list_changes")["changes"][0]["actor"] == "robot"
        finally:
            server.kill()
