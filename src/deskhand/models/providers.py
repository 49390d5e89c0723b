"""A chosen model as pydantic-ai reaches it. Only the provider in use is imported: each takes seconds."""

from collections.abc import Callable
from typing import Any, cast

import httpx2
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider_class
from pydantic_ai.settings import ModelSettings

from deskhand.models.choice import COMPATIBLE, ModelChoice
from deskhand.models.context_window import CONNECT_SECONDS
from deskhand.models.prompt import MAX_ANSWER_TOKENS

MAX_ANSWER_IN_TIMEOUTS = 10

_OWN_SETTINGS: dict[str, dict[str, Any]] = {
    # Unless it is eager, Anthropic sends nothing of an argument until the whole of it is written.
    "anthropic": {"cache": True, "max_tokens": MAX_ANSWER_TOKENS, "anthropic_eager_input_streaming": True},
    "openai": {"openai_store": False},
    # Left alone, OpenRouter drops the middle of a prompt that is too long for a small model.
    "openrouter": {
        "cache": True,
        "extra_body": {"plugins": [{"id": "context-compression", "enabled": False}]},
    },
}


def settings_for(choice: ModelChoice) -> ModelSettings:
    common = ModelSettings(
        # Google's SDK takes one number, for connecting too.
        timeout=choice.timeout
        if choice.provider == "google"
        else httpx2.Timeout(choice.timeout, connect=CONNECT_SECONDS),
        request_timeout=choice.timeout * MAX_ANSWER_IN_TIMEOUTS,
        max_retries=0,
        # pydantic-ai would otherwise rewrite the instructions once a draft has a tag such as <system>.
        framing_announcement="never",
    )
    return cast(ModelSettings, common | _OWN_SETTINGS.get(choice.provider, {}))


def build_model(choice: ModelChoice, key: str | None, http: httpx2.AsyncClient) -> Model:
    if choice.provider in (COMPATIBLE, "ollama"):
        return _compatible(choice, key, http)
    if choice.provider == "google":
        provider = _google(choice, key, http)
    else:
        make: Callable[..., Provider[Any]] = infer_provider_class(choice.provider)
        # Given no key, as a gateway may need none, it would take one from the environment.
        provider = make(api_key=key or "none", base_url=choice.url, http_client=http)
    # For OpenAI this is the Responses API: its reasoning models take no tools over chat completions.
    return infer_model(f"{choice.provider}:{choice.name}", lambda name: provider)


def _google(choice: ModelChoice, key: str | None, http: httpx2.AsyncClient) -> Provider[Any]:
    from google.genai import Client
    from google.genai.types import HttpOptions
    from pydantic_ai.providers.google import GoogleProvider

    # The SDK also makes a client that is never used, and that would fail at a proxy that it does not know.
    options = HttpOptions(
        base_url=choice.url, api_version="v1beta", httpx_async_client=http, client_args={"trust_env": False}
    )
    return GoogleProvider(client=Client(vertexai=False, api_key=key, http_options=options))


def _compatible(choice: ModelChoice, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    from deskhand.models.compatible_model import CompatibleModel

    provider = (
        OllamaProvider(choice.url, api_key=key, http_client=http)
        if choice.provider == "ollama"
        else OpenAICompatibleProvider(COMPATIBLE, api_key=key, base_url=choice.url, http_client=http)
    )
    profile = OpenAIModelProfile(
        # Many servers' chat templates take one system message, and no more.
        openai_chat_supports_multiple_system_messages=False,
        # Models that think aloud leave blank lines before their answer.
        ignore_streamed_leading_whitespace=True,
    )
    return CompatibleModel(choice.name, provider=provider, profile=profile)
