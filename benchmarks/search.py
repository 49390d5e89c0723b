"""Searching a large vault in a running server.

The notes are 2 KB each, of paragraphs drawn at random from real prose, a hundred to a folder. One MCP server
has 10,000 of them and another the first 1,000. The peer is `rg -ilF`, with its files in the system's cache.
It has a copy of the folder, since a watch would slow it.
Each search asks for the usual page of 50, with snippets. The words are drawn with a seed from the prose's
vocabulary, and a figure is the median of their times. The last query is in nearly every note.
Apart from the first two, the searches are timed once the server has indexed the notes.
"""

import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import Figure, compare, seconds
from benchmarks.large_desk import Client, wait_until_indexed
from benchmarks.prose import vocabulary, write_notes

NOTES = 10_000


def figures(notes: int = NOTES) -> Iterator[Figure]:
    if not shutil.which("rg"):
        raise SystemExit("Install ripgrep.")
    queries = {
        "15 random words": random.Random(17).sample(vocabulary(), 15),
        "“garden”": ["garden"],
        "a phrase": ['"the old prince"'],
        "“the”": ["the"],
    }
    with tempfile.TemporaryDirectory() as scratch:
        vault = _vault(Path(scratch, "large"), notes)
        copy = shutil.copytree(vault, Path(scratch, "copy"))
        tenth = _vault(Path(scratch, "small"), notes // 10)
        with closing(Client(str(vault.parent))) as large, closing(Client(str(tenth.parent))) as small:
            small.call("find_drafts", {})
            wait_until_indexed(tenth.parent)
            first = seconds(partial(large.call, "find_drafts", {}))
            yield Figure(f"Taking up {notes:,} notes", [first], unit=" s")
            for word in ("garden", "the"):
                early = large.time("find_drafts", {"query": word}, 1)
                yield Figure(f"A search for “{word}” before they are indexed", [early], unit=" s")
            rest = seconds(partial(wait_until_indexed, vault.parent))
            yield Figure("Indexing them, in the background", [rest], unit=" s")
            for name, words in queries.items():
                ours, fewer = (partial(_search, server, words) for server in (large, small))
                found = median(large.call("find_drafts", {"query": each})["total"] for each in words)
                name = f"A search for {name} ({found:,.0f} found)"
                yield compare(
                    f"{name}, against `rg -il`", ours, partial(_ripgrep, copy, words), rounds=5, at_most=0.5
                )
                yield compare("The same, against a tenth of the notes", ours, fewer, rounds=5, at_most=2)
            yield Figure(
                "Files saved a second ago that are not found", [_missed(large, vault)], at_most=0, unit=""
            )


def _vault(desk: Path, notes: int) -> Path:
    write_notes(desk / "drafts", notes)
    return desk / "drafts"


def _search(server: Client, queries: Sequence[str]) -> float:
    return median(server.time("find_drafts", {"query": each}, 3) for each in queries)


def _ripgrep(vault: Path, queries: Sequence[str]) -> float:
    commands = (["rg", "-ilF", each.strip('"'), str(vault)] for each in queries[:5])
    return median(seconds(partial(subprocess.run, each, stdout=subprocess.PIPE)) for each in commands)


def _missed(server: Client, vault: Path) -> int:
    for name in ("Folder 0/Note 7.md", "Folder 0/New.md"):
        with (vault / name).open("a", encoding="utf-8") as file:
            file.write("Zugzwang.\n")
    time.sleep(1)
    return 2 - server.call("find_drafts", {"query": "zugzwang"})["total"]
