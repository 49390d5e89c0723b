"""The command for the live service, pointed at the double."""

import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "scripts" / "try_mowen.py"


@pytest.fixture
def run(mowen, monkeypatch):
    def run(*options):
        monkeypatch.setattr("sys.argv", [str(SCRIPT), "--url", mowen.url, *options])
        runpy.run_path(str(SCRIPT), run_name="__main__")

    return run


def test_it_makes_one_private_note_and_tries_every_call(run, mowen, capsys):
    run("--web-image", f"{mowen.storage_url}/pier.png")
    paths = ["/my/profile", "/upload/prepare", "/upload/url", "/note/create", "/note/set", "/note/edit"]
    assert sorted(call.path for call in mowen.calls) == sorted(paths)
    assert (mowen.note.privacy, mowen.note.tags, mowen.note.lines[1]) == (
        "private",
        ["deskhand"],
        "Second version.",
    )
    assert f"https://note.mowen.cn/detail/{next(iter(mowen.notes))}" in capsys.readouterr().out


def test_a_failure_shows_what_mowen_said_without_the_key(run, mowen):
    old_key, mowen.key = mowen.key, "a-newer-key"
    with pytest.raises(SystemExit, match=r"(?s)refused the key.*not a valid key") as stopped:
        run()
    assert old_key not in str(stopped.value)


def test_with_no_key_it_sends_nothing(run, mowen, monkeypatch):
    monkeypatch.delenv("DESKHAND_SECRET_MOWEN")
    with pytest.raises(SystemExit, match="DESKHAND_SECRET_MOWEN"):
        run()
    assert not mowen.calls
