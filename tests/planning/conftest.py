import pytest

from tests.support.planning import Planner


@pytest.fixture
def person(desk):
    return Planner(desk.call)


@pytest.fixture
def agent(claude):
    return Planner(claude)
