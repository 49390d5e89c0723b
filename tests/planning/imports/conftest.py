import pytest

from tests.support import ok


@pytest.fixture
def bring_in(desk, tmp_path):
    """Imports a file with this content, and gives the result."""

    def bring_in(source, name, content, **arguments):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return desk.call("import_tasks", {"source": source, "file": str(path), **arguments})

    return bring_in


@pytest.fixture
def stored(desk):
    """The desk's tasks, as find_tasks shows them."""
    return lambda **filters: ok(desk.call("find_tasks", {"limit": 500, **filters}))["tasks"]
