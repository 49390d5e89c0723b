"""Working through many files a few at a time, so that nobody waits long for the folder or the store."""

import math
import time
from collections.abc import Callable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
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
    with copy.session.working(doing, len(items)) as job:
        for some in shares(items, times):
            if job.done:
                _between_turns(copy)
            with without_collecting(), copy.locked():
                work(some)
            job.done += len(some)


def in_prepared_turns(
    copy: WorkingCopy, doing: str, total: int, prepared: Iterator[T], work: Callable[[T], int]
) -> None:
    """Like `in_turns`, with one commit for each. `work` says how many it has dealt with.

    The next is prepared on a thread while the commit waits for the disk, so that must not use the session.
    """
    with copy.session.working(doing, total) as job, ThreadPoolExecutor(1) as aside:
        turn = next(prepared, None)
        while turn is not None:
            with without_collecting():
                with copy.locked(), copy.session.in_one_commit():
                    done = work(turn)
                    upcoming = aside.submit(next, prepared, None)
                job.done += done
                if job.done < total:
                    _between_turns(copy)
                turn = upcoming.result()


def shares(items: Sequence[T], times: int) -> Iterator[Sequence[T]]:
    # Of equal size: a file that was left over by itself would seem to have come alone.
    turns = math.ceil(len(items) / (_FILES_IN_A_TURN * times))
    for turn in range(turns):
        yield items[len(items) * turn // turns : len(items) * (turn + 1) // turns]


def _between_turns(copy: WorkingCopy) -> None:
    note_progress(copy.desk)
    let_others_in()
