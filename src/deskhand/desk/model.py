"""The desk's model: the one that its settings name, with the key that the person gave for it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from deskhand.integrations.secrets import Secret
from deskhand.models.choice import ModelChoice, choose_model
from deskhand.models.source import ModelSource
from deskhand.settings.folder import DeskFolder
from deskhand.settings.values import settings_of
from deskhand.store import Store
from deskhand.toolkit import Session
from deskhand.toolkit.caller import LOCAL_OWNER

if TYPE_CHECKING:
    from deskhand.models.language_model import LanguageModel


def chosen_model(store: Store, owner: str = LOCAL_OWNER) -> ModelChoice:
    with store.transaction(owner, writable=False) as tx:
        settings = settings_of(tx)
    return choose_model(settings.model, settings.model_url)


def configured_model(desk: Path, store: Store, owner: str = LOCAL_OWNER) -> LanguageModel:
    choice = chosen_model(store, owner)
    # Only now, so that a desk with no model says so without first loading pydantic-ai.
    from deskhand.models.providers import reach

    return reach(choice, lambda url: model_key(desk, url).read())


def model_key(desk: Path, url: str) -> Secret:
    """A key in the keyring is found only for the server that it was typed for."""
    parts = urlsplit(url)
    return Secret(desk, "model", f"{parts.scheme}://{parts.netloc.lower()}")


def _for_session(session: Session) -> LanguageModel:
    return configured_model(session.service(DeskFolder).path, session.runtime.store, session.caller.owner)


DESK_MODEL = ModelSource(_for_session)
