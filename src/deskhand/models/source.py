"""How a tool gets the model, without knowing where its name and key are kept."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskhand.models.language_model import LanguageModel
    from deskhand.toolkit import Session


class ModelSource(ABC):
    """A service of the executor's."""

    @abstractmethod
    def for_session(self, session: Session) -> LanguageModel:
        """Raises `unavailable` if no model is set."""
