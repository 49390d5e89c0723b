"""Everyday commands, each as a process of its own with bytecode compiled, on a desk that exists."""

import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.harness import compare, seconds


def _time(*arguments):
    return seconds(partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True))


def figures():
    peer = partial(_time, "-c", "import sqlalchemy, pydantic")
    with tempfile.TemporaryDirectory() as folder:
        for command, at_most in ((["add", "Proof the chapter"], 2), (["today"], 2), (["--help"], 1)):
            ours = partial(_time, "-m", "deskhand", "--desk", folder, *command)
            ours()
            name = f"`deskhand {command[0]}`, against importing SQLAlchemy and Pydantic"
            yield compare(name, ours, peer, rounds=11, at_most=at_most)
