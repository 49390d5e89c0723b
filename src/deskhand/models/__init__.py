"""Reaching a language model. `choice` and `source` are light; the other modules load pydantic-ai."""
