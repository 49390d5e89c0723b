import keyring
import pytest

from tests.integrations.support import MemoryKeyring, Server, calendar, connect
from tests.support import ok


@pytest.fixture
def server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def other_server():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def system_keyring():
    before, ring = keyring.get_keyring(), MemoryKeyring()
    keyring.set_keyring(ring)
    yield ring
    keyring.set_keyring(before)


@pytest.fixture
def connect_events(desk, tmp_path):
    """Connects a file that holds these events."""

    def connect_events(*parts, name="work", **more):
        path = tmp_path / f"{name}.ics"
        path.write_bytes(calendar(*parts).encode())
        return ok(connect(desk, path, name=name, **more))

    return connect_events
