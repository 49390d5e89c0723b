import gc
import os
import random
import shutil
import signal
from functools import partial
from importlib import import_module
from types import SimpleNamespace

import pytest

from deskhand.desk.desk import STORE_FILE, Desk
from deskhand.settings.values import SETTINGS, SETTINGS_ID, Settings
from deskhand.toolkit import Caller, Origin
from tests.support import FixedClock
from tests.support.cards import CardApp
from tests.support.command_line import run_here
from tests.support.lag import Lag
from tests.support.quick_tier import QuickTier
from tests.support.scripted_model import ScriptedServer

pytest_plugins = [
    "tests.support.postgres",
    "tests.support.browser",
    "tests.support.hosted",
    "tests.support.wheel",
    "tests.support.ghost",
]


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out what is slow, or needs a server.")
    parser.addoption("--fuzz", type=int, default=1, help="How many rounds of generated calls each tool gets.")
    parser.addoption("--seed", type=int, default=1, help="Another seed gives other ids and generated calls.")
    parser.addoption("--lag", action="store_true", help="The app's server answers late and out of order.")


def pytest_configure(config):
    if config.getoption("lag"):
        config.pluginmanager.register(Lag())
    if config.getoption("quick"):
        config.pluginmanager.register(QuickTier())
    gc.set_threshold(50_000)
    # A run in the background ignores Ctrl-C, and so would the processes that tests stop with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Every full collection would otherwise walk all the libraries that the tests import."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _away_from_the_real_desk(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("DESKHAND_", "ANTHROPIC_", "OPENAI_")) and name != "DESKHAND_CORPORA":
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKHAND_DESK", str(tmp_path / "desk"))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)  # Each leads out of that home, to a client's settings.
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture(autouse=True)
def _seeded_ids(monkeypatch, request):
    """Ids decide orders and an archive's bytes, so a seeded test repeats itself only if they do."""
    chance = random.Random(f"{request.node.nodeid} {request.config.getoption('seed')}")
    monkeypatch.setattr("deskhand.store.table.secrets", SimpleNamespace(token_bytes=chance.randbytes))


@pytest.fixture
def clock():
    """Monday 10 May 2027, 09:00 in Berlin."""
    return FixedClock()


@pytest.fixture(scope="session")
def _empty_store(tmp_path_factory):
    """Migrated once, and copied for each test."""
    with Desk.open(tmp_path_factory.mktemp("empty")) as desk:
        pass
    return desk.path / STORE_FILE


@pytest.fixture
def desk(tmp_path, clock, _empty_store):
    """A desk in Berlin on the fixed clock, at the path in DESKHAND_DESK. It must end as its journal says."""
    with Desk(tmp_path / "desk", clock=clock) as desk:
        shutil.copy(_empty_store, desk.path)
        with desk.executor.store.transaction("local", writable=True) as tx:
            tx.insert(SETTINGS, Settings(id=SETTINGS_ID, timezone="Europe/Berlin"))
            tx.commit(Origin("person", "python", "update_settings"), "Set the zone.")
        yield desk
        assert desk.executor.store.check() == []


@pytest.fixture
def claude(desk):
    """Calls a tool as the outside agent claude."""
    return lambda tool, arguments=None: desk.executor.call(Caller.agent("claude"), tool, arguments)


@pytest.fixture
def model_server(monkeypatch):
    """A scripted model on loopback, as the desk's own."""
    # These take seconds, which no wait in a test should cover.
    for module in ("pydantic_ai.models.openai", "openai.resources.chat", "deskhand.models.structured"):
        import_module(module)

    with ScriptedServer() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def app(location, clock):
    """The card app, once on each database."""
    with CardApp(location, clock) as app:
        yield app


@pytest.fixture
def cli(desk, clock):
    """Runs a `deskhand` command at the test's desk."""
    return partial(run_here, clock)
