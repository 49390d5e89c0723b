"""Reaching a language model. `choice`, `services` and `source` are light; the others load pydantic-ai."""
