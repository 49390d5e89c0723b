"""What a writer with a large vault waits for: the first scan, a folder that moves or goes away, a restore.

One folder holds all the notes, which are 2 KB each, of paragraphs drawn at random from real prose. Each job
runs once, in this process. Meanwhile an MCP server in another adds a task and edits a note outside that
folder, in turns, with a fifth of a second between calls. Nobody calls during the export and the restore,
nor during the first scan by release 0.1.0, which comes from the Git history.
A job that writes many notes leaves their words to be indexed in the background, which is timed after the
first scan. No job begins before that is done.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from benchmarks.calling import call
from benchmarks.editing import released_source
from benchmarks.harness import Figure, seconds
from benchmarks.large_desk import Client, wait_until_indexed
from benchmarks.prose import write_notes
from deskhand import Desk
from deskhand.archive.exporting import export
from deskhand.archive.restoring import restore
from deskhand.desk.folder import STORE_FILE

NOTES = 20_000

_PAUSE_SECONDS = 0.2
_OTHER_CALLS = (
    ("add_tasks", {"tasks": [{"title": "Proofs"}]}),
    ("edit_draft", {"draft": "Today", "edits": [{"append": "More."}]}),
)
_SCAN = """
import sys, time
from deskhand import Desk

with Desk.open(sys.argv[1]) as desk:
    start, cpu = time.perf_counter(), time.process_time()
    assert desk.call("find_drafts", {"limit": 1})["total"] == int(sys.argv[2])
    print(time.perf_counter() - start, time.process_time() - cpu)
"""


class _Cost(NamedTuple):
    seconds: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu:.1f} s of CPU)"


def figures(notes: int = NOTES) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, Desk.open(Path(scratch, "desk")) as desk:
        root, outside = desk.path / "drafts", Path(scratch, "outside")
        call(desk, "create_draft", title="Today", text="A start.")
        write_notes(outside, notes)

        def after_moving(folder: Path, to: Path) -> None:
            folder.rename(to)
            assert call(desk, "find_drafts", limit=1)["total"] == 1 + (0 if to == outside else notes)

        with closing(Client(str(desk.path))) as other:
            released = _as_released(notes)
            first, longest = _beside(other, partial(after_moving, outside, root / "A"))
            yield _ratio(f"The first scan of {notes:,} notes, against 0.1.0", first, released, 1)
            yield longest
            search = seconds(partial(call, desk, "find_drafts", query="garden"))
            note = f"{search:.1f} s of it for the search"
            yield Figure(
                "Until the first search has answered", [first.seconds + search], unit=" s", note=note
            )
            rest, longest = _beside(other, partial(wait_until_indexed, desk.path))
            yield Figure(
                "Indexing them afterwards, in the background", [rest.seconds], unit=" s", note=str(rest)
            )
            yield longest
            size = (desk.path / STORE_FILE).stat().st_size
            yield Figure("The store, for each note", [size / notes / 1000], unit=" KB")
            yield _export_and_restore(desk, Path(scratch))
            jobs = {
                "The folder is renamed on disk": partial(after_moving, root / "A", root / "B"),
                "It is taken away": partial(after_moving, root / "B", outside),
                "It returns": partial(after_moving, outside, root / "B"),
                "`move_folder`": partial(call, desk, "move_folder", folder="B", to="C"),
            }
            for name, job in jobs.items():
                cost, longest = _beside(other, job)
                yield _ratio(f"{name}, against the first scan", cost, first)
                yield longest
                desk.executor.store.finish_indexing(desk.owner)


def _as_released(notes: int) -> _Cost:
    with tempfile.TemporaryDirectory() as scratch:
        write_notes(Path(scratch, "desk", "drafts", "A"), notes)
        command = [sys.executable, "-c", _SCAN, f"{scratch}/desk", str(notes)]
        environment = os.environ | {"PYTHONPATH": str(released_source(scratch))}
        return _Cost(*map(float, subprocess.check_output(command, env=environment).split()))


def _export_and_restore(desk: Desk, scratch: Path) -> Figure:
    exported = _cost(partial(export, desk, scratch / "desk.zip"))
    with Desk.open(scratch / "restored") as new:
        restored = _cost(partial(restore, new, scratch / "desk.zip", 2**31))
    return _ratio("Restoring, against the export", restored, exported)


def _ratio(name: str, ours: _Cost, other: _Cost, at_most: float = 2) -> Figure:
    return Figure(name, [ours.seconds / other.seconds], at_most=at_most, note=f"{ours} against {other}")


def _cost(job: Callable[[], object]) -> _Cost:
    start = time.process_time()
    return _Cost(seconds(job), time.process_time() - start)


def _beside(other: Client, job: Callable[[], object]) -> tuple[_Cost, Figure]:
    for each in _OTHER_CALLS:  # A first call loads code.
        other.call(*each)
    times, calls = [], cycle(_OTHER_CALLS)
    with ThreadPoolExecutor(1) as worker:
        working = worker.submit(_cost, job)
        while not times or wait([working], _PAUSE_SECONDS).not_done:
            times.append(seconds(partial(other.call_until_free, *next(calls))))
    note = f"{len(times)} calls"
    return working.result(), Figure("The longest other call meanwhile", [max(times)], 1, unit=" s", note=note)
