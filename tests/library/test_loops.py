"""The stock room in a plain loop, with the providers' real clients against a scripted server."""

import anthropic
import openai
import pytest

from deskhand.loops import anthropic_tools, openai_chat_tools, openai_responses_tools, run_tool_call
from deskhand.toolkit import Caller, Executor
from examples.stock_room import CATALOG
from tests.support.scripted_model import Call, ScriptedServer

CALLER = Caller.assistant()


def with_messages(url, executor):
    messages = [{"role": "user", "content": "Stock up."}]
    with anthropic.Anthropic(base_url=url, api_key="scripted") as client:
        while True:
            options = {"model": "scripted", "max_tokens": 100, "tools": anthropic_tools(executor, CALLER)}
            with client.messages.stream(messages=messages, **options) as stream:
                blocks = stream.get_final_message().content
            if not (results := [run_tool_call(executor, CALLER, b) for b in blocks if b.type == "tool_use"]):
                return
            assert [each["is_error"] for each in results] == [False, True, True]
            messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]


def with_chat(url, executor):
    messages = [{"role": "user", "content": "Stock up."}]
    with openai.OpenAI(base_url=f"{url}/v1", api_key="scripted") as client:
        while True:
            options = {"model": "scripted", "tools": openai_chat_tools(executor, CALLER)}
            with client.chat.completions.stream(messages=messages, **options) as stream:
                message = stream.until_done().current_completion_snapshot.choices[0].message
            if not message.tool_calls:
                return
            messages += [message, *(run_tool_call(executor, CALLER, call) for call in message.tool_calls)]


def with_responses(url, executor):
    items = [{"role": "user", "content": "Stock up."}]
    with openai.OpenAI(base_url=f"{url}/v1", api_key="scripted") as client:
        while True:
            calls, tools = [], openai_responses_tools(executor, CALLER)
            for event in client.responses.create(model="scripted", input=items, tools=tools, stream=True):
                if event.type == "response.output_item.added" and event.item.type == "function_call":
                    calls.append(event.item)
                elif event.type == "response.function_call_arguments.delta":
                    calls[-1].arguments += event.delta
            if not calls:
                return
            items += [*calls, *(run_tool_call(executor, CALLER, call) for call in calls)]


@pytest.fixture
def executor(tmp_path):
    with Executor(CATALOG, tmp_path / "stock.db") as executor:
        yield executor


@pytest.mark.parametrize("loop", [with_messages, with_chat, with_responses])
def test_a_client_takes_the_tools_and_its_calls_are_run(executor, loop):
    calls = [
        Call("adjust_stock", {"name": "螺栓", "by": 4}),
        Call("delete_item", {"name": "螺栓"}),
        Call("sell"),
    ]
    with ScriptedServer(calls, "Done.") as server:
        loop(server.url, executor)

    assert server.requests[0].tools == {tool.name: tool.input_schema for tool in executor.tools_for(CALLER)}
    added, *failed = server.requests[1].results
    assert added["summary"] == "Added item “螺栓”."
    assert [each["error"]["code"] for each in failed] == ["approval_required", "unknown_tool"]
    assert executor.call(Caller.person(), "list_stock")["items"] == ["4 螺栓 on the floor"]


def test_broken_arguments_are_an_answer_and_what_is_no_call_is_an_error(executor):
    call = {"type": "function", "id": "1", "function": {"name": "adjust_stock", "arguments": '{"name": "bo'}}
    assert "not valid JSON" in run_tool_call(executor, CALLER, call)["content"]
    with pytest.raises(TypeError, match="its type is 'text'"):
        run_tool_call(executor, CALLER, {"type": "text", "text": "Hello."})
