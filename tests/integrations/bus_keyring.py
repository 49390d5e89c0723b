"""A keyring that, like Linux's Secret Service, is reached only through DBUS_SESSION_BUS_ADDRESS."""

import json
import os
from pathlib import Path
from urllib.parse import unquote

from keyring.backend import KeyringBackend


class BusKeyring(KeyringBackend):
    """It keeps its secrets in a file beside the bus's socket."""

    priority = 0

    def get_password(self, service, username):
        return self._kept().get(username)

    def set_password(self, service, username, password):
        self._file().write_text(json.dumps(self._kept() | {username: password}), encoding="utf-8")

    def _kept(self):
        return json.loads(self._file().read_bytes()) if self._file().exists() else {}

    def _file(self):
        bus = unquote(os.environ["DBUS_SESSION_BUS_ADDRESS"].removeprefix("unix:path="))
        return Path(bus).with_name("secrets.json")
