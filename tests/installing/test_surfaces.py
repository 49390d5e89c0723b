"""An installed Deskhand works away from the checkout, with no Node."""

import re
import subprocess
import sys

import httpx2
import pytest
from mcp import StdioServerParameters

from deskhand.web.front_end import BUILT
from tests.support import ok
from tests.support.mcp_client import connect
from tests.support.oauth import bearing
from tests.support.wheel import ROOT, install_wheel_in


@pytest.fixture(scope="module")
def installed_from_git(tmp_path_factory):
    """What pip makes of the last commit. It builds with this environment's hatchling, to need no index."""
    base = tmp_path_factory.mktemp("from_git")
    options = ["-q", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "-w", base]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *options, f"git+{ROOT.as_uri()}"], check=True)
    return install_wheel_in(base)


@pytest.fixture(params=["installed", "installed_from_git"])
def environment(request):
    return request.getfixturevalue(request.param)


def test_the_command_line_mcp_and_the_app_share_a_new_desk(environment, tmp_path):
    program, place = str(environment.program("deskhand")), {"cwd": tmp_path, "env": environment.variables}
    assert "Added Proofs" in environment.run("deskhand", "add", "Proofs", cwd=tmp_path)

    with connect(StdioServerParameters(command=program, args=["mcp"], **place)) as client:
        assert "add_tasks" in client.tools()
        ok(client.call("add_tasks", {"tasks": [{"title": "Index"}]}))

    with subprocess.Popen([program, "serve", "--port", "0"], stdout=subprocess.PIPE, **place) as server:
        try:
            address, _, link = server.stdout.readline().decode().strip().partition("#link=")
            assert address.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=address, timeout=60, trust_env=False) as http:
                named = re.findall(r'"(?:\.?/)?(assets/[^"]+)"', http.get("/").raise_for_status().text)
                assert "assets/index.js" in named
                for path in {*named, *(f"assets/{file.name}" for file in (BUILT / "assets").iterdir())}:
                    assert http.get(path).raise_for_status().content

                assert http.post("/api/tools/find_tasks").status_code == 401
                token = http.post("/api/session", json={"link": link}).json()["token"]
                found = http.post("/api/tools/find_tasks", headers=bearing(token)).json()
        finally:
            server.terminate()
    assert {task["title"] for task in found["tasks"]} == {"Proofs", "Index"}
