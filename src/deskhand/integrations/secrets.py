"""Keys and private addresses. They are read when a request fires, and are never in the store."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from deskhand.settings.folder import DeskFolder
from deskhand.toolkit import Session
from deskhand.toolkit.wording import digest

Place = Literal["environment", "keyring", "file"]
Part = Literal["key", "address"]

MODEL_KEY = "model"
"""The name of the language model's key, which no connection may share."""

_SERVICE = "Deskhand"


def variable_for(name: str) -> str:
    return "DESKHAND_SECRET_" + re.sub(r"\W", "_", name.upper())


def from_environment(name: str) -> str | None:
    return os.environ.get(variable_for(name), "").strip() or None


@dataclass(frozen=True)
class Secret:
    """Where one secret is kept. Another desk, name or origin is another secret."""

    desk: Path
    name: str
    origin: str
    part: Part = "key"

    def read(self) -> str | None:
        """From the environment, else the keyring."""
        return from_environment(self.name) or self.read_from("keyring")

    def read_from(self, place: Place) -> str | None:
        if place == "environment":
            return from_environment(self.name)
        if place == "file":
            with suppress(OSError):
                return self.file.read_text(encoding="utf-8")
            return None
        import keyring

        # Each system's backend fails in its own way when it is locked or absent.
        with suppress(Exception):
            return keyring.get_password(_SERVICE, self._account)
        return None

    def keep_in_keyring(self, value: str) -> bool:
        """False if this machine has no keyring that keeps it."""
        import keyring

        with suppress(Exception):
            keyring.set_password(_SERVICE, self._account, value)
        return self.read_from("keyring") == value

    def keep_in_file(self, value: str) -> None:
        """Only for an address: a password is never written to a file. May raise `OSError`."""
        from tempfile import NamedTemporaryFile

        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file is readable by its owner alone from the start.
        with NamedTemporaryFile("w", encoding="utf-8", dir=self.file.parent, delete=False) as unfinished:
            unfinished.write(value)
        Path(unfinished.name).replace(self.file)

    def remove_from(self, place: Place | None) -> bool:
        """Whether it is gone."""
        with suppress(Exception):
            if place == "file":
                self.file.unlink(missing_ok=True)
            elif place == "keyring":
                import keyring

                if keyring.get_password(_SERVICE, self._account) is not None:
                    keyring.delete_password(_SERVICE, self._account)
            return True
        return False

    @property
    def file(self) -> Path:
        # Outside the desk, which people sync and copy. Not under XDG_DATA_HOME, which MCP clients
        # do not pass on to the servers that they start.
        return Path.home() / ".deskhand" / "addresses" / digest(self._account)[:32]

    @property
    def _account(self) -> str:
        return f"{self.part} {variable_for(self.name)} for {self.origin} at {self.desk}"


def secret_of(session: Session, name: str, origin: str, part: Part = "key") -> Secret:
    return Secret(session.service(DeskFolder).path, name, origin, part)
