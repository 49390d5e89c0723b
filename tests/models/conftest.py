import os

import pytest

from deskhand.models.services import SERVICES
from tests.support.scripted_model import ScriptedServer


@pytest.fixture(autouse=True)
def _no_keys_or_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.lower().startswith((*SERVICES, "gemini", "dashscope")):
            monkeypatch.delenv(name)


@pytest.fixture
def provider():
    return "compatible"


@pytest.fixture
def serve(monkeypatch):
    """Starts a scripted server, and makes it the desk's model. Its script must be used up."""
    started = []

    def start(server, provider="compatible", **variables):
        started.append(server.__enter__())
        for name, value in (server.environment(provider) | variables).items():
            monkeypatch.setenv(name, value)
        return server

    yield start
    for server in started:
        server.__exit__()
    assert not [server.replies for server in started if server.replies]


@pytest.fixture
def server(serve, provider):
    return serve(ScriptedServer(), provider)
