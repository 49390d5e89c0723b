"""Running `deskhand`, in this process for speed or as a process of its own."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from unittest.mock import patch

import pytest

from deskhand.cli import run
from deskhand.desk import Desk

DESKHAND = [sys.executable, "-m", "deskhand"]


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def ok(self):
        assert self.status == 0, self
        return self


def run_here(clock, *arguments, stdin=""):
    """With no terminal, on the given clock."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    given = io.TextIOWrapper(
        io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()), encoding="utf-8"
    )
    with (
        patch("deskhand.desk.Desk", partial(Desk, clock=clock)),
        patch("sys.stdin", given),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as exit_,
    ):
        run([str(argument) for argument in arguments])
    return Ran(exit_.value.code or 0, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def run_process(*arguments, stdin="", **options):
    command = [*DESKHAND, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options)
    return Ran(done.returncode, done.stdout, done.stderr)
