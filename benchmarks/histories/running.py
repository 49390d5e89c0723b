"""Playing and judging many histories."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.histories.generator import History
from benchmarks.histories.playing import Played, Player
from benchmarks.histories.scoring import ERROR, WRONG, faults
from deskhand.toolkit import Refusal


@dataclass(frozen=True)
class Result:
    history: History
    played: Played | str
    """What stopped it, if it could not be played to its end."""
    faults: list[str]


def run(histories: Iterable[History]) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch, closing(Player(Path(scratch).resolve())) as player:
        for history in histories:
            try:
                played = player.play(history)
            except (Refusal, AssertionError) as error:
                yield Result(history, str(error), [WRONG, ERROR])
            else:
                yield Result(history, played, faults(history, played))
