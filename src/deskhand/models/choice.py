"""Which model the settings and the environment name, and where it is."""

import math
import os
import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from deskhand.text.addresses import fault_in_model_url
from deskhand.toolkit import Refusal, invalid

Provider = Literal["anthropic", "openai", "compatible"]

DEFAULT_TIMEOUT = 60.0

_OWN_SERVICE = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
_BARE_NAMES: dict[Provider, str] = {"anthropic": r"claude-", "openai": r"(gpt-(?!oss)|chatgpt-|o\d)[^:]*$"}
_HOW_TO_SET = (
    "Run `deskhand settings set model anthropic:NAME` or `openai:NAME`, with the key in ANTHROPIC_API_KEY or "
    "OPENAI_API_KEY. For Ollama or another OpenAI-compatible server, set model to the name that it uses and "
    "model_url to its address, such as http://localhost:11434/v1. DESKHAND_MODEL and DESKHAND_MODEL_URL "
    "override the two settings."
)
_HOW_TO_SET_HOSTED = (
    "Under Settings, set the model to anthropic:NAME or openai:NAME, and give your key. For an "
    "OpenAI-compatible server, give the name that it uses and its address."
)


@dataclass(frozen=True)
class ModelChoice:
    provider: Provider
    name: str
    url: str
    timeout: float = DEFAULT_TIMEOUT
    """How many seconds the model may stay silent."""
    is_hosted: bool = False
    """The environment is then the operator's, and gives neither a model nor a key."""

    @property
    def key_variable(self) -> str | None:
        """A provider's usual variable serves that provider alone, and never an address in `model_url`."""
        return None if self.provider == "compatible" or self.is_hosted else f"{self.provider.upper()}_API_KEY"

    @property
    def key_in_environment(self) -> str:
        return _variable(self.key_variable) if self.key_variable else ""

    @property
    def where_key_goes(self) -> str:
        return "Settings" if self.is_hosted else self.key_variable or "DESKHAND_SECRET_MODEL"

    @property
    def label(self) -> str:
        return f"{self.name} at {urlsplit(self.url).netloc}"


def choose_model(model: str | None, url: str | None, *, is_hosted: bool = False) -> ModelChoice:
    """From the two settings, which the environment overrides. Raises a `Refusal` if they name no model."""

    def overridden(variable: str, value: str | None) -> str:
        return ("" if is_hosted else _variable(variable)) or (value or "").strip()

    model, url = overridden("DESKHAND_MODEL", model), overridden("DESKHAND_MODEL_URL", url)
    how_to_set = _HOW_TO_SET_HOSTED if is_hosted else _HOW_TO_SET
    provider, name = _split(model)
    if not name:
        raise Refusal("unavailable", "No model is set.", how_to_set, field="model", retry=False)
    if url:
        return ModelChoice("compatible", name, _chat_base(url), _timeout(), is_hosted)
    if provider is None:
        raise invalid("model", f"nothing says who serves {model[:80]!r}.", how_to_set)
    variable = f"{provider.upper()}_BASE_URL"
    address = _checked(overridden(variable, _OWN_SERVICE[provider]), variable)
    return ModelChoice(provider, name, address, _timeout(), is_hosted)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _split(model: str) -> tuple[Provider | None, str]:
    """Any other colon belongs to the name, as in `qwen3:8b`."""
    prefix, colon, rest = model.partition(":")
    for provider in _BARE_NAMES:
        if colon and prefix.lower() == provider:
            return provider, rest.strip()
    return next((each for each, pattern in _BARE_NAMES.items() if re.match(pattern, model)), None), model


def _chat_base(url: str) -> str:
    """People give the server, its API or the endpoint itself."""
    url = _checked(url, "model_url")
    return url.removesuffix("/chat/completions") if urlsplit(url).path else f"{url}/v1"


def _checked(url: str, field: str) -> str:
    if fault := fault_in_model_url(url):
        raise invalid(field, *fault)
    return url.rstrip("/")


def _timeout() -> float:
    try:
        seconds = float(_variable("DESKHAND_MODEL_TIMEOUT") or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise invalid("DESKHAND_MODEL_TIMEOUT", "this is not a number of seconds.", "Give one such as 300.")
    return seconds
