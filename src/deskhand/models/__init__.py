"""Reaching a language model. `choice` is light; the other modules load pydantic-ai."""
