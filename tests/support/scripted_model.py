"""A model that says what a test tells it to, in this process or behind a loopback server.

A script is a list of replies, one for each request. A reply is text, a `Call`, or a list of those. It can
also be a function from the `Request` to a reply, for a call that needs an id from an earlier result.
"""

import asyncio
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest.mock import patch

from deskhand.assistant.events import ApprovalNeeded
from deskhand.desk.assistant import open_assistant
from tests.support.wire_formats import call_numbers, halves, wire_for


@dataclass
class Call:
    """`arguments` given as text go out as they are, broken or not."""

    tool: str
    arguments: Any = None

    @property
    def json(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments or {})


@dataclass
class Request:
    """What the model was sent, in the same form whichever way it came."""

    instructions: str
    tools: dict
    """Input schemas by name."""
    history: list
    """Pairs: ("person", text), ("model", text), ("call", id) and ("result", (id, object))."""
    body: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    path: str = ""

    def all(self, kind):
        return [value for each, value in self.history if each == kind]

    @property
    def results(self):
        return [result for _, result in self.all("result")]

    @property
    def is_well_formed(self):
        """It starts and ends with something to answer, and each call is followed by its result."""
        waiting = []
        for kind, value in self.history:
            if kind == "call":
                waiting.append(value)
            elif (kind == "person" and waiting) or (kind == "result" and waiting[:1] != [value[0]]):
                return False
            elif kind == "result":
                waiting.pop(0)
        return not waiting and self.history[0][0] == "person" and self.history[-1][0] in ("person", "result")


class Script:
    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def will(self, *replies):
        self.replies += replies
        return self

    def _next(self, request):
        self.requests.append(request)
        assert request.is_well_formed, request.history
        reply = self.replies.pop(0)
        return reply(request) if callable(reply) else reply


def _parts(reply):
    return reply if isinstance(reply, list) else [reply]


class ScriptedModel(Script):
    """In this process: hand `model` to an assistant. An exception among a reply's parts is raised there."""

    @property
    def model(self):
        from pydantic_ai.models.function import FunctionModel

        return FunctionModel(stream_function=self._stream, model_name="scripted")

    async def _stream(self, messages, info):
        from pydantic_ai.models.function import DeltaToolCall

        reads = {
            "user-prompt": lambda part: ("person", part.content),
            "text": lambda part: ("model", part.content),
            "tool-call": lambda part: ("call", part.tool_call_id),
            "tool-return": lambda part: (
                "result",
                (part.tool_call_id, json.loads(part.model_response_str())),
            ),
        }
        history = [reads[part.part_kind](part) for message in messages for part in message.parts]
        tools = {tool.name: tool.parameters_json_schema for tool in info.function_tools}
        for at, part in enumerate(_parts(self._next(Request(info.instructions, tools, history)))):
            if isinstance(part, BaseException):
                raise part
            if isinstance(part, Call):
                yield {at: DeltaToolCall(part.tool, part.json, tool_call_id=f"call_{next(call_numbers)}")}
            else:
                for piece in halves(part) or [""]:
                    yield piece


class AssistantSurface:
    """Calls a tool by way of a whole turn of the desk's assistant."""

    def __init__(self, desk, **narrowing):
        self._desk = desk
        self._narrowing = narrowing

    def call(self, tool, arguments=None):
        """The result that the model was handed or, if the turn paused, the error that paused it."""
        script = ScriptedModel(Call(tool, arguments), "Done.")
        assistant = open_assistant(self._desk, script.model, **self._narrowing)
        executor, answers = self._desk.executor, []

        def call(*given, call=executor.call):
            answers.append(call(*given))
            return answers[-1]

        with patch.object(executor, "call", call):
            ending = asyncio.run(assistant.send(f"Call {tool}."))
        if isinstance(ending, ApprovalNeeded):
            details = answers[-1]["error"]["details"]
            assert (ending.approval_id, ending.preview) == (details["approval_id"], details["preview"])
            return answers[-1]
        assert ending.outcome == "answered", ending
        return script.requests[-1].results[-1]


@dataclass
class Status:
    """A server's reply: an HTTP error."""

    code: int
    message: str = "Scripted failure"
    headers: dict = field(default_factory=dict)
    error_code: str | None = None


@dataclass
class Unfinished:
    """A server's reply: these parts, and then the stream is `cut`, goes `silent` or reaches its `length`.

    `done` is a chat completion's proper end, but with no finish reason.
    """

    reply: Any
    how: str = "cut"


@dataclass
class Raw:
    """A server's reply: exactly this body."""

    body: str


class ScriptedServer(Script):
    """On loopback, streaming Anthropic's Messages, OpenAI's Responses and chat completions. Use `with`."""

    def __enter__(self):
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def environment(self, provider="compatible"):
        """The variables that point `deskhand` here, as `anthropic`, `openai` or a `compatible` server."""
        if provider == "compatible":
            return {"DESKHAND_MODEL": "scripted:1b", "DESKHAND_MODEL_URL": f"{self.url}/v1"}
        name, path = ("claude-sonnet-5-5", "") if provider == "anthropic" else ("gpt-6.1-terra", "/v1")
        return {
            "DESKHAND_MODEL": f"{provider}:{name}",
            f"{provider.upper()}_BASE_URL": self.url + path,
            f"{provider.upper()}_API_KEY": f"sk-scripted-{provider}",
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        wire = wire_for(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.script._next(Request(*wire.read(body), body, headers, self.path))
        if isinstance(reply, Status):
            kind = "api_error" if reply.code >= 500 else "invalid_request_error"
            error = {"type": kind, "message": reply.message, "code": reply.error_code}
            self._begin(reply.code, {"Content-Type": "application/json", **reply.headers})
            self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
            return
        if isinstance(reply, Raw):
            self._begin(200, {"Content-Type": "text/event-stream"})
            self.wfile.write(reply.body.encode())
            return
        how, parts = (
            (reply.how, _parts(reply.reply)) if isinstance(reply, Unfinished) else (None, _parts(reply))
        )
        self._begin(200, {"Content-Type": "text/event-stream"})
        self.wfile.write("".join(wire.stream(parts)).encode())
        if how == "silent":
            self.server.script._closing.wait()
        elif how == "done":
            self.wfile.write(b"data: [DONE]\n\n")
        elif how != "cut":
            reason = how or ("calls" if any(isinstance(part, Call) for part in parts) else "stop")
            self.wfile.write("".join(wire.end(reason)).encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
