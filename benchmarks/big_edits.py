"""Renaming a character and moving a chapter by code, against doing it with edit_draft.

The book is thirty drafts of 20 KB of real prose. The other side is the quickest that edit_draft allows:
a call for each draft, with an edit for each paragraph. Every change is undone, outside the timing.
"""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import deskhand
from benchmarks.harness import Figure, compare, seconds
from benchmarks.prose import excerpt
from deskhand.text.outline import sections_of

Call = tuple[str, dict[str, Any]]


def figures() -> Iterator[Figure]:
    book = {f"Novel/{number}.md": excerpt(20_000, number * 20_000) for number in range(30)}
    long = excerpt(100_000)
    with tempfile.TemporaryDirectory() as scratch, deskhand.Desk.open(scratch) as desk:
        (Path(scratch) / "drafts/Novel").mkdir(parents=True)
        for path, text in (book | {"Long.md": long}).items():
            (Path(scratch) / "drafts" / path).write_text(text, encoding="utf-8")
        desk.call("find_drafts", {})
        desk.executor.store.finish_indexing(desk.owner)

        def timed(calls: list[Call]) -> float:
            made: list[dict[str, Any]] = []
            took = seconds(lambda: made.extend(desk.call(*each) for each in calls))
            desk.call("undo_changes", {"change_ids": [each["change_id"] for each in made]})
            return took

        for name, ours, theirs in (_renaming(book), _moving(long)):
            yield compare(name, partial(timed, [ours]), partial(timed, theirs), rounds=5)


def _renaming(book: dict[str, str]) -> tuple[str, Call, list[Call]]:
    name, calls = re.compile(r"\bAnna\b"), list[Call]()
    for path, text in book.items():
        paragraphs = [each for each in text.split("\n\n") if name.search(each) and text.count(each) == 1]
        if edits := [{"find": each, "replace": name.sub("Mira", each)} for each in paragraphs]:
            calls.append(("edit_draft", {"draft": path, "edits": edits}))
    count = sum(len(name.findall(text)) for text in book.values())
    ours = "replace_in_drafts", {"find": "Anna", "replace": "Mira", "folder": "Novel"}
    return f"Replacing a name {count} times, against {len(calls)} edit_draft calls", ours, calls


def _moving(text: str) -> tuple[str, Call, list[Call]]:
    first, second = sections_of(text)[2:4]
    moved, heading = text[second.start : second.end], text[first.start : first.body_start]
    edits = [{"find": moved, "replace": ""}, {"find": heading, "replace": moved + heading}]
    ours = "move_text", {"draft": "Long", "section": second.title, "before": first.title}
    return (
        "Moving a chapter in 100 KB, against retyping it",
        ours,
        [("edit_draft", {"draft": "Long", "edits": edits})],
    )
