"""The desk's model: the one that its settings name, with the key that the person gave for it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from deskhand.integrations.secrets import Secret
from deskhand.models.choice import ModelChoice, choose_model
from deskhand.models.source import ModelSource
from deskhand.settings.values import settings_of
from deskhand.toolkit import Session, Transaction

if TYPE_CHECKING:
    from deskhand.models.language_model import LanguageModel


@dataclass(frozen=True)
class DeskModel(ModelSource):
    desk: Path

    def for_session(self, session: Session) -> LanguageModel:
        with session.read() as tx:
            choice = choice_in(tx)
        return self.reach(choice)

    def reach(self, choice: ModelChoice) -> LanguageModel:
        # Only now, so that a desk with no model says so without first loading pydantic-ai.
        from deskhand.models.providers import reach

        return reach(choice, lambda url: self.key(url).read())

    def key(self, url: str) -> Secret:
        """A key in the keyring is found only for the server that it was typed for."""
        parts = urlsplit(url)
        return Secret(self.desk, "model", f"{parts.scheme}://{parts.netloc.lower()}")


def choice_in(tx: Transaction) -> ModelChoice:
    settings = settings_of(tx)
    return choose_model(settings.model, settings.model_url)
