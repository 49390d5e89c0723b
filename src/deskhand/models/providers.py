"""A chosen model as pydantic-ai reaches it. Only the provider in use is imported: each takes seconds."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings, merge_model_settings

from deskhand.models import compatible
from deskhand.models.choice import ModelChoice
from deskhand.models.language_model import LanguageModel, Line
from deskhand.toolkit import Refusal

KeyGetter = Callable[[str], str | None]
"""Gives the key that the person has stored for the model at this address, if any. It may block."""
TransportGetter = Callable[[], httpx2.AsyncBaseTransport | None]
"""Gives a new transport for one request, or `None` for the usual one. It may block."""

_CONNECT_SECONDS = 5
_LONGEST_ANSWER_IN_TIMEOUTS = 10
_LONGEST_ANSWER_IN_TOKENS = 32_000
# A server on the person's own machine often has a small window, and does not say how small.
_HISTORY_BYTES = {"anthropic": 240_000, "openai": 240_000, "compatible": 48_000}


def reach(
    choice: ModelChoice, stored_key: KeyGetter = lambda url: None, transport: TransportGetter = lambda: None
) -> LanguageModel:
    """Nothing is read or sent until the first request."""
    return LanguageModel(
        choice.label,
        partial(_open, choice, stored_key, transport),
        history_bytes=_HISTORY_BYTES[choice.provider],
        has_error_flag=choice.provider == "anthropic",
        where_key_goes=choice.where_key_goes,
    )


@asynccontextmanager
async def _open(
    choice: ModelChoice, stored_key: KeyGetter, transport: TransportGetter
) -> AsyncIterator[Line]:
    key = await asyncio.to_thread(_read_key, choice, stored_key)
    settings = ModelSettings(
        timeout=httpx2.Timeout(choice.timeout, connect=_CONNECT_SECONDS),
        request_timeout=choice.timeout * _LONGEST_ANSWER_IN_TIMEOUTS,
        max_retries=0,
    )
    build = {"anthropic": _anthropic, "openai": _openai, "compatible": _compatible}[choice.provider]
    # A redirect would carry the key, and the person's text, to an address that they never gave.
    async with httpx2.AsyncClient(
        follow_redirects=False, transport=await asyncio.to_thread(transport)
    ) as http:
        yield Line(await asyncio.to_thread(build, choice, key, http, settings), key)


def _read_key(choice: ModelChoice, stored_key: KeyGetter) -> str | None:
    key = choice.key_in_environment or (stored_key(choice.url) or "").strip()
    if not key and choice.provider != "compatible":
        problem = f"There is no key for the model {choice.label}."
    elif not (key.isascii() and key.isprintable()):
        problem = f"The key for the model {choice.label} has a character that no key has."
    else:
        return key or None
    otherwise = "" if choice.is_hosted else ", or run `deskhand model-key`"
    next_step = f"Put the key in {choice.where_key_goes}{otherwise}."
    raise Refusal("unavailable", problem, next_step, reason="key", retry=False)


def _anthropic(
    choice: ModelChoice, key: str | None, http: httpx2.AsyncClient, settings: ModelSettings
) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=key, base_url=choice.url, http_client=http)
    own = ModelSettings(cache=True, max_tokens=_LONGEST_ANSWER_IN_TOKENS)
    return AnthropicModel(choice.name, provider=provider, settings=settings | own)


def _openai(choice: ModelChoice, key: str | None, http: httpx2.AsyncClient, settings: ModelSettings) -> Model:
    """Through the Responses API: OpenAI's reasoning models take no tools over chat completions."""
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(api_key=key, base_url=choice.url, http_client=http)
    own = OpenAIResponsesModelSettings(openai_store=False)
    return OpenAIResponsesModel(choice.name, provider=provider, settings=merge_model_settings(settings, own))


def _compatible(
    choice: ModelChoice, key: str | None, http: httpx2.AsyncClient, settings: ModelSettings
) -> Model:
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    from deskhand.models.compatible_model import CompatibleModel

    compatible.watch(http, key)
    provider = OpenAICompatibleProvider("compatible", api_key=key, base_url=choice.url, http_client=http)
    profile = OpenAIModelProfile(
        # Many servers' chat templates take one system message, and no more.
        openai_chat_supports_multiple_system_messages=False,
        # Models that think aloud leave blank lines before their answer.
        ignore_streamed_leading_whitespace=True,
    )
    return CompatibleModel(choice.name, provider=provider, profile=profile, settings=settings)
