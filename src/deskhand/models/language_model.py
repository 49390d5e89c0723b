"""One streamed request to a model. It gives a whole answer, or a `Refusal` that says why not."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Self

from pydantic_ai.direct import model_request_stream
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ModelResponsePart,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from deskhand.models import failures
from deskhand.toolkit import Refusal

_SECONDS_BETWEEN_TRIES = (0.5, 1.5)
_LONGEST_WAIT = 3


@dataclass(frozen=True)
class Line:
    """A model that is ready for one request, and the key that must be kept out of its errors."""

    model: Model
    key: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class LanguageModel:
    label: str
    open: Callable[[], AbstractAsyncContextManager[Line]]
    """Called for each request, so that no key is held between them."""
    _: KW_ONLY
    history_bytes: int = 240_000
    """How much of a conversation to send before it is compacted."""
    has_error_flag: bool = False
    """Whether its wire format can mark a tool's result as an error."""
    where_key_goes: str = "the model's settings"

    @classmethod
    def of(cls, model: Model) -> Self:
        """Any pydantic-ai model that can stream."""
        return cls(model.model_name, lambda: nullcontext(Line(model)))

    async def respond(
        self,
        messages: Sequence[ModelMessage],
        instructions: Sequence[InstructionPart],
        tools: Sequence[ToolDefinition] = (),
        on_text: Callable[[str], None] = lambda text: None,
    ) -> ModelResponse:
        """Raises `unavailable`, with a `reason` among its details."""
        parameters = ModelRequestParameters(function_tools=list(tools), instruction_parts=list(instructions))
        if not self.has_error_flag:
            messages = [_unflagged(message) for message in messages]
        async with self.open() as line:
            try:
                response = await _with_retries(line.model, messages, parameters, on_text)
            except _ListenerFailed as failed:
                raise failed.error from None
            except Exception as error:  # noqa: BLE001 - A server can send anything, so an SDK can raise anything.
                raise failures.explain(error, self.label, line.key, self.where_key_goes) from None
        if refusal := self._why_unfinished(response):
            raise refusal
        return _with_distinct_ids(response, messages)

    def _why_unfinished(self, response: ModelResponse) -> Refusal | None:
        """No call of an unfinished answer may run: its arguments could be cut short and still be valid."""
        if response.finish_reason == "length":
            what, next_step = "ran out of room for its answer", "Ask for less at a time."
            return failures.unavailable(self.label, "length", what, next_step, retry=False)
        if response.finish_reason == "content_filter":
            what, next_step = "declined to answer", "Put it another way."
            return failures.unavailable(self.label, "declined", what, next_step, retry=False)
        return None if response.state == "complete" else failures.cut_off(self.label)


@dataclass
class _ListenerFailed(Exception):
    """Carries an error of `on_text`, such as a closed pipe, past the handling of the model's own."""

    error: Exception


async def _with_retries(
    model: Model,
    messages: Sequence[ModelMessage],
    parameters: ModelRequestParameters,
    on_text: Callable[[str], None],
) -> ModelResponse:
    """The SDKs' own retries would repeat a timeout, and wait a minute when told to."""
    for seconds in _SECONDS_BETWEEN_TRIES:
        try:
            return await _stream(model, messages, parameters, on_text)
        except ModelHTTPError as error:
            wait = seconds if error.retry_after is None else error.retry_after
            is_passing = error.status_code == 429 or error.status_code >= 500
            if error.in_stream or not is_passing or wait > _LONGEST_WAIT:
                raise
        await asyncio.sleep(wait)
    return await _stream(model, messages, parameters, on_text)


async def _stream(
    model: Model,
    messages: Sequence[ModelMessage],
    parameters: ModelRequestParameters,
    on_text: Callable[[str], None],
) -> ModelResponse:
    async with model_request_stream(model, messages, model_request_parameters=parameters) as stream:
        async for event in stream:
            match event:
                case (
                    PartStartEvent(part=TextPart(content=text))
                    | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                ) if text:
                    try:
                        on_text(_whole_characters(text))
                    except Exception as error:
                        raise _ListenerFailed(error) from error
        response = stream.get()
    return replace(response, parts=[_encodable(part) for part in response.parts])


def _whole_characters(text: str) -> str:
    """A server can send half of an emoji's surrogate pair, which can be neither shown nor stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _encodable(part: ModelResponsePart) -> ModelResponsePart:
    if isinstance(part, TextPart | ThinkingPart):
        return replace(part, content=_whole_characters(part.content))
    if isinstance(part, ToolCallPart) and isinstance(part.args, str):
        # As JSON escapes, two halves join up, and one alone is left for the executor to refuse.
        return replace(part, args=part.args.encode(errors="backslashreplace").decode())
    return part


def _with_distinct_ids(response: ModelResponse, earlier: Sequence[ModelMessage]) -> ModelResponse:
    """Some servers use a call's id again. The app tells steps apart by it, and other providers refuse it."""
    taken = {part.tool_call_id for each in earlier for part in each.parts if isinstance(part, ToolCallPart)}
    for call in response.tool_calls:
        if call.tool_call_id in taken:
            call.tool_call_id = f"call_{secrets.token_hex(8)}"
        taken.add(call.tool_call_id)
    return response


def _unflagged(message: ModelMessage) -> ModelMessage:
    """For want of a flag, pydantic-ai would quote a failed result as a string inside a second `error`."""
    if not isinstance(message, ModelRequest):
        return message
    parts = [replace(p, outcome="success") if isinstance(p, ToolReturnPart) else p for p in message.parts]
    return replace(message, parts=parts)
