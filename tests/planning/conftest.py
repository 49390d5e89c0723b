import pytest

from tests.support.planning import Planner, calendar


@pytest.fixture
def person(desk):
    return Planner(desk.call)


@pytest.fixture
def agent(claude):
    return Planner(claude)


@pytest.fixture
def set_calendar(cli, tmp_path):
    """Writes the events of a connected calendar file."""
    path = tmp_path / "work.ics"

    def write(*events):
        is_connected = path.exists()
        path.write_bytes(calendar(*events).encode())
        if not is_connected:
            cli("connect", "ics", "--name", "work", "--url", path).ok()

    return write
