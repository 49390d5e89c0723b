"""Requests put to a model, scored by what they leave on the desk. See docs/evaluation.md."""
