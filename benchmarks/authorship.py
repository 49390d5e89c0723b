"""Authorship and the edit share of a long draft with a long history.

An agent drafts 100 KB of made-up prose. A thousand saves follow, each with one word changed: all by the
person, or by the person and an agent in turn. A first `get_authorship` has nothing kept from an earlier
call. A later one follows one more save.
"""

import random
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.calling import AGENT, PERSON, call
from benchmarks.harness import Figure, seconds
from deskhand import Desk
from deskhand.text.caches import forget_texts
from deskhand.toolkit import Caller

SAVES, ROUNDS = 1_000, 5


def figures() -> Iterator[Figure]:
    for name, writers in (("by the person", [PERSON]), ("in turns", [PERSON, AGENT])):
        with tempfile.TemporaryDirectory() as scratch, Desk.open(Path(scratch)) as desk:
            saves = _write_history(desk, writers)
            read = partial(seconds, partial(call, desk, "get_authorship", draft="Long"))
            for _ in islice(saves, SAVES):
                pass
            first = [forget_texts() or read() for _ in range(ROUNDS)]
            later = [read() for _ in saves]
        yield Figure(f"Authorship of 100 KB after {SAVES:,} saves {name}", first, unit=" s")
        yield Figure("The same, after one more save", later, unit=" s")


def _write_history(desk: Desk, writers: list[Caller]) -> Iterator[None]:
    """Stops after each save."""
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(11_000)]
    sentences = [" ".join(words[at : at + 11]) + "." for at in range(0, len(words), 11)]
    text = "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
    call(desk, "create_draft", AGENT, title="Long", text=text)
    for number, word in enumerate(rng.sample(words, SAVES + ROUNDS)):
        edits = [{"find": word, "replace": word[::-1]}]
        call(desk, "edit_draft", writers[number % len(writers)], draft="Long", edits=edits)
        yield
