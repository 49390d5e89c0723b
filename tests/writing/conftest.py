import pytest

from tests.support import ok


@pytest.fixture
def folder(desk):
    """The desk's own drafts folder."""
    (desk.path / "drafts").mkdir()
    return desk.path / "drafts"


@pytest.fixture
def essay(desk, folder):
    """Makes the draft Essay with a text, as the person, and gives its file."""

    def make(text):
        return folder / ok(desk.call("create_draft", {"title": "Essay", "text": text}))["path"]

    return make


@pytest.fixture
def edit(claude):
    """Edits Essay as claude."""
    return lambda *edits, **more: claude("edit_draft", {"draft": "Essay", "edits": list(edits), **more})


@pytest.fixture
def read(desk):
    return lambda draft="Essay", **more: ok(desk.call("read_draft", {"draft": draft, **more}))


@pytest.fixture
def paths(desk):
    """The paths that find_drafts gives."""
    return lambda **arguments: sorted(
        each["path"] for each in ok(desk.call("find_drafts", arguments))["drafts"]
    )
