"""How a tool gets the model, without knowing where its name and key are kept."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskhand.models.language_model import LanguageModel
    from deskhand.toolkit import Session


@dataclass(frozen=True)
class ModelSource:
    """A service of the executor's."""

    for_session: Callable[[Session], LanguageModel]
    """Raises `unavailable` if no model is set."""
