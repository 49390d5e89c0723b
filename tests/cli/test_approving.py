"""Answering approvals, with a terminal and without."""

import json
import shlex
import sys

import pexpect
import pytest

from deskhand import Desk
from deskhand.toolkit import Caller
from tests.support.command_line import DESKHAND, run_process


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


@pytest.mark.parametrize(
    "answer", ["n\n", "no", "\n", "N\ny\n", "yes and no\n", b"\xff\xfen\0", f"y{' ' * 120}no\n"]
)
def test_a_piped_answer_that_is_no_yes_approves_nothing(desk, cli, answer):
    approval_id = waiting_to_trash(desk)
    ran = cli("approve", approval_id, stdin=answer)
    assert (ran.status, ran.json["error"]["code"]) == (1, "approval_required")
    assert desk.call("find_tasks")["total"] == 1
    cli("approve", approval_id, stdin="y\n").ok()
    assert desk.call("find_tasks")["total"] == 0


def test_yes_reads_no_input_and_sends_nothing_out(desk, cli, tmp_path):
    cli("approve", waiting_to_trash(desk), "--yes", stdin="the next id\n").ok()
    calendar = {"kind": "ics", "name": "work", "url": str(tmp_path / "work.ics")}
    ran = cli("approve", waiting(desk, "connect_integration", calendar), "--yes")
    assert ran.json["error"]["code"] == "forbidden"


@pytest.mark.parametrize("piped_on", ["", " | cat"])
def test_a_yes_that_was_typed_before_the_question_does_not_answer_it(real_desk, piped_on):
    command = f"read go; {shlex.join([*DESKHAND, 'approve', waiting_to_trash(real_desk)])}{piped_on}"
    with pexpect.spawn("sh", ["-c", command], encoding="utf-8", timeout=60) as terminal:
        terminal.send("y\ny\n")
        terminal.expect_exact("[y/N]")
        assert "Trash task “Pitch Orbit”." in terminal.before
        terminal.sendline("n")
        terminal.expect_exact("still waiting")
        terminal.expect(pexpect.EOF)
    assert real_desk.call("find_tasks")["total"] == 1
