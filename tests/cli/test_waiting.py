"""What a terminal shows while a command works."""

import os
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

HELD_UP = """
import sys
from deskhand.cli import run
from deskhand.writing.working_copy import new_notes

take_up = new_notes._take_up
new_notes._take_up = lambda *given: (sys.stdin.read(), take_up(*given))
run(sys.argv[1:])
"""


def test_a_long_job_shows_on_the_terminal_and_not_in_the_output(desk):
    (desk.path / "drafts").mkdir()
    (desk.path / "drafts" / "Tides.md").write_text("One.", encoding="utf-8")
    terminal, device = pty.openpty()
    command = [sys.executable, "-c", HELD_UP, "--desk", desk.path, "call", "find_drafts"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": device}
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.close(device)
        shown = b""
        while b"Taking in notes: 0 of 1" not in shown:
            shown += os.read(terminal, 1000)
        out = process.communicate(b"\n", timeout=60)[0]
    os.close(terminal)
    assert (process.returncode, b"Tides.md" in out, b"Taking in" in out) == (0, True, False)
