"""Pure functions on text. Nothing here reads a file, a clock or a desk.

Each is loaded on first use, because every command imports this package and few of them parse Markdown.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskhand.text.counting import count_words
    from deskhand.text.diffing import compute_diff
    from deskhand.text.tidying.rounds import normalize_markdown

__all__ = ["compute_diff", "count_words", "normalize_markdown"]

_MODULES = {
    "compute_diff": "diffing",
    "count_words": "counting",
    "normalize_markdown": "tidying.rounds",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
