"""Real processes, killed at the worst moments or running side by side."""

import json
import subprocess
import sys

import pytest

from tests.support import ok

KILLED = """
import json, os, signal, sys
from deskhand import Desk

desk, moment, tool, arguments = sys.argv[1:]

def die():
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

def dying(real):
    def method(path, *rest, **options):
        if not any(str(each).endswith(".md") for each in (path, *rest)):
            return real(path, *rest, **options)
        if moment == "after":
            real(path, *rest, **options)
        die()
    return method

os.replace, os.unlink = dying(os.replace), dying(os.unlink)
Desk.open(desk).call(tool, json.loads(arguments))
"""
APPENDING = """
import sys
from deskhand import Desk

with Desk.open(sys.argv[1]) as desk:
    for number in range(10):
        result = desk.call("edit_draft", {"draft": "Essay", "edits": [{"append": f"{sys.argv[2]}{number}"}]})
        assert "change_id" in result and "warnings" not in result, result
"""
APPEND = ("edit_draft", {"draft": "Essay", "edits": [{"append": "Two."}]})


def kill(desk, moment, tool, arguments):
    command = [sys.executable, "-c", KILLED, desk.path, moment, tool, json.dumps(arguments)]
    ended = subprocess.run(command, capture_output=True, timeout=120)
    assert (ended.returncode != 0, ended.stderr) == (True, b"")


def tools_used(desk):
    return [change["tool"] for change in ok(desk.call("list_changes", {"limit": 100}))["changes"]]


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize(
    ("tool", "arguments", "files"),
    [
        (*APPEND, {"Essay.md": b"One.\n\nTwo."}),
        ("create_draft", {"title": "New", "text": "New."}, {"Essay.md": b"One.", "New.md": b"New."}),
        ("update_draft", {"draft": "Essay", "path": "Moved.md"}, {"Moved.md": b"One."}),
        ("trash_drafts", {"drafts": ["Essay"]}, {}),
    ],
    ids=["edit", "create", "move", "trash"],
)
def test_the_next_start_finishes_the_write_and_blames_nobody(
    desk, folder, essay, paths, moment, tool, arguments, files
):
    essay("One.")
    kill(desk, moment, tool, arguments)
    desk.executor.start()
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == files
    assert paths() == sorted(files)
    assert tools_used(desk) == [tool, "create_draft", "update_settings"]


@pytest.mark.parametrize("moment", ["before", "after"])
def test_the_next_start_finishes_moving_a_folder(desk, folder, moment):
    def ids():
        return {each["path"]: each["id"] for each in ok(desk.call("find_drafts"))["drafts"]}

    (folder / "A").mkdir()
    files = {f"{number}.md": f"Note {number % 3}.".encode() for number in range(6)}
    for name, content in files.items():
        (folder / "A" / name).write_bytes(content)
    before = ids()
    kill(desk, moment, "move_folder", {"folder": "A", "to": "B"})
    desk.executor.start()
    assert {file.name: file.read_bytes() for file in (folder / "B").iterdir()} == files
    assert ids() == {path.replace("A/", "B/"): each for path, each in before.items()}
    assert tools_used(desk)[:2] == ["move_folder", "take_up_file"]


def test_an_owed_write_is_merged_with_what_was_typed_after_the_crash(desk, essay, read):
    file = essay("Zero. One.")
    kill(desk, "before", *APPEND)
    file.write_bytes(b"Nought. One.")
    assert read()["text"] == file.read_bytes().decode() == "Nought. One.\n\nTwo."


def test_processes_that_edit_one_draft_at_once_lose_nothing(desk, essay, read):
    file = essay("Start.")
    processes = [subprocess.Popen([sys.executable, "-c", APPENDING, desk.path, name]) for name in "abc"]
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    words = file.read_bytes().decode().split()
    assert sorted(words) == sorted(["Start.", *(f"{name}{number}" for name in "abc" for number in range(10))])
    assert read()["text"].split() == words
    assert "change_file" not in tools_used(desk)
