"""Undoing a long run of an agent's edits, and how long another process's write waits meanwhile.

In 30 KB of real prose an agent changes a word, and then the person does. One time in five the person's is
the agent's new word. The undo of all the agent's edits is set against the time that `edit_draft` took to make
them, which leaves out the person's saves.

For the wait, the same history is made again. A second process adds a task every 50 ms, first through the dry
run and then through the undo, and the figure is its slowest call. A call that is refused waited for ever.
"""

import math
import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.calling import AGENT, call
from benchmarks.harness import Figure, seconds
from benchmarks.manuscript import Manuscript
from deskhand import Desk

RUNS = (100, 1_000)
ROUNDS = 3


def figures() -> Iterator[Figure]:
    for edits in RUNS:
        yield _undo_time(edits)
    with _history(RUNS[-1]) as (desk, _, _):
        for name, dry_run in (("the dry run of that undo", True), ("that undo", False)):
            waits = _waits_during(desk, dry_run)
            name = f"Another process's longest write during {name}"
            yield Figure(name, [max(waits)], at_most=1, unit=" s", note=f"{len(waits):,} writes")


@contextmanager
def _history(edits: int) -> Iterator[tuple[Desk, float, float]]:
    """The desk, and the seconds that the agent's edits and the person's saves took."""
    with tempfile.TemporaryDirectory() as scratch, Desk.open(scratch) as desk:
        draft, editing, saving = Manuscript(desk, 30_000), 0.0, 0.0
        for number in range(edits):
            change = draft.another_word()
            editing += draft.edit(change)
            saving += draft.save_typing(draft.another_word(None if number % 5 else change.start))
        yield desk, editing, saving


def _undo(desk: Desk, dry_run: bool = False) -> None:
    result = call(desk, "undo_changes", actor=AGENT.name, dry_run=dry_run)
    assert result["undone"] and result["kept"], result


def _undo_time(edits: int) -> Figure:
    rounds = []
    for _ in range(ROUNDS):
        with _history(edits) as (desk, editing, saving):
            undoing = seconds(partial(_undo, desk))
        rounds.append(undoing / editing)
    note = f"{undoing:.3g} s against {editing:.3g} s; the person's saves took {saving:.3g} s"
    return Figure(f"Undoing {edits:,} edits, against making them", rounds, at_most=0.5, note=note)


def _waits_during(desk: Desk, dry_run: bool) -> list[float]:
    ours, theirs = multiprocessing.Pipe()
    writer = multiprocessing.get_context("spawn").Process(target=_add_tasks, args=(desk.path, theirs))
    writer.start()
    theirs.close()
    try:
        ours.recv()
        _undo(desk, dry_run)
    finally:
        ours.send("stop")
        waits = ours.recv()
        writer.join()
    return waits


def _add_tasks(path: Path, pipe: Connection) -> None:
    with Desk.open(path) as desk:
        call(desk, "add_tasks", tasks=[{"title": "Warm up"}])
        pipe.send("ready")
        waits = []
        while not waits or not pipe.poll(0.05):
            start = time.perf_counter()
            result = desk.call("add_tasks", {"tasks": [{"title": f"Task {len(waits)}"}]})
            waits.append(math.inf if "error" in result else time.perf_counter() - start)
    pipe.send(waits)
