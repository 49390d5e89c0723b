"""A model that says what a test tells it to, in this process or behind a loopback server.

A script is a list of replies, one for each request. A reply is text, a `Call`, or a list of those. It can
also be a function from the `Request` to a reply, for a call that needs an id from an earlier result.
"""

import asyncio
import itertools
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from unittest.mock import patch

from deskhand.assistant.events import ApprovalNeeded
from deskhand.desk.assistant import open_assistant

_call_numbers = itertools.count(1)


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


def _halves(text):
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece]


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
                yield {at: DeltaToolCall(part.tool, part.json, tool_call_id=f"call_{next(_call_numbers)}")}
            else:
                for piece in _halves(part) or [""]:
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
    """A server's reply: these parts, and then the stream is `cut`, goes `silent` or reaches its `length`."""

    reply: Any
    how: str = "cut"


class ScriptedServer(Script):
    """On loopback, streaming both Anthropic's Messages and OpenAI's chat completions. Use it in `with`."""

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
        name, path = ("claude-sonnet-4-6", "") if provider == "anthropic" else ("gpt-5", "/v1")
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
        wire = _Anthropic if "/messages" in self.path else _ChatCompletions
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.script._next(Request(*wire.read(body), body, headers, self.path))
        if isinstance(reply, Status):
            error = {"type": "api_error", "message": reply.message, "code": reply.error_code}
            self._begin(reply.code, {"Content-Type": "application/json", **reply.headers})
            self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
            return
        how, parts = (
            (reply.how, _parts(reply.reply)) if isinstance(reply, Unfinished) else (None, _parts(reply))
        )
        self._begin(200, {"Content-Type": "text/event-stream"})
        self.wfile.write("".join(wire.stream(parts)).encode())
        if how == "silent":
            self.server.script._closing.wait()
        elif how != "cut":
            reason = how or ("calls" if any(isinstance(part, Call) for part in parts) else "stop")
            self.wfile.write("".join(wire.end(reason)).encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _text(content):
    return "\n\n".join(block["text"] for block in _blocks(content))


class _Anthropic:
    @staticmethod
    def read(body):
        history = []
        for message in body["messages"]:
            for block in _blocks(message["content"]):
                if block["type"] == "tool_use":
                    history.append(("call", block["id"]))
                elif block["type"] == "tool_result":
                    history.append(("result", (block["tool_use_id"], json.loads(_text(block["content"])))))
                else:
                    history.append(("person" if message["role"] == "user" else "model", block["text"]))
        tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
        return _text(body.get("system")), tools, history

    @staticmethod
    def event(kind, **data):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"

    @classmethod
    def stream(cls, parts):
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted", "content": []}
        yield cls.event("message_start", message=message | {"usage": {"input_tokens": 1, "output_tokens": 1}})
        for index, part in enumerate(parts):
            if isinstance(part, Call):
                block = {
                    "type": "tool_use",
                    "id": f"toolu_{next(_call_numbers)}",
                    "name": part.tool,
                    "input": {},
                }
                deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in _halves(part.json)]
            else:
                block = {"type": "text", "text": ""}
                deltas = [{"type": "text_delta", "text": piece} for piece in _halves(part)]
            yield cls.event("content_block_start", index=index, content_block=block)
            yield from (cls.event("content_block_delta", index=index, delta=delta) for delta in deltas)
            yield cls.event("content_block_stop", index=index)

    @classmethod
    def end(cls, reason):
        reason = {"stop": "end_turn", "calls": "tool_use", "length": "max_tokens"}[reason]
        yield cls.event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 1})
        yield cls.event("message_stop")


class _ChatCompletions:
    @staticmethod
    def read(body):
        system, history = [], []
        for message in body["messages"]:
            text = _text(message.get("content"))
            if message["role"] in ("system", "developer"):
                system.append(text)
            elif message["role"] == "tool":
                history.append(("result", (message["tool_call_id"], json.loads(text))))
            elif text:
                history.append(("person" if message["role"] == "user" else "model", text))
            history += [("call", call["id"]) for call in message.get("tool_calls", ())]
        tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body.get("tools", ())}
        return "\n\n".join(system), tools, history

    @staticmethod
    def chunk(delta, reason=None):
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return f"data: {json.dumps(head | {'choices': [choice]})}\n\n"

    @classmethod
    def stream(cls, parts):
        yield cls.chunk({"role": "assistant"})
        for part in parts:
            if isinstance(part, str):
                yield from (cls.chunk({"content": piece}) for piece in _halves(part))
        for index, call in enumerate(part for part in parts if isinstance(part, Call)):
            opening = {
                "id": f"call_{next(_call_numbers)}",
                "type": "function",
                "function": {"name": call.tool},
            }
            for delta in [opening, *({"function": {"arguments": piece}} for piece in _halves(call.json))]:
                yield cls.chunk({"tool_calls": [{"index": index, **delta}]})

    @classmethod
    def end(cls, reason):
        yield cls.chunk({}, "tool_calls" if reason == "calls" else reason)
        yield "data: [DONE]\n\n"
