"""Calling a desk's tools, where a refusal ends the measurement."""

from typing import Any

from deskhand import Desk
from deskhand.toolkit import Caller, Refusal

PERSON, AGENT = Caller.person(), Caller.agent("claude")


def call(desk: Desk, tool: str, caller: Caller = PERSON, **arguments: Any) -> dict[str, Any]:
    return Refusal.raise_from(desk.executor.call(caller, tool, arguments))


def takes_changes(desk: Desk) -> bool:
    """Release 0.1.0, which is measured too, saves only a whole text."""
    return "changes" in desk.executor.catalog.tools["save_draft"].input_schema["properties"]
