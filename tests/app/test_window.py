"""`deskhand desktop` in a real window, on a virtual screen."""

import ctypes.util
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from tests.support import missing
from tests.support.command_line import DESKHAND, run_process


@pytest.fixture
def display():
    programs = map(shutil.which, ("Xvfb", "openbox", "wmctrl"))
    if not (all(programs) and ctypes.util.find_library("webkit2gtk-4.1")):
        missing("The window needs Xvfb, openbox, wmctrl and libwebkit2gtk-4.1.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x820x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        name = f":{screen.stdout.readline().strip()}"
        with subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": name}) as manager:
            yield name
            manager.terminate()
        screen.terminate()


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.2)


def has_signed_in(desk):
    with closing(sqlite3.connect(desk.path / "deskhand.db")) as store:
        return store.execute("SELECT count(*) FROM tokens WHERE kind = 'session'").fetchone() == (1,)


def test_the_window_signs_itself_in_and_closing_it_stops_the_server(desk, display):
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen([*DESKHAND, "desktop"], env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: has_signed_in(desk), process)
            close = ["wmctrl", "-F", "-c", "Deskhand"]
            wait_until(lambda: subprocess.run(close, env=environment).returncode == 0, process)
            assert process.wait(timeout=60) == 0
        finally:
            if process.poll() is None:
                process.kill()


def test_with_no_screen_it_says_what_to_do(monkeypatch, display):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    ran = run_process("desktop")
    assert (ran.status, "deskhand serve" in ran.err) == (1, True)
