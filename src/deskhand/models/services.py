"""The services that are reached through a provider of pydantic-ai's, by the name that it has for each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Service:
    url: str
    key_variables: tuple[str, ...]
    names: str = ""
    """A pattern for the models that need no prefix."""
    url_variable: str = ""
    """If it is not NAME_BASE_URL."""


SERVICES = {
    "anthropic": Service("https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "claude-"),
    "openai": Service("https://api.openai.com/v1", ("OPENAI_API_KEY",), r"(gpt-(?!oss)|chatgpt-|o\d)[^:]*$"),
    "google": Service(
        "https://generativelanguage.googleapis.com",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "gemini-[^:]*$",
        "GOOGLE_GEMINI_BASE_URL",
    ),
    "deepseek": Service("https://api.deepseek.com", ("DEEPSEEK_API_KEY",)),
    "openrouter": Service("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    "alibaba": Service(
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", ("ALIBABA_API_KEY", "DASHSCOPE_API_KEY")
    ),
    "cerebras": Service("https://api.cerebras.ai/v1", ("CEREBRAS_API_KEY",)),
    "fireworks": Service("https://api.fireworks.ai/inference/v1", ("FIREWORKS_API_KEY",)),
    "moonshotai": Service("https://api.moonshot.ai/v1", ("MOONSHOTAI_API_KEY",)),
    "nebius": Service("https://api.studio.nebius.com/v1", ("NEBIUS_API_KEY",)),
    "ovhcloud": Service("https://oai.endpoints.kepler.ai.cloud.ovh.net/v1", ("OVHCLOUD_API_KEY",)),
    "sambanova": Service("https://api.sambanova.ai/v1", ("SAMBANOVA_API_KEY",)),
    "together": Service("https://api.together.xyz/v1", ("TOGETHER_API_KEY",)),
    "vercel": Service("https://ai-gateway.vercel.sh/v1", ("VERCEL_AI_GATEWAY_API_KEY",)),
    "zai": Service("https://api.z.ai/api/paas/v4", ("ZAI_API_KEY",)),
}
