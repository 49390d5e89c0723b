"""The assistant surface. It serves any catalog, and decides nothing.

Catalogs import this package for its tables, so what needs pydantic-ai is loaded at first use.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskhand.assistant.toolset import CatalogToolset

__all__ = ["CatalogToolset"]


def __getattr__(name: str) -> object:
    if name != "CatalogToolset":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from deskhand.assistant.toolset import CatalogToolset

    return CatalogToolset
