"""OAuth clients: one that takes each step by hand, and the SDK's real one."""

import base64
import hashlib
import queue
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import anyio.to_thread
from mcp.client.auth import OAuthClientProvider
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.support.mcp_client import connect, over_http

CALLBACK = "http://127.0.0.1:9/back"
"""Nothing is ever sent there."""


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def bearing(token):
    return {"authorization": f"Bearer {token}"}


class StepByStep:
    """`http` has the server's address as its base, and `session` is the person's who answers."""

    def __init__(self, http, session, **metadata):
        self.http, self.session, self.verifier = http, session, secrets.token_urlsafe(48)
        self.registered = self.register(**metadata).raise_for_status().json()
        self.identity = {
            key: self.registered[key] for key in ("client_id", "client_secret") if key in self.registered
        }

    def register(self, **metadata):
        usual = {"client_name": "Claude", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
        return self.http.post("/register", json=usual | metadata)

    def authorize(self, **changes):
        digest = hashlib.sha256(self.verifier.encode()).digest()
        query = {
            "client_id": self.identity["client_id"],
            "response_type": "code",
            "redirect_uri": self.registered["redirect_uris"][0],
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            "state": "a b&c",
        }
        return self.http.get("/authorize", params=query | changes)

    def ask(self, **changes):
        return self.authorize(**changes).headers["location"].partition("/#/connect/")[2]

    def consent(self, step, request, **given):
        body = {"request": request, **given}
        return self.http.post(f"/api/consent/{step}", json=body, headers=bearing(self.session))

    def code(self, scopes=None, **changes):
        request = self.ask(**changes)
        question = self.consent("read", request).json()
        allowed = self.consent(
            "allow", request, name=question["name"], scopes=scopes or list(question["scopes"])
        )
        return query_of(allowed.json()["address"])["code"]

    def redeem(self, code, **changes):
        form = {
            "code": code,
            "code_verifier": self.verifier,
            "redirect_uri": self.registered["redirect_uris"][0],
        }
        return self.post("/token", grant_type="authorization_code", **form | changes)

    def sign_in(self, scopes=None):
        return self.redeem(self.code(scopes)).raise_for_status().json()

    def refresh(self, issued, **more):
        return self.post("/token", grant_type="refresh_token", refresh_token=issued["refresh_token"], **more)

    def post(self, path, **form):
        return self.http.post(path, data=self.identity | form)

    def call(self, issued, tool="find_tasks", arguments=None, **headers):
        body = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        return self.http.post("/mcp", json=body, headers=bearing(issued["access_token"]) | headers)


class _Memory:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


@contextmanager
def real_client(address, work, *, era="auto"):
    """Runs `work` on the SDK's client, in a thread. Gives the address that it opens, and a future."""
    opened, returned = queue.Queue(), queue.Queue()

    class Back(BaseHTTPRequestHandler):
        def do_GET(self):
            returned.put(query_of(self.path))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    async def open_browser(url):
        opened.put(url)

    async def wait_for_code():
        return AuthorizationCodeResult(**await anyio.to_thread.run_sync(lambda: returned.get(timeout=90)))

    def run(auth):
        with connect(over_http(address, auth=auth), era=era) as client:
            return work(client)

    with ThreadingHTTPServer(("127.0.0.1", 0), Back) as listener, ThreadPoolExecutor(1) as pool:
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        back = f"http://127.0.0.1:{listener.server_port}/back"
        metadata = OAuthClientMetadata(client_name="Claude", redirect_uris=[back])
        auth = OAuthClientProvider(
            f"{address.rstrip('/')}/mcp", metadata, _Memory(), open_browser, wait_for_code
        )
        outcome = pool.submit(run, auth)
        try:
            yield opened.get(timeout=60), outcome
        finally:
            returned.put({"code": "abandoned"})
            listener.shutdown()
