import pytest

from tests.integrations.support import Server
from tests.support.planning import Planner
from tests.support.radicale import PASSWORD, Phone, client_for, relay_to, running_radicale


@pytest.fixture(scope="package")
def accounts(tmp_path_factory):
    """Radicale's address, and the users that no test has had yet."""
    users = [f"writer{number}" for number in range(100)]
    with running_radicale(tmp_path_factory.mktemp("radicale"), users) as url:
        yield url, iter(users)


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """On a busy machine, one quick answer says nothing of the next."""
    monkeypatch.setattr("deskhand.calendars.plan.status.CATCH_UP_SECONDS", 180)


@pytest.fixture
def phone(accounts):
    url, user = accounts[0], next(accounts[1])
    with client_for(url, user) as client:
        yield Phone(client, user)


@pytest.fixture
def front(phone):
    """Between the desk and Radicale, to count and to break requests."""
    server = Server()
    server.answer = server.relay = relay_to(phone.client)
    server.writes = lambda: [each.command for each in server.requests if each.command not in _READS]
    yield server
    server.stop()


_READS = ("GET", "PROPFIND", "REPORT")


@pytest.fixture
def connect(cli, phone, front, monkeypatch, desk):
    monkeypatch.setenv("DESKHAND_SECRET_HOME", PASSWORD)
    given = ("--name", "home", "--url", front.origin, "--username", phone.user)
    yield lambda *options: cli("connect", "caldav", *given, *options)
    desk.plan_sender.close()  # While the server is still there.


@pytest.fixture
def on_demand(monkeypatch):
    """The background waits until it is hurried, so that a test decides when things are sent."""
    for name in ("QUIET_SECONDS", "MAX_DELAY_SECONDS"):
        monkeypatch.setattr(f"deskhand.calendars.plan.sender.{name}", 3600)


@pytest.fixture
def person(desk):
    return Planner(desk.call)


@pytest.fixture
def agent(claude):
    return Planner(claude)


@pytest.fixture
def sync(person):
    """Gives the warnings."""
    return lambda: " ".join(person.do("refresh_integrations").get("warnings", ()))
