"""Answering approvals, with a terminal and without."""

import json
import sys

import pexpect
import pytest

from deskhand import Desk
from deskhand.toolkit import Caller
from tests.support.command_line import run_process


@pytest.fixture
def real_desk(tmp_path):
    """On the system's clock, as the commands' own processes are."""
    with Desk.open(tmp_path / "desk") as desk:
        yield desk


def waiting(desk, tool, arguments):
    return desk.executor.call(Caller.agent("claude"), tool, arguments)["error"]["details"]["approval_id"]


def waiting_to_trash(desk):
    (task,) = desk.call("add_tasks", {"tasks": [{"title": "Pitch Orbit"}]})["tasks"]
    return waiting(desk, "trash_tasks", {"ids": [task["id"]]})


def test_with_no_terminal_a_call_inside_the_desk_runs_once(desk, cli):
    approval_id = waiting_to_trash(desk)
    assert all(part in cli("approvals").out for part in (approval_id, "claude", "Trash task “Pitch Orbit”."))
    assert cli("approve", approval_id).ok().json["summary"] == "Trashed task “Pitch Orbit”."
    again = cli("approve", approval_id)
    assert (again.status, again.json["error"]["code"]) == (1, "stale")
    assert cli("approvals").out == "Nothing is waiting.\n"


def test_deny_is_final(desk, cli):
    approval_id = waiting_to_trash(desk)
    cli("deny", approval_id).ok()
    assert cli("approve", approval_id).json["error"]["code"] == "denied"
    assert desk.call("find_tasks")["total"] == 1
    assert cli("deny", "nothing").status == 1


def test_a_piped_yes_cannot_send_anything_out(real_desk, tmp_path):
    calendar = {"kind": "ics", "name": "work", "url": str(tmp_path / "work.ics")}
    approval_id = waiting(real_desk, "connect_integration", calendar)
    ran = run_process("approve", approval_id, stdin="y\n")
    assert (ran.status, json.loads(ran.out)["error"]["code"]) == (1, "forbidden")
    assert real_desk.call("get_approval", {"approval_id": approval_id})["state"] == "pending"


@pytest.mark.parametrize(("answer", "status", "left"), [("y", 0, 0), ("", 1, 1)])
def test_at_a_terminal_the_preview_is_shown_and_the_default_is_no(real_desk, answer, status, left):
    arguments = ["-m", "deskhand", "approve", waiting_to_trash(real_desk)]
    with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60) as terminal:
        terminal.expect_exact("[y/N]")
        assert "Trash task “Pitch Orbit”." in terminal.before
        terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
    assert (terminal.exitstatus, real_desk.call("find_tasks")["total"]) == (status, left)
