"""Working through many files a few at a time, so that nobody waits long for the folder or the store."""

import math
import time
from collections.abc import Callable, Sequence, Sized
from typing import TypeVar

from deskhand.text.collecting import without_collecting
from deskhand.writing.working_copy.disk.lock import POLL_SECONDS, note_progress
from deskhand.writing.working_copy.reconciling import WorkingCopy

T = TypeVar("T")

_FILES_IN_A_TURN = 100
LIGHT_WORK = 4
"""A turn takes so many times more files if no text is compared, since each commit rewrites many pages."""


def fit_one_turn(items: Sized) -> bool:
    return len(items) <= _FILES_IN_A_TURN


def more_than_a_turn() -> int:
    return _FILES_IN_A_TURN + 1


def let_others_in() -> None:
    time.sleep(2 * POLL_SECONDS)  # Long enough for one who waits to try again.


def in_turns(
    copy: WorkingCopy, doing: str, items: Sequence[T], work: Callable[[Sequence[T]], None], *, times: int = 1
) -> None:
    """`work` gets each few under the folder's lock. Between two turns, others may change drafts and files.

    It gets so many `times` the usual number.
    """

    def locked(some: Sequence[T]) -> None:
        with copy.locked():
            work(some)

    by_the_few(copy, doing, items, locked, times=times)


def by_the_few(
    copy: WorkingCopy, doing: str, items: Sequence[T], work: Callable[[Sequence[T]], None], *, times: int = 1
) -> None:
    """Like `in_turns`, for `work` that takes the lock itself."""
    # Of equal size: a file that was left over by itself would seem to have come alone.
    turns = math.ceil(len(items) / (_FILES_IN_A_TURN * times))
    with copy.session.working(doing, len(items)) as job:
        for turn in range(turns):
            start, end = (len(items) * each // turns for each in (turn, turn + 1))
            job.done = start
            if turn:
                note_progress(copy.desk)
                let_others_in()
            with without_collecting():
                work(items[start:end])
