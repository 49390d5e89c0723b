"""The assistant surface. It serves any catalog that includes `CONVERSATION_CATALOG`, and decides nothing.

Catalogs import this package for its tables, so what needs pydantic-ai is loaded at first use.
"""

from typing import TYPE_CHECKING, Any

from deskhand.assistant.tables import CONVERSATION_CATALOG, erase_conversations_mentioning

if TYPE_CHECKING:
    from deskhand.assistant.assistant import Assistant
    from deskhand.assistant.toolset import CatalogToolset

__all__ = ["CONVERSATION_CATALOG", "Assistant", "CatalogToolset", "erase_conversations_mentioning"]


def __getattr__(name: str) -> Any:
    if name == "Assistant":
        from deskhand.assistant.assistant import Assistant

        return Assistant
    if name == "CatalogToolset":
        from deskhand.assistant.toolset import CatalogToolset

        return CatalogToolset
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
