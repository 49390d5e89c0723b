"""Pure functions on text. Nothing here reads a file, a clock or a desk."""

from deskhand.text.merging import merge

__all__ = ["merge"]
