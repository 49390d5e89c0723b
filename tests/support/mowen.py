"""A strict stand-in for Mowen: its API and its storage, as two HTTP servers on loopback.

It is written from the documented contract and shares no code with the product. The real API accepts some
notes that its app cannot open, so the double accepts them too, and fails the test when it is closed.
"""

import json
import re
import secrets
import threading
import time
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch

BASE = "/api/open/api/v1"
STATUSES = {
    **dict.fromkeys(["LOGIN", "PARAMS", "CODEC", "VALIDATOR"], 400),
    **dict.fromkeys(["PERM", "RISKY", "BLOCKED", "QUOTA", "MUTE"], 403),
    "NOT_FOUND": 404,
    "RATELIMIT": 429,
    "MAINTENANCE": 503,
}
SIGNATURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8", "image/gif": b"GIF8", "image/webp": b"RIFF"}
SIGNED = ["key", "policy", "callback", "success_action_status", "x-oss-signature-version"]
SIGNED += ["x-oss-credential", "x-oss-date", "x-oss-signature", "x-oss-meta-mo-uid", "x:file_uid"]


@dataclass
class Note:
    body: dict
    tags: list
    privacy: str

    @property
    def lines(self):
        return lines_of(self.body)


@dataclass
class File:
    name: str
    media_type: str = ""
    content: bytes = b""
    url: str = ""


@dataclass
class Call:
    path: str
    json: object
    at: float
    status: int = 0


class No(Exception):
    """Holds a status and a body."""


def refuse(reason, message=""):
    status = STATUSES[reason.upper()]
    return No(status, {"code": status, "reason": reason, "message": message, "metadata": {}})


class MowenDouble:
    """Connect to `url` with `key`. `notes` and `files` are by id, and `calls` are those to the API."""

    def __init__(self, interval=1.0, key="mw-Zq81vLx4TidePool7KeyForTests"):
        self.interval, self.key = interval, key
        self.notes, self.files, self.calls, self.flaws = {}, {}, [], []
        self.endpoint_as = " `{}` "
        self.storage_gives_ids = True
        self._forms, self._scripted, self._lock = {}, defaultdict(deque), threading.Lock()

    def will_answer(self, path, answer, times=1):
        """For the next calls to `path` or to "storage": an error's reason, or a status and a body."""
        self._scripted[path] += [
            refuse(answer, "developer detail") if isinstance(answer, str) else No(*answer)
        ] * times

    def sent_to(self, path):
        return [call.json for call in self.calls if call.path == path]

    @property
    def note(self):
        [only] = self.notes.values()
        return only

    def __enter__(self):
        self._servers = [_serve(self._api), _serve(self._storage)]
        api, self.storage_url = (f"http://127.0.0.1:{server.server_port}" for server in self._servers)
        self.url = api + BASE
        return self

    def __exit__(self, error, *_):
        for server in self._servers:
            server.shutdown()
            server.server_close()
        assert error or not self.flaws, self.flaws

    def _api(self, request, body):
        with self._lock:
            call = Call(request.path.removeprefix(BASE), None, time.monotonic())
            with suppress(ValueError):
                call.json = json.loads(body)
            is_early = bool(self.calls) and call.at - self.calls[-1].at < self.interval
            self.calls.append(call)
            try:
                call.status, answer = 200, self._answer(request, call, is_early)
            except No as no:
                call.status, answer = no.args
            return call.status, answer

    def _answer(self, request, call, is_early):
        route = {
            f"GET {BASE}/my/profile": lambda _: {"profile": {"base": {"uid": "u1", "name": "Test account"}}},
            f"POST {BASE}/note/create": self._create,
            f"POST {BASE}/note/edit": self._edit,
            f"POST {BASE}/note/set": self._set,
            f"POST {BASE}/upload/prepare": self._prepare,
            f"POST {BASE}/upload/url": self._fetch,
        }.get(f"{request.command} {request.path}")
        if route is None:
            raise No(404, "404 page not found")
        if (given := request.headers["Authorization"]) != f"Bearer {self.key}":
            raise refuse("LOGIN", f"not a valid key: {given}")
        if is_early:
            raise refuse("RATELIMIT")
        if self._scripted[call.path]:
            raise self._scripted[call.path].popleft()
        is_json = request.headers.get_content_type() == "application/json" and isinstance(call.json, dict)
        if request.command == "POST" and not is_json:
            raise refuse("CODEC")
        return route(call.json)

    def _create(self, given):
        settings = given.get("settings", {})
        tags = settings.get("tags", [])
        if len(tags) > 10 or any(len(tag) > 30 for tag in tags):
            raise refuse("PARAMS", "tags")
        note_id, privacy = _new_id(), "public" if settings.get("autoPublish") else "private"
        self.notes[note_id] = Note(self._accepted(given.get("body")), tags, privacy)
        return {"noteId": note_id}

    def _edit(self, given):
        self._note(given).body = self._accepted(given.get("body"))
        return {"noteId": given["noteId"]}

    def _set(self, given):
        note, privacy = self._note(given), given.get("settings", {}).get("privacy", {})
        if given.get("section") != 1 or privacy.get("type") not in ("public", "private", "rule"):
            raise refuse("PARAMS")
        if "rule" in privacy and privacy["type"] != "rule":
            self.flaws.append("a stray rule, with which the privacy does not take effect")
        else:
            note.privacy = privacy["type"]
        return {}

    def _note(self, given):
        if given.get("noteId") not in self.notes:
            raise refuse("NOT_FOUND")
        return self.notes[given["noteId"]]

    def _accepted(self, body):
        if not _decodes(body):
            raise refuse("CODEC")
        if sum(len(node.get("text", "")) for node in _nodes(body)) > 20_000:
            raise refuse("VALIDATOR", "too long")
        self.flaws += flaws_in(body, self.files)
        return body

    def _prepare(self, given):
        if given.get("fileType") != 1:
            raise refuse("PARAMS")
        form = {name: secrets.token_urlsafe(9) for name in SIGNED}
        form |= {"x:file_name": given.get("fileName", ""), "x:file_id": _new_id() + "-TMP"}
        self._forms[form["key"]] = form
        return {"form": {"endpoint": self.endpoint_as.format(self.storage_url + "/"), **form}}

    def _fetch(self, given):
        """Fetches nothing."""
        if given.get("fileType") != 1 or not given.get("url", "").startswith(("http://", "https://")):
            raise refuse("PARAMS")
        file_id = _new_id() + "-TMP"
        self.files[file_id] = File(given.get("fileName", ""), url=given["url"])
        return {"file": {"uid": "u1", "fileId": file_id}}

    def _storage(self, request, body):
        if "Authorization" in request.headers or self.key.encode() in request.headers.as_bytes() + body:
            self.flaws.append("the key was sent to storage")
        kinds = request.headers.get_all("Content-Type", [])
        if request.command != "POST" or len(kinds) != 1 or not kinds[0].startswith("multipart/form-data"):
            return 405, _storage_error("MethodNotAllowed")
        if "Content-Length" not in request.headers:
            return 411, _storage_error("MissingContentLength")
        message = message_from_bytes(f"Content-Type: {kinds[0]}\r\n\r\n".encode() + body, policy=policy.HTTP)
        parts = {part.get_param("name", header="content-disposition"): part for part in message.iter_parts()}
        if list(parts)[-1:] != ["file"] or message.defects:
            return 400, _storage_error("MalformedPOSTRequest")
        part = parts.pop("file")
        form = {name: field.get_payload(decode=True).decode() for name, field in parts.items()}
        if form != self._forms.get(form.get("key")):
            return 403, _storage_error("AccessDenied")
        if self._scripted["storage"]:
            return self._scripted["storage"].popleft().args
        file = File(part.get_filename(), part.get_content_type(), part.get_payload(decode=True))
        is_as_declared = file.media_type in SIGNATURES and file.content.startswith(
            SIGNATURES[file.media_type]
        )
        if not (file.name and is_as_declared):
            return 203, _storage_error("CallbackFailed")
        if len(file.content) >= 50_000_000:
            return 400, _storage_error("EntityTooLarge")
        self.files[form["x:file_id"]] = file
        return 200, {"file": {"uid": "u1", "fileId": form["x:file_id"]}} if self.storage_gives_ids else ""


@contextmanager
def quick_mowen(interval=0.02):
    """A double that allows a call this often, and a desk, in this process, that keeps to the same pace."""
    with patch("deskhand.publishing.mowen.pacing.INTERVAL", interval), MowenDouble(interval) as double:
        yield double


def lines_of(body):
    """What a reader sees of each block, without the spacers."""
    return [
        f"[image: {block['attrs'].get('alt', '')}]"
        if block["type"] == "image"
        else "".join(node["text"] for node in block["content"])
        for block in body["content"]
        if block.get("content") or block["type"] == "image"
    ]


def flaws_in(body, file_ids):
    """Why Mowen's app would not show this note as it was meant."""
    if not _decodes(body) or body["type"] != "doc":
        return ["not a document"]
    blocks, flaws = body.get("content", []), []
    shape = "".join(
        "_" if block["type"] == "paragraph" and not block.get("content") else "B" for block in blocks
    )
    if not re.fullmatch("B(_B)*", shape):
        flaws.append(f"the blocks are not one empty paragraph apart: {shape}")
    for block in blocks:
        kind, children = block["type"], block.get("content", [])
        most = {"paragraph": len(children), "quote": len(children), "codeblock": 1}.get(kind, 0)
        if kind not in ("paragraph", "quote", "codeblock", "image", "audio", "pdf", "note"):
            flaws.append(f"an unsupported block: {kind}")
        if len(children) > most or any(child["type"] != "text" or "content" in child for child in children):
            flaws.append(f"invalid content for node {kind}")
        if kind == "image" and block.get("attrs", {}).get("uuid") not in file_ids:
            flaws.append("an image that was never uploaded")
        if block.get("attrs", {}).get("align", "left") not in ("left", "center", "right"):
            flaws.append("an unknown alignment")
        for child in children:
            marks = [mark["type"] for mark in child.get("marks", [])]
            is_stack = len(set(marks)) == len(marks) and set(marks) <= {"bold", "highlight", "link"}
            if not (is_stack or marks == ["code"]) or (marks and kind == "codeblock"):
                flaws.append(f"invalid collection of marks: {marks}")
            if marks.count("link") != sum(
                bool(mark.get("attrs", {}).get("href")) for mark in child.get("marks", [])
            ):
                flaws.append("a link with no address")
            if not child.get("text"):
                flaws.append("an empty text node")
    return flaws


def _decodes(node):
    shapes = {"type": str, "text": str, "content": list, "marks": list, "attrs": dict}
    return (
        isinstance(node, dict)
        and "type" in node
        and all(isinstance(value, shapes.get(name, ())) for name, value in node.items())
        and all(isinstance(value, str) for value in node.get("attrs", {}).values())
        and all(map(_decodes, node.get("content", []) + node.get("marks", [])))
    )


def _nodes(node):
    yield node
    for child in node.get("content", []):
        yield from _nodes(child)


def _new_id():
    return f"n{secrets.token_hex(4)}-_{secrets.token_hex(5)}"


def _storage_error(code):
    return f'<?xml version="1.0" encoding="UTF-8"?><Error><Code>{code}</Code></Error>'


def _serve(answer):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            with suppress(ConnectionError):
                status, body = answer(self, self.rfile.read(int(self.headers["Content-Length"] or 0)))
                content = (body if isinstance(body, str) else json.dumps(body)).encode()
                self.send_response(status)
                self.send_header(
                    "Content-Type", "text/plain" if isinstance(body, str) else "application/json"
                )
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

        def do_GET(self):
            self.do_POST()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    return server
