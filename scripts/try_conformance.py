"""Runs the official MCP conformance suite against a scratch desk, in both protocol eras. Needs Node 22.

The suite cannot send a token, so a proxy in front adds one, and passes Host and Origin on as they came.
"""

import json
import re
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from deskhand import Desk
from deskhand.mcp import McpServer
from deskhand.web.server import serving

SUITE = "@modelcontextprotocol/conformance@0.2.0-alpha.12"
INSTALLED = Path(__file__).parents[1] / ".tools" / "conformance"
VERSIONS = ("2025-11-25", "2026-07-28")
# Scenarios, and two checks of server-stateless, that ask for a tool, prompt or resource of the suite's own.
NEEDS_FIXTURES = re.compile(
    r"(tools-call|prompts-get|resources-read|elicitation|input-required-result)-.*"
    r"|resources-(templates-read|subscribe|unsubscribe)|json-schema-2020-12|server-sse-polling"
    r"|http-custom-header-server-validation"
    r"|sep-2575-(server-rejects-undeclared-capability|missing-capability-http-400)"
)


@contextmanager
def adding_token(address: str, token: str) -> Iterator[str]:
    class Proxy(BaseHTTPRequestHandler):
        def forward(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            with closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as server:
                server.putrequest(self.command, self.path, skip_host=True, skip_accept_encoding=True)
                for name, value in (*self.headers.items(), ("authorization", f"Bearer {token}")):
                    server.putheader(name, value)
                server.endheaders(body)
                response = server.getresponse()
                self.send_response_only(response.status)
                for name, value in response.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.read())

        do_GET = do_POST = do_DELETE = forward  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}/mcp"
        proxy.shutdown()


def run_suite(url: str, version: str, folder: Path) -> dict[str, list[dict[str, str]]]:
    """Each scenario's checks. The suite's exit status says little, since it counts them all."""
    program = INSTALLED / "node_modules" / ".bin" / "conformance"
    command = [program, "server", "--url", url, "--spec-version", version, "--suite", "all", "-o", folder]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    return {
        re.sub(r"^server-|-\d{4}-\d\d-\d\dT.*", "", file.parent.name): json.loads(file.read_text("utf-8"))
        for file in sorted(folder.glob("*/checks.json"))
    }


def report(version: str, scenarios: dict[str, list[dict[str, str]]]) -> bool:
    judged = {name: checks for name, checks in scenarios.items() if not NEEDS_FIXTURES.fullmatch(name)}
    print(f"{version}: {len(judged)} scenarios, and {len(scenarios) - len(judged)} more that need fixtures")
    is_good = "tools-list" in judged
    for name, every in judged.items():
        checks = [check for check in every if not NEEDS_FIXTURES.fullmatch(check["id"])]
        counts = Counter(check["status"].lower() for check in checks)
        print(f"  {name}: {', '.join(f'{count} {status}' for status, count in counts.items())}")
        for check in checks:
            if check["status"] in ("FAILURE", "WARNING"):
                print(f"    {check['id']}: {check.get('errorMessage') or check['description']}")
        is_good = is_good and not counts["failure"]
    return is_good


def main() -> int:
    subprocess.run(["npm", "install", "--silent", "--prefix", INSTALLED, SUITE], check=True)
    with tempfile.TemporaryDirectory() as scratch, Desk.open(Path(scratch) / "desk") as desk:
        desk.call("create_draft", {"title": "Tides", "text": "One.\n"})
        token = McpServer(desk.executor, name="deskhand").issue_token("conformance")
        with serving(desk, 0) as server, adding_token(server.address, token) as url:
            passed = [report(each, run_suite(url, each, Path(scratch) / each)) for each in VERSIONS]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
