"""What a process is busy with, so that the app and the terminal can show how far a long job has got."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

SHOWN_AFTER_SECONDS = 1.0


@dataclass(eq=False)
class Job:
    owner: str
    doing: str
    total: int
    done: int = 0
    began: float = field(default_factory=time.monotonic)

    def counting(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            yield item
            self.done += 1


class Progress:
    """Its counts include private drafts, so they are for the person alone."""

    def __init__(self) -> None:
        self._jobs: list[Job] = []
        self.display: Callable[[str], AbstractContextManager[object]] = nullcontext
        """Given the owner, it is entered around a job that is part of no other."""

    @contextmanager
    def job(self, owner: str, doing: str, total: int = 0) -> Iterator[Job]:
        job = Job(owner, doing, total)
        with nullcontext() if self._jobs else self.display(owner):
            self._jobs.append(job)
            try:
                yield job
            finally:
                self._jobs.remove(job)

    def sentence(self, owner: str) -> str | None:
        """`None` unless the owner has been kept waiting."""
        jobs = [each for each in self._jobs.copy() if each.owner == owner]
        if not jobs or time.monotonic() - jobs[0].began < SHOWN_AFTER_SECONDS:
            return None
        if counted := [each for each in jobs if each.done < each.total]:
            return f"{counted[-1].doing}: {counted[-1].done:,} of {counted[-1].total:,}…"
        return f"{jobs[-1].doing}…"
