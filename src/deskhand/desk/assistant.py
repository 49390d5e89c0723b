"""The desk's assistant: its model, its instructions and what it is told before each request."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from deskhand.desk.desk import Desk
from deskhand.desk.instructions import ASSISTANT_INSTRUCTIONS
from deskhand.desk.memory import all_memories, remember
from deskhand.integrations.secrets import Secret
from deskhand.models.choice import ModelChoice, choose_model
from deskhand.settings.values import settings_of
from deskhand.toolkit import Caller, Executor
from deskhand.toolkit.caller import LOCAL_OWNER

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from deskhand.assistant import Assistant
    from deskhand.models.language_model import LanguageModel


def open_assistant(
    desk: Desk,
    model: LanguageModel | Model | None = None,
    *,
    tools: Collection[str] | None = None,
    scopes: Collection[str] | None = None,
) -> Assistant:
    """By default on the model that the settings name. Raises a `Refusal` if there is none."""
    model = model or configured_model(desk)
    from deskhand.assistant import Assistant

    briefing = partial(_briefing, desk.executor)
    return Assistant(
        desk.executor,
        model,
        instructions=ASSISTANT_INSTRUCTIONS,
        briefing=briefing,
        tools=tools,
        scopes=scopes,
    )


def chosen_model(desk: Desk) -> ModelChoice:
    with desk.executor.store.transaction(LOCAL_OWNER, writable=False) as tx:
        settings = settings_of(tx)
    return choose_model(settings.model, settings.model_url)


def configured_model(desk: Desk) -> LanguageModel:
    choice = chosen_model(desk)
    # Only now, so that a desk with no model says so without first loading pydantic-ai.
    from deskhand.models.providers import reach

    return reach(choice, lambda url: model_key(desk, url).read())


def model_key(desk: Desk, url: str) -> Secret:
    """A key in the keyring is found only for the server that it was typed for."""
    parts = urlsplit(url)
    return Secret(desk.path, "model", f"{parts.scheme}://{parts.netloc.lower()}")


def _briefing(executor: Executor, caller: Caller, conversation_id: str) -> str:
    holds_memory = remember in executor.tools_for(caller)
    with executor.store.transaction(caller.owner, writable=False) as tx:
        zone = settings_of(tx).zone
        memories = all_memories(tx) if holds_memory else []
        today = tx.now.astimezone(zone)
    # No time of day: that would void the provider's cache of the whole conversation every minute.
    lines = [f"Today is {today:%A}, {today:%Y-%m-%d}. The desk's zone is {zone}."]
    if memories:
        lines += ["", "What you remember about the person:", *(f"- {m.id}: {m.fact}" for m in memories)]
    return "\n".join(lines)
