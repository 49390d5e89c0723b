"""pydantic-ai's chat model, with the slips mended that local servers make in their streams."""

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from pydantic_ai.exceptions import ModelConnectionError
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse

_GIVEN_UP = ("abort", "error")


class CompatibleModel(OpenAIChatModel):
    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _MendedStream


class _MendedStream(OpenAIStreamedResponse):
    async def validate_chunks(self) -> AsyncIterator[Any]:
        calls = _Calls()
        async for chunk in super().validate_chunks():
            chunk.usage = None  # Nothing here reads it, and pydantic-ai warns of one with gaps.
            for choice in chunk.choices or ():
                if choice.finish_reason in _GIVEN_UP:
                    raise ModelConnectionError(self.model_name, "The server gave up.", phase="read")
                for piece in (choice.delta and choice.delta.tool_calls) or ():
                    calls.place(piece)
            yield chunk


@dataclass
class _Call:
    number: int
    id: str | None
    name: str | None
    arguments: str = ""


class _Calls:
    """Some servers give every call of an answer the index 0, and some repeat the name with each piece."""

    def __init__(self) -> None:
        self._numbers = count()
        self._latest: dict[int | None, _Call] = {}

    def place(self, piece: Any) -> None:
        """Give a piece the index of the call that it belongs to."""
        name, arguments = (getattr(piece.function, each, None) for each in ("name", "arguments"))
        text = json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""
        call = self._latest.get(piece.index)
        if call is None or (name and _is_another(call, piece.id, text)):
            call = self._latest[piece.index] = _Call(next(self._numbers), piece.id, name)
        elif name and name == call.name:
            piece.function.name = None
        call.arguments += text
        piece.index = call.number


def _is_another(call: _Call, call_id: str | None, arguments: str) -> bool:
    if call_id and call_id != call.id:
        return True
    return arguments.startswith("{") and _is_whole(call.arguments)


def _is_whole(arguments: str) -> bool:
    try:
        json.loads(arguments)
    except ValueError:
        return False
    return True
