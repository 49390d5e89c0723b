"""Every tool of the catalog, through each interface that reaches it, on a desk and one ten times as large.

`python -m benchmarks.every_tool [TOOL…]` prints a row for each tool. The summary has the ones that miss.

The large desk is `large_desk`'s with 10,000 tasks and 100,000 changes, and has 2,000 notes of real prose. An
agent has written in one note of twenty, and the person has then corrected it and commented. The calls are the
samples of `tests/desk/test_every_tool.py`, with 10 KB of prose added to their draft, and what each did is
undone before the next. A call that needs a yes is timed until it asks. Services and the model are the tests'
doubles, on loopback.

Times are on the clock: the quickest of three reads, one write after its dry run, or one command. A tool's
growth is the median over the interfaces other than the command line, where starting Python would hide it.
"""

import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pytest

from benchmarks.calling import AGENT, call
from benchmarks.harness import Figure
from benchmarks.interfaces import interfaces_of
from benchmarks.large_desk import build
from benchmarks.prose import excerpt, write_notes
from deskhand import Desk
from deskhand.desk.catalog import CATALOG
from deskhand.toolkit import BUILT_IN
from tests.desk.test_every_tool import SAMPLES, Scene

TASKS, NOTES = 10_000, 2_000
TOOLS = (CATALOG + BUILT_IN).tools
COMMAND = "A command"
OVER_THE_WHOLE_DESK = {
    *("browse_drafts", "find_drafts", "find_matches", "list_folders", "replace_in_drafts", "find_set_aside"),
    *("find_rule_proposals", "propose_broader_rules", "get_writing_report", "get_report", "get_report_csv"),
    *("find_tasks", "get_lists", "plan_tasks", "list_changes", "complete_link"),
}
"""These search, list or count all that there is. Any other is held to the target of a call on one record."""


class ProseScene(Scene):
    # The samples look for “sea”, and want it once.
    TEXT = f"{Scene.TEXT}\n{excerpt(10_000, 200_000).replace('sea', 'bay')}"


def figures() -> Iterator[Figure]:
    small, large = measure(list(TOOLS))
    growths = _growths(small, large)
    yield from (each for each in growths if not each.is_met)
    for target, kind in ((2, "calls on one record"), (12, "jobs over the whole desk")):
        ratios = [each.median for each in growths if each.at_most == target]
        note = f"{sum(each > target for each in ratios)} are over {target}×"
        yield Figure(f"Growth of the {len(ratios)} {kind}", ratios, note=note)
    slowest = {name: max(times.values()) for name, times in _without_commands(large).items()}
    worst = sorted(slowest, key=slowest.__getitem__, reverse=True)[:5]
    note = ", ".join(f"`{name}` {slowest[name]:,.0f} ms" for name in worst)
    yield Figure("A tool's slowest call on the large desk", list(slowest.values()), unit=" ms", note=note)
    yield from _overheads(small)


def measure(names):
    """For the small desk and the large one: milliseconds, by tool and interface."""
    if unknown := set(names) - TOOLS.keys():
        raise SystemExit(f"There is no tool {', '.join(unknown)}.")
    if missing := TOOLS.keys() - SAMPLES.keys():
        raise SystemExit(f"Give these a sample in tests/desk/test_every_tool.py: {', '.join(missing)}")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(_away_from_home(scratch))
        desks = [stack.enter_context(_filled(scratch / str(part), part)) for part in (10, 1)]
        sides = [(desk, stack.enter_context(interfaces_of(desk)), {}) for desk in desks]
        for name in filter(names.__contains__, TOOLS):  # The last ones take an agent's rights away.
            for desk, interfaces, times in sides:
                times[name] = _time_tool(desk, interfaces, TOOLS[name])
    return [times for _, _, times in sides]


@contextmanager
def _away_from_home(scratch):
    """So that no sample meets the real keyring or model."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [each for each in os.environ if each.startswith(("DESKHAND_", "ANTHROPIC_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("HOME", str(scratch))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        yield


@contextmanager
def _filled(folder, part):
    build(folder, tasks=TASKS // part, first_due=2)
    write_notes(folder / "drafts", NOTES // part)
    with Desk.open(folder) as desk:
        call(desk, "find_drafts")
        desk.executor.store.finish_indexing(desk.owner)
        for number in range(0, NOTES // part, 20):
            draft = f"Folder {number // 100}/Note {number}.md"
            call(desk, "edit_draft", AGENT, draft=draft, edits=[{"append": f"It rained for {number} days."}])
            call(
                desk, "edit_draft", draft=draft, edits=[{"find": f"{number} days", "replace": f"{number}0 h"}]
            )
            call(desk, "add_comments", draft=draft, comments=[{"text": "So long?", "quote": f"{number}0 h"}])
        yield desk


def _time_tool(desk, interfaces, tool):
    times = {}
    ways = [way for way, each in interfaces.items() if each.reaches(tool)]
    # Only a call that changes something needs its sample anew.
    for turn in [ways] if tool.effect == "read" else ([way] for way in ways):
        with _sample(desk, tool.name) as arguments:
            for way in turn:
                once = partial(_time_call, interfaces[way], tool)
                if way == COMMAND:
                    times[way] = once(arguments)
                elif tool.effect == "read":
                    times[way] = min(once(arguments) for _ in range(3))
                else:
                    once(arguments | {"dry_run": True})  # This loads what the tool needs.
                    times[way] = once(arguments)
    return times


def _time_call(interface, tool, arguments):
    start = time.perf_counter()
    error = interface.call(tool, arguments).get("error")
    assert not error or "approval_required" in str(error), (tool.name, error)
    return (time.perf_counter() - start) * 1000


@contextmanager
def _sample(desk, name):
    """Gives its arguments, and afterwards puts the desk back as it was."""
    with desk.session().read() as tx:
        last = tx.past.last_number()
    connected, files = _connections(desk), set(desk.path.glob("drafts/*"))
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        sample = SAMPLES[name]
        yield sample(ProseScene(desk, patch, stack)) if callable(sample) else sample
        for approval in call(desk, "list_approvals")["approvals"]:
            desk.executor.deny(approval["approval_id"])
        for connection in _connections(desk) - connected:
            call(desk, "disconnect_integration", name=connection)
    with desk.session().read() as tx:
        made = range(tx.past.last_number(), last, -1)
    for number in made:
        desk.call("undo_changes", {"change_ids": [f"c{number}"]})  # Some cannot be undone, or already are.
    for file in set(desk.path.glob("drafts/*.*")) - files:
        if file.is_file():
            file.unlink()
            desk.call("read_draft", {"draft": file.name})


def _connections(desk):
    return {each["name"] for each in call(desk, "list_integrations")["connections"]}


def _without_commands(times):
    return {name: {way: ms for way, ms in each.items() if way != COMMAND} for name, each in times.items()}


def _growths(small, large):
    """The furthest from its target first."""
    found = []
    for name, times in _without_commands(large).items():
        slowest = max(times, key=times.__getitem__)
        note = f"{times[slowest]:,.0f} ms against {small[name][slowest]:,.0f} ms ({slowest})"
        note += f"; {large[name][COMMAND]:,.0f} ms as a command" if COMMAND in large[name] else ""
        ratios = [ms / small[name][way] for way, ms in times.items()]
        target = 12 if name in OVER_THE_WHOLE_DESK else 2
        found.append(Figure(f"`{name}`, at ten times the size", ratios, at_most=target, note=note))
    return sorted(found, key=lambda each: each.median / each.at_most, reverse=True)


def _overheads(times):
    more = defaultdict(list)
    for each in times.values():
        for way in each.keys() - {"Python"}:
            more[way].append(each[way] - each["Python"])
    for way, extra in sorted(more.items(), key=lambda each: statistics.median(each[1])):
        yield Figure(
            f"{way}, beyond Python, on the small desk", extra, unit=" ms", note=f"{len(extra)} tools"
        )


if __name__ == "__main__":
    small, large = measure(sys.argv[1:] or list(TOOLS))
    for figure in [*_growths(small, large), *_overheads(small)]:
        print(
            f"{figure.median:7.1f}{figure.unit}{' ' if figure.is_met else '!'} {figure.name}: {figure.note}"
        )
