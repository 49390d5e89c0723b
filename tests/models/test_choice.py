import pytest
from pydantic_ai.providers import infer_provider_class

from deskhand.models.choice import choose_model
from deskhand.models.services import SERVICES
from deskhand.toolkit import Refusal

OLLAMA = "http://localhost:11434/v1"
GEMINI = "https://generativelanguage.googleapis.com"


@pytest.mark.parametrize(
    ("model", "url", "chosen"),
    [
        ("anthropic:claude-x", None, ("anthropic", "claude-x", "https://api.anthropic.com")),
        (" claude-x ", "", ("anthropic", "claude-x", "https://api.anthropic.com")),
        ("OpenAI:ft:gpt-x:me", None, ("openai", "ft:gpt-x:me", "https://api.openai.com/v1")),
        ("gpt-5", None, ("openai", "gpt-5", "https://api.openai.com/v1")),
        ("o3-mini", None, ("openai", "o3-mini", "https://api.openai.com/v1")),
        ("qwen3:8b", OLLAMA, ("compatible", "qwen3:8b", OLLAMA)),
        ("openai:qwen3:8b", "http://localhost:11434/", ("compatible", "qwen3:8b", OLLAMA)),
        ("claude-x", f"{OLLAMA}/chat/completions", ("compatible", "claude-x", OLLAMA)),
        ("ollama:qwen3:8b", None, ("compatible", "qwen3:8b", OLLAMA)),
        ("deepseek:latest", OLLAMA, ("compatible", "deepseek:latest", OLLAMA)),
        ("deepseek:7b", OLLAMA, ("compatible", "deepseek:7b", OLLAMA)),
        ("openai:7b", OLLAMA, ("compatible", "7b", OLLAMA)),
        ("openrouter:01-ai/yi", None, ("openrouter", "01-ai/yi", "https://openrouter.ai/api/v1")),
        ("gemini-x", None, ("google", "gemini-x", GEMINI)),
        ("gemini-x", f"{GEMINI}/v1beta/openai/", ("google", "gemini-x", GEMINI)),
        ("deepseek:deepseek-x", None, ("deepseek", "deepseek-x", "https://api.deepseek.com")),
        (
            "deepseek-x",
            "http://api.deepseek.com/v1",
            ("deepseek", "deepseek-x", "https://api.deepseek.com/v1"),
        ),
        ("openrouter:a/b:free", None, ("openrouter", "a/b:free", "https://openrouter.ai/api/v1")),
        ("a/b", "https://openrouter.ai", ("openrouter", "a/b", "https://openrouter.ai/api/v1")),
        ("openrouter:a/b", "https://gate.example/or", ("openrouter", "a/b", "https://gate.example/or")),
        (
            "a/b",
            "https://openrouter.ai.example/v1",
            ("compatible", "a/b", "https://openrouter.ai.example/v1"),
        ),
        ("claude-x", "https://api.anthropic.com/v1", ("anthropic", "claude-x", "https://api.anthropic.com")),
    ],
)
def test_the_settings_name_a_provider_a_model_and_an_address(model, url, chosen):
    choice = choose_model(model, url)

    assert (choice.provider, choice.name, choice.url) == chosen


def test_the_environment_overrides_each_setting(monkeypatch):
    monkeypatch.setenv("DESKHAND_MODEL", "small")
    assert choose_model("large", OLLAMA).label == "small at localhost:11434"

    monkeypatch.setenv("DESKHAND_MODEL_URL", "http://127.0.0.1:8080")
    assert choose_model("large", OLLAMA).label == "small at 127.0.0.1:8080"


@pytest.mark.parametrize(
    ("model", "url", "field"),
    [
        (None, None, "model"),
        (None, OLLAMA, "model"),
        ("anthropic:", None, "model"),
        ("llama3:8b", None, "model"),
        ("gpt-oss:20b", None, "model"),
        ("openrouter:gpt-5", None, "model"),
        ("m", "localhost:11434", "model_url"),
        ("m", "http://localhost:port", "model_url"),
        ("m", "http://me:hunter2@localhost", "model_url"),
        ("m", "http://localhost/v1?key=hunter2", "model_url"),
    ],
)
def test_what_names_no_model_is_refused_by_its_field(model, url, field):
    with pytest.raises(Refusal) as refusal:
        choose_model(model, url)

    assert refusal.value.details["field"] == field
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan", "inf"])
def test_a_timeout_must_be_a_number_of_seconds(monkeypatch, seconds):
    monkeypatch.setenv("DESKHAND_MODEL_TIMEOUT", seconds)

    with pytest.raises(Refusal, match="DESKHAND_MODEL_TIMEOUT"):
        choose_model("m", OLLAMA)


@pytest.mark.parametrize("tokens", ["32k", "0", "100", "-4096", "4096.5"])
def test_a_context_must_be_a_number_of_tokens(monkeypatch, tokens):
    monkeypatch.setenv("DESKHAND_MODEL_CONTEXT", tokens)

    with pytest.raises(Refusal, match="DESKHAND_MODEL_CONTEXT"):
        choose_model("m", OLLAMA)


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_has_the_address_and_key_variables_that_its_provider_has(name):
    provider = infer_provider_class(name)(api_key="key")

    assert provider.base_url.rstrip("/") == SERVICES[name].url
    assert set(SERVICES[name].key_variables) <= set(provider.credential_env_vars)


def test_a_providers_variable_is_not_read_for_model_url(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "private")

    assert choose_model("deepseek:deepseek-x", None).key_in_environment == "private"
    assert choose_model("deepseek:deepseek-x", "https://gate.example").key_in_environment == ""
