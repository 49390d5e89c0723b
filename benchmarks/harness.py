"""Measuring two things side by side."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One row of the table: a value for each round, and the target that their median should meet."""

    name: str
    rounds: list[float]
    at_most: float | None = None
    at_least: float | None = None
    unit: str = "×"
    note: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.rounds)

    @property
    def is_met(self) -> bool:
        return (self.at_most is None or self.median <= self.at_most) and self.median >= (self.at_least or 0)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(
    name: str,
    first: Callable[[], float],
    second: Callable[[], float],
    *,
    rounds: int = 7,
    at_most: float | None = None,
    at_least: float | None = None,
) -> Figure:
    """`first` over `second`, each of which measures itself in seconds. They take turns at going first."""
    pairs = []
    for number in range(rounds):
        pairs.append((first(), second()) if number % 2 else (second(), first())[::-1])
    medians = (statistics.median(side) * 1000 for side in zip(*pairs, strict=True))
    note = " against ".join(
        f"{median:,.3g} ms" if median < 1000 else f"{median:,.0f} ms" for median in medians
    )
    return Figure(name, [ours / theirs for ours, theirs in pairs], at_most, at_least, note=note)
