"""Drafts: how the store grows with saves, and how a call on one draft grows with the vault.

Growth: a draft of 100 KB of made-up prose is saved a thousand times through `save_draft`, each time with one
word changed, and the store's files are measured before and after with the desk closed.

Vaults: two desks are pointed at flat folders of 500 and 5,000 notes of 2 KB and take them up. Each round
then times twenty calls in each, on the real disk at full durability. Listing looks at every file, so it has
no target.
"""

import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.harness import Figure, compare, seconds
from deskhand import Desk
from deskhand.desk.desk import STORE_FILE
from deskhand.toolkit import Refusal

SAVES = 1_000
SMALL_VAULT, LARGE_VAULT = 500, 5_000


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        yield _growth(Path(scratch) / "growth")
        yield from _vaults(Path(scratch))


def _growth(path: Path) -> Figure:
    rng = random.Random(1)
    words = _prose(rng, 100_000).split(" ")
    with Desk.open(path) as desk:
        version = _call(desk, "create_draft", title="Long", text=" ".join(words))["version"]
    before = _store_bytes(path)
    with Desk.open(path) as desk:
        for _ in range(SAVES):
            words[rng.randrange(len(words))] = _word(rng)
            version = _call(desk, "save_draft", draft="Long", text=" ".join(words), version=version)[
                "version"
            ]
    grown = (_store_bytes(path) - before) / 1e6
    return Figure(f"Store growth, {SAVES:,} saves of a 100 KB draft", [grown], at_most=5, unit=" MB")


def _vaults(scratch: Path) -> Iterator[Figure]:
    numbers = count()
    calls: dict[str, Callable[[Desk], object]] = {
        "read_draft": lambda desk: _call(desk, "read_draft", draft="Note 7"),
        "edit_draft": lambda desk: _call(desk, "edit_draft", draft="Note 8.md", edits=[{"append": "More."}]),
        "create_draft": lambda desk: _call(desk, "create_draft", title=f"New {next(numbers)}"),
    }
    with _vault(scratch, SMALL_VAULT) as small, _vault(scratch, LARGE_VAULT) as large:
        for tool, call in calls.items():
            timers = (partial(seconds, partial(call, desk), 20) for desk in (large, small))
            yield compare(f"{tool}, {LARGE_VAULT:,} notes against {SMALL_VAULT}", *timers, at_most=2)
        search = partial(_call, large, "find_drafts", query="note 7")
        yield Figure(
            f"find_drafts in {LARGE_VAULT:,} notes", [seconds(search) * 1000 for _ in range(7)], unit=" ms"
        )


def _vault(scratch: Path, notes: int) -> Desk:
    rng = random.Random(notes)
    vault = scratch / f"vault of {notes}"
    vault.mkdir()
    for number in range(notes):
        (vault / f"Note {number}.md").write_text(_prose(rng, 2_000), encoding="utf-8")
    desk = Desk.open(scratch / f"desk of {notes}")
    _call(desk, "update_settings", drafts_folder=str(vault))
    assert _call(desk, "find_drafts")["total"] == notes
    return desk


def _call(desk: Desk, tool: str, **arguments: Any) -> dict[str, Any]:
    return Refusal.raise_from(desk.call(tool, arguments))


def _store_bytes(desk: Path) -> int:
    return sum(file.stat().st_size for file in desk.glob(f"{STORE_FILE}*"))


def _prose(rng: random.Random, size: int) -> str:
    paragraphs = (" ".join(_word(rng) for _ in range(60)) + ".\n\n" for _ in range(size // 300 + 1))
    return "".join(paragraphs)[:size]


def _word(rng: random.Random) -> str:
    return "".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 8)))
