"""Authorship and the edit share of a long draft with a long history.

An agent drafts 100 KB of made-up prose. A thousand saves follow, each with one word changed: all by the
person, or by the person and an agent in turn. Each round times one `get_authorship`, which keeps nothing
between calls.
"""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.calling import AGENT, PERSON, call
from benchmarks.harness import Figure, seconds
from deskhand import Desk
from deskhand.toolkit import Caller

SAVES = 1_000


def figures() -> Iterator[Figure]:
    for name, writers in (("by the person", [PERSON]), ("in turns", [PERSON, AGENT])):
        with tempfile.TemporaryDirectory() as scratch, Desk.open(Path(scratch)) as desk:
            _write_history(desk, writers)
            read = partial(call, desk, "get_authorship", draft="Long")
            rounds = [seconds(read) for _ in range(5)]
        yield Figure(f"Authorship of 100 KB after {SAVES:,} saves {name}", rounds, unit=" s")


def _write_history(desk: Desk, writers: list[Caller]) -> None:
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(11_000)]
    sentences = [" ".join(words[at : at + 11]) + "." for at in range(0, len(words), 11)]
    text = "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
    call(desk, "create_draft", AGENT, title="Long", text=text)
    for number, word in enumerate(rng.sample(words, SAVES)):
        edits = [{"find": word, "replace": word[::-1]}]
        call(desk, "edit_draft", writers[number % len(writers)], draft="Long", edits=edits)
