"""An agent's name cannot pass for the person's, and limits are not set for a name that nobody uses."""

import sys

import pexpect
import pytest

from tests.support import ok, refused


def find_tasks(cli, name):
    return cli("call", "find_tasks", "--as", name).json


@pytest.mark.parametrize(
    "name",
    [
        "You",
        "you.",
        "(YOU)",
        "Ｙｏｕ",
        "Y\u043eu",
        "\u03a5ou",
        "Y0u",
        "You\u3164",
        "You\ufe0f",
        "The person",
        "Assistant!",
    ],
)
def test_no_agent_may_pass_for_the_person_or_the_assistant(cli, name):
    refused(find_tasks(cli, name), "forbidden")
    assert cli("token", name).status == cli("agents", name, "--revoke").status == 1


@pytest.mark.parametrize("name", ["You.com", "Yours", "Research assistant", "你", "Пётр"])
def test_other_names_are_free(cli, name):
    ok(find_tasks(cli, name))


@pytest.mark.parametrize("meant", ["claude", "Claude Desktop", "claude-ia"])
@pytest.mark.parametrize("change", [("--scopes", "history"), ("--revoke",)])
def test_a_name_like_one_that_has_called_is_refused_with_those_that_have(cli, desk, meant, change):
    for name in ("claude-ai", "cursor"):
        ok(find_tasks(cli, name))
    ran = cli("agents", meant, *change)
    assert ran.status == 1
    assert "These have: claude-ai, cursor." in ran.err
    assert "Did you mean claude-ai?" in ran.err
    assert [each["name"] for each in desk.call("list_agents")["agents"]] == ["claude-ai", "cursor"]

    assert cli("agents", meant, *change, "--new").ok().err == ""
    refused(find_tasks(cli, meant), "forbidden")


def test_suggesting_is_not_set_for_a_name_that_only_resembles_the_client(cli):
    ok(find_tasks(cli, "claude-ai"))
    ran = cli("suggestions", "on", "--agent", "claude")
    assert (ran.status, "Did you mean claude-ai?" in ran.err) == (1, True)
    assert "Set to suggest" not in cli("suggestions").out

    cli("suggestions", "on", "--agent", "claude", "--new").ok()
    assert "Set to suggest: claude." in cli("suggestions").out
    cli("suggestions", "off", "--agent", "claude").ok()


def test_a_name_is_marked_until_it_calls(cli):
    for _ in range(2):
        assert "No agent has called as script." in cli("agents", "script", "--scopes", "tasks:read").ok().err
    assert "script (has not called)" in cli("agents").out
    ok(find_tasks(cli, "script"))
    assert "has not called" not in cli("agents").out
    assert cli("agents", "script", "--revoke").ok().err == ""


@pytest.mark.parametrize(("answer", "status", "stored"), [("y", 0, 2), ("", 1, 1)])
def test_at_a_terminal_any_name_that_has_not_called_is_queried(cli, desk, answer, status, stored):
    ok(find_tasks(cli, "Visual Studio Code"))
    arguments = ["-m", "deskhand", "agents", "editor", "--revoke"]
    with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60) as terminal:
        terminal.expect_exact("[y/N]")
        assert "These have: Visual Studio Code." in terminal.before
        terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
    assert (terminal.exitstatus, len(desk.call("list_agents")["agents"])) == (status, stored)
