"""The providers' wire formats, for the scripted server. A reply's parts are texts, calls and thoughts."""

import itertools
import json
from dataclasses import dataclass

call_numbers = itertools.count(1)


@dataclass
class Thought:
    text: str
    signature: str = "signed"


def calls_in(parts):
    return [part for part in parts if not isinstance(part, str | Thought)]


def wire_for(path):
    if ":streamGenerateContent" in path:
        return GenerateContent
    if path.endswith("/api/chat"):
        return OllamaChat
    return Messages if "/messages" in path else Responses if "/responses" in path else ChatCompletions


def halves(text):
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece]


def _event(kind, **data):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _text(content):
    return "\n\n".join(block["text"] for block in _blocks(content))


class Messages:
    @staticmethod
    def read(body):
        history = []
        for message in body["messages"]:
            # The Claude Agent SDK's program puts notes of its own between the turns.
            for block in () if message["role"] == "system" else _blocks(message["content"]):
                if block["type"] == "tool_use":
                    history.append(("call", block["id"]))
                elif block["type"] == "tool_result":
                    history.append(("result", (block["tool_use_id"], json.loads(_text(block["content"])))))
                elif block["type"] != "thinking":
                    history.append(("person" if message["role"] == "user" else "model", block["text"]))
        tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
        return _text(body.get("system")), tools, history

    @classmethod
    def stream(cls, parts):
        message = {
            "id": f"msg_{next(call_numbers)}",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": [],
        }
        yield _event("message_start", message=message | {"usage": {"input_tokens": 1, "output_tokens": 1}})
        for index, part in enumerate(parts):
            if isinstance(part, Thought):
                block = {"type": "thinking", "thinking": "", "signature": ""}
                deltas = [
                    {"type": "thinking_delta", "thinking": part.text},
                    {"type": "signature_delta", "signature": part.signature},
                ]
            elif not isinstance(part, str):
                block = {
                    "type": "tool_use",
                    "id": f"toolu_{next(call_numbers)}",
                    "name": part.tool,
                    "input": {},
                }
                deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in halves(part.json)]
            else:
                block = {"type": "text", "text": ""}
                deltas = [{"type": "text_delta", "text": piece} for piece in halves(part)]
            yield _event("content_block_start", index=index, content_block=block)
            yield from (_event("content_block_delta", index=index, delta=delta) for delta in deltas)
            yield _event("content_block_stop", index=index)

    @classmethod
    def end(cls, reason):
        reason = {"stop": "end_turn", "calls": "tool_use", "length": "max_tokens"}[reason]
        yield _event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 1})
        yield _event("message_stop")


class ChatCompletions:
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
                yield from (cls.chunk({"content": piece}) for piece in halves(part))
            elif isinstance(part, Thought):
                yield cls.chunk(cls.thinking(part))
        for index, call in enumerate(calls_in(parts)):
            opening = {
                "id": f"call_{next(call_numbers)}",
                "type": "function",
                "function": {"name": call.tool},
            }
            for delta in [opening, *({"function": {"arguments": piece}} for piece in halves(call.json))]:
                yield cls.chunk({"tool_calls": [{"index": index, **delta}]})

    @staticmethod
    def thinking(thought):
        return {"reasoning_content": thought.text}

    @classmethod
    def end(cls, reason, prompt_tokens=None):
        yield cls.chunk({}, "tool_calls" if reason == "calls" else reason)
        if prompt_tokens:
            usage = {
                "prompt_tokens": prompt_tokens,
                "completion_tokens": 1,
                "total_tokens": prompt_tokens + 1,
            }
            yield f"data: {json.dumps({'model': 'scripted', 'choices': [], 'usage': usage})}\n\n"
        yield "data: [DONE]\n\n"


class OpenRouterCompletions(ChatCompletions):
    @staticmethod
    def thinking(thought):
        detail = {"type": "reasoning.text", "text": thought.text, "signature": thought.signature}
        return {"reasoning_details": [detail | {"format": "anthropic-claude-v1", "index": 0}]}


class OllamaChat:
    @staticmethod
    def read(body):
        calls = [call for message in body["messages"] for call in message.get("tool_calls", ())]
        assert all(isinstance(call["function"]["arguments"], dict) for call in calls)
        return ChatCompletions.read(body)

    @staticmethod
    def line(message, **more):
        return (
            json.dumps({"message": {"role": "assistant", "content": ""} | message} | more, ensure_ascii=False)
            + "\n"
        )

    @classmethod
    def stream(cls, parts):
        for part in parts:
            if isinstance(part, str):
                yield from (cls.line({"content": piece}, done=False) for piece in halves(part))
            elif isinstance(part, Thought):
                yield cls.line({"thinking": part.text}, done=False)
            else:
                call = {"function": {"name": part.tool, "arguments": json.loads(part.json)}}
                yield cls.line({"tool_calls": [call]}, done=False)

    @classmethod
    def end(cls, reason, prompt_tokens=1):
        reason = "stop" if reason == "calls" else reason
        yield cls.line({}, done=True, done_reason=reason, prompt_eval_count=prompt_tokens, eval_count=1)


class GenerateContent:
    @staticmethod
    def read(body):
        history = []
        for content in body["contents"]:
            for part in content["parts"]:
                if call := part.get("functionCall"):
                    history.append(("call", call["id"]))
                elif result := part.get("functionResponse"):
                    history.append(("result", (result["id"], result["response"])))
                elif not part.get("thought"):
                    history.append(("person" if content["role"] == "user" else "model", part["text"]))
        declared = [each for tool in body.get("tools", ()) for each in tool["functionDeclarations"]]
        tools = {each["name"]: each["parameters_json_schema"] for each in declared}
        return _text(body["systemInstruction"]["parts"]), tools, history

    @staticmethod
    def chunk(part, **more):
        candidate = {"content": {"role": "model", "parts": [part]}, **more}
        return f"data: {json.dumps({'candidates': [candidate], 'modelVersion': 'scripted'})}\n\n"

    @classmethod
    def stream(cls, parts):
        signed = {}
        for part in parts:
            if isinstance(part, str):
                yield from (cls.chunk({"text": piece}) for piece in halves(part))
            elif isinstance(part, Thought):
                signed = {"thoughtSignature": part.signature}
            else:
                yield cls.chunk(
                    {"functionCall": {"name": part.tool, "args": json.loads(part.json)}, **signed}
                )

    @classmethod
    def end(cls, reason):
        reason = {"stop": "STOP", "calls": "STOP", "length": "MAX_TOKENS"}.get(reason, reason)
        yield cls.chunk({"text": ""}, finishReason=reason)


class Responses:
    @staticmethod
    def read(body):
        history = []
        for item in body["input"]:
            if item.get("type") == "function_call":
                history.append(("call", item["call_id"]))
            elif item.get("type") == "function_call_output":
                history.append(("result", (item["call_id"], json.loads(item["output"]))))
            elif item["role"] in ("user", "assistant"):
                history.append(("person" if item["role"] == "user" else "model", _text(item["content"])))
        system = [
            _text(item["content"]) for item in body["input"] if item.get("role") in ("system", "developer")
        ]
        tools = {tool["name"]: tool["parameters"] for tool in body.get("tools", ())}
        return "\n\n".join([body.get("instructions", ""), *system]), tools, history

    @staticmethod
    def response(status, **more):
        head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "scripted", "output": []}
        return head | {"status": status, **more}

    @classmethod
    def stream(cls, parts):
        yield _event("response.created", response=cls.response("in_progress"))
        for index, part in enumerate(parts):
            number = next(call_numbers)
            if isinstance(part, str):
                item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": []}
                kind, text = "response.output_text.delta", part
            else:
                item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}"}
                item |= {"name": part.tool, "arguments": ""}
                kind, text = "response.function_call_arguments.delta", part.json
            yield _event("response.output_item.added", output_index=index, item=item)
            for piece in halves(text):
                yield _event(kind, output_index=index, content_index=0, item_id=item["id"], delta=piece)

    @classmethod
    def end(cls, reason):
        status = "incomplete" if reason == "length" else "completed"
        details = {"reason": "max_output_tokens"} if reason == "length" else None
        yield _event(f"response.{status}", response=cls.response(status, incomplete_details=details))
