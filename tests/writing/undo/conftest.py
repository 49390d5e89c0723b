import pytest

from tests.support.writers import Writer


@pytest.fixture
def me(desk):
    return Writer(desk)


@pytest.fixture
def agent(desk):
    return Writer(desk, "claude")


@pytest.fixture
def write(folder):
    """Saves a file in the person's own editor."""
    return lambda text, name="Essay": (folder / f"{name}.md").write_bytes(text.encode())


@pytest.fixture
def undo(me):
    return lambda **more: me.call("undo_changes", actor="claude", **more)
