"""Texts that give lineage nothing to hold on to: time and memory at four times the size.

Each text is taken up from a file. An agent changes a word in its middle. The person saves the whole text with
a change near each end, or replaces it with an unrelated one. Then the agent's edit is undone. Every run has a
new process, which first does the same with a small text. Times are CPU time. Memory is what the process's
peak grows by, and counts as 1 MB if it is less. Growth in proportion gives 4×, and with the square 16×.
"""

import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random

from benchmarks.calling import AGENT, PERSON, call
from benchmarks.harness import Figure
from benchmarks.prose import excerpt, vocabulary
from deskhand import Desk

FACTOR, MAX_GROWTH = 4, 6
ROUNDS = 3
_OLD, _NEW = "quagga", "okapi"


def _words(size: int, ending: str) -> str:
    chance = Random(1)
    runs = (" ".join(chance.choices(vocabulary(), k=12)).capitalize() + ending for _ in range(size // 70))
    return "".join(runs)[:size]


def _retyped(text: str) -> str:
    return f"{text[:20]}x{text[20:-20]}x{text[-20:]}"


# For each input: its larger size, the text of a size, and what the person's save makes of a text.
INPUTS: dict[str, tuple[int, Callable[[int], str], Callable[[str], str]]] = {
    "1 MB with no sentence ends": (1_000_000, lambda size: _words(size, "\n").lower(), _retyped),
    "One line of 5 MB": (5_000_000, lambda size: _words(size, ". "), _retyped),
    "10,000 equal lines": (10_000, lambda size: "The same line stands here once again.\n" * size, _retyped),
    "250 KB replaced by unrelated prose": (250_000, excerpt, lambda text: excerpt(len(text), 300_000)),
}


def figures() -> Iterator[Figure]:
    for name, (size, _, _) in INPUTS.items():
        rounds = [[_in_new_process(name, each) for each in (size, size // FACTOR)] for _ in range(ROUNDS)]
        (large, large_peak), (small, small_peak) = rounds[-1]
        note = ", ".join(f"{step} {large[step]:.2f} s against {small[step]:.2f} s" for step in large)
        times = [sum(one[0].values()) / sum(other[0].values()) for one, other in rounds]
        yield Figure(f"{name}: time, against a quarter of it", times, at_most=MAX_GROWTH, note=note)
        peaks = [one[1] / other[1] for one, other in rounds]
        note = f"{large_peak:.0f} MB against {small_peak:.0f} MB"
        yield Figure(f"{name}: memory, against a quarter of it", peaks, at_most=MAX_GROWTH, note=note)


def _in_new_process(name: str, size: int) -> tuple[dict[str, float], float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, name, size).result()


def _measure(name: str, size: int) -> tuple[dict[str, float], float]:
    _, write, revise = INPUTS[name]
    _play(excerpt(5_000), revise)
    text = write(size)
    Path("/proc/self/clear_refs").write_text("5")  # Linux starts the peak afresh.
    before = _peak_megabytes()
    return _play(text, revise), max(_peak_megabytes() - before, 1)


def _play(text: str, revise: Callable[[str], str]) -> dict[str, float]:
    middle = text.index(" ", len(text) // 2)
    text = f"{text[:middle]} {_OLD}{text[middle:]}"
    saved, times = revise(text.replace(_OLD, _NEW)), {}
    with tempfile.TemporaryDirectory() as scratch, Desk.open(Path(scratch) / "desk") as desk:
        (folder := Path(scratch) / "drafts").mkdir()
        (folder / "bad.md").write_text(text, encoding="utf-8")
        call(desk, "update_settings", drafts_folder=str(folder))

        def timed(step, tool, caller=PERSON, **arguments):
            start = time.process_time()
            result = call(desk, tool, caller, **arguments)
            times[step] = time.process_time() - start
            return result

        timed("taking up", "find_drafts")
        edited = timed("edit", "edit_draft", AGENT, draft="bad.md", edits=[{"find": _OLD, "replace": _NEW}])
        timed("save", "save_draft", draft="bad.md", text=saved, version=edited["version"])
        kept = timed("undo", "undo_changes", actor=AGENT.name)["kept"]
        undone = (folder / "bad.md").read_text(encoding="utf-8")
    assert undone == saved.replace(_NEW, _OLD) or (kept and undone == saved), "The undo went wrong."
    return times


def _peak_megabytes() -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
