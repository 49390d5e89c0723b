"""A draft of real prose that an agent and the person work on. A write gives the seconds that it took."""

import re
import time
from random import Random
from typing import Any

from benchmarks.calling import AGENT, PERSON, call, takes_changes
from benchmarks.histories.changes import Change, apply, as_edits
from benchmarks.prose import excerpt, vocabulary
from deskhand import Desk
from deskhand.toolkit import Caller

_WORD = re.compile(r"(?<= )[a-z]{3,}(?= )")


class Manuscript:
    def __init__(self, desk: Desk, size: int) -> None:
        self.desk, self.chance, self.text = desk, Random(1), excerpt(size)
        self._version = call(desk, "create_draft", title="Long", text=self.text)["version"]

    def another_word(self, start: int | None = None) -> Change:
        """In place of the word at `start`, or of any."""
        old = _WORD.search(self.text, self.chance.randrange(len(self.text) - 500) if start is None else start)
        return Change(*old.span(), next(new for new in self.chance.sample(vocabulary(), 2) if new != old[0]))

    def new_sentence(self) -> Change:
        at = self.chance.choice([each.end() for each in re.finditer(r"[a-z]\. ", self.text)])
        return Change(at, at, " ".join(self.chance.sample(vocabulary(), 12)).capitalize() + ". ")

    def moved_paragraph(self) -> list[Change]:
        starts = [each.end() for each in re.finditer("\n\n", self.text)]
        at = self.chance.randrange(len(starts) - 1)
        start, end, place = starts[at], starts[at + 1], self.chance.choice(starts[:at] + starts[at + 2 :])
        return sorted([Change(start, end, ""), Change(place, place, self.text[start:end])])

    def edit(self, *changes: Change) -> float:
        return self._write("edit_draft", AGENT, changes, edits=as_edits(self.text, changes, by_block=False))

    def save_text(self, *changes: Change) -> float:
        return self._write(
            "save_draft", PERSON, changes, text=apply(self.text, changes), version=self._version
        )

    def save_typing(self, *changes: Change) -> float:
        """As the app saves."""
        if not takes_changes(self.desk):
            return self.save_text(*changes)
        typed = [change._asdict() for change in changes]
        return self._write("save_draft", PERSON, changes, changes=typed, version=self._version)

    def _write(self, tool: str, caller: Caller, made: tuple[Change, ...], **arguments: Any) -> float:
        self.text = apply(self.text, made)
        start = time.perf_counter()
        self._version = call(self.desk, tool, caller, draft="Long.md", **arguments)["version"]
        return time.perf_counter() - start
