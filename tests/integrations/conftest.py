import os
import socket

import keyring
import pytest

from tests.integrations.proxies import Tunnel, tls_for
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


@pytest.fixture
def tunnel(monkeypatch):
    """A proxy that no variable names yet. No other name can be looked up, so nothing leaves the machine."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    look_up = socket.getaddrinfo

    def only_loopback(host, *more, **options):
        if host not in ("127.0.0.1", "127.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "Not in this test.")
        return look_up(host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    tunnel = Tunnel()
    yield tunnel
    tunnel.stop()


@pytest.fixture
def secure_server(tunnel, tmp_path, monkeypatch):
    """Where the tunnel leads, with a trusted certificate for any host of calendar.test and icloud.com."""
    server = Server(tls=tls_for(tmp_path, "*.calendar.test", "*.icloud.com"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    tunnel.leads_to = server.server_port
    yield server
    server.stop()
