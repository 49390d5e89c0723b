"""The stock room, as the guide shows it."""

import re
import subprocess
import sys
from pathlib import Path

from mcp import StdioServerParameters

from tests.support import ok, refused
from tests.support.mcp_client import connect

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
