"""A catalog in a loop of your own: tools as the OpenAI and Anthropic clients take them, and their calls run.

Neither client is imported. What is given back is plain JSON, typed `Any` so that both accept it.
"""

import json
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from deskhand.toolkit import Caller, Executor

__all__ = ["anthropic_tools", "openai_chat_tools", "openai_responses_tools", "run_tool_call"]


def anthropic_tools(executor: Executor, caller: Caller) -> list[Any]:
    """For `messages.create`."""
    return _definitions(executor, caller, "input_schema")


def openai_chat_tools(executor: Executor, caller: Caller) -> list[Any]:
    """For `chat.completions.create`."""
    return [{"type": "function", "function": each} for each in _definitions(executor, caller, "parameters")]


def openai_responses_tools(executor: Executor, caller: Caller) -> list[Any]:
    """For `responses.create`."""
    # A strict schema, the default there, would make the model fill in every optional field.
    return [
        {"type": "function", **each, "strict": False} for each in _definitions(executor, caller, "parameters")
    ]


def run_tool_call(executor: Executor, caller: Caller, call: Any) -> Any:
    """Run a call that any of the three gave, as an object or a dict, and give what to send back for it.

    A failure is sent back like any result, for the model to read.
    """

    def run(named: Any, arguments: str) -> tuple[str, bool]:
        result = executor.call(caller, _part(named, "name") or "", _part(named, arguments))
        return json.dumps(result, ensure_ascii=False), "error" in result

    match _part(call, "type"):
        case "tool_use":
            text, failed = run(call, "input")
            return {
                "type": "tool_result",
                "tool_use_id": _part(call, "id"),
                "content": text,
                "is_error": failed,
            }
        case "function":
            text, _ = run(_part(call, "function"), "arguments")
            return {"role": "tool", "tool_call_id": _part(call, "id"), "content": text}
        case "function_call":
            text, _ = run(call, "arguments")
            return {"type": "function_call_output", "call_id": _part(call, "call_id"), "output": text}
        case other:
            raise TypeError(
                f"This is no tool call: its type is {other!r}. Give one tool_use block, one of a message's "
                "tool_calls, or one function_call item."
            )


def _definitions(executor: Executor, caller: Caller, schema_key: str) -> list[dict[str, Any]]:
    return [
        {"name": tool.name, "description": tool.description, schema_key: deepcopy(tool.input_schema)}
        for tool in executor.tools_for(caller)
    ]


def _part(whole: Any, name: str) -> Any:
    return whole.get(name) if isinstance(whole, Mapping) else getattr(whole, name, None)
