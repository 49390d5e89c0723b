"""Keeping traces, and what was read from them, for the next call. A person's and an agent's are apart."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from deskhand.text.caches import Shelf
from deskhand.toolkit import Transaction
from deskhand.writing.authorship.assumptions import Assumptions
from deskhand.writing.authorship.authors import Authors
from deskhand.writing.authorship.trace import AuthorshipTrace, stamp_of
from deskhand.writing.drafts import DRAFTS, Draft

T = TypeVar("T")

_MAX_CHARACTERS = 2_000_000
_OVERHEAD = 200

_TRACES: Shelf[list[AuthorshipTrace]] = Shelf(list, lambda kept: kept[0].size + _OVERHEAD, _MAX_CHARACTERS)


@contextmanager
def trace_of(tx: Transaction, draft: Draft) -> Iterator[AuthorshipTrace]:
    with _TRACES.borrow((tx.owner, tx.for_agent, draft.id)) as kept:
        if not (kept and kept[0].catch_up(tx, draft)):
            kept[:] = [AuthorshipTrace(tx, draft)]
        yield kept[0]
        kept[0].let_go()


class _Kept(NamedTuple):
    stamp: object
    assumptions: Assumptions
    figure: Any
    size: int


class KeptFigure(Generic[T]):
    """For a job over many drafts, whose traces would be too large to keep."""

    def __init__(self, read: Callable[..., tuple[T, Authors]], size_of: Callable[[T], int]) -> None:
        """`read` takes a transaction, a draft's id and any settings. It also gives the authors it asked."""
        self._read, self._size_of = read, size_of
        self._shelf: Shelf[list[_Kept]] = Shelf(list, lambda kept: kept[0].size + _OVERHEAD, _MAX_CHARACTERS)

    def of(self, tx: Transaction, row: Any, *settings: Hashable) -> T:
        """`row` is one that `drafts_among` gave."""
        with self._shelf.borrow((tx.owner, tx.for_agent, row.id, settings)) as kept:
            if not (kept and kept[0].stamp == stamp_of(row) and kept[0].assumptions.hold(tx)):
                figure, authors = self._read(tx, row.id, *settings)
                kept[:] = [
                    _Kept(stamp_of(row), authors.known.assumptions.copy(), figure, self._size_of(figure))
                ]
            found: T = kept[0].figure
            return found


def from_trace(read: Callable[[AuthorshipTrace], T]) -> Callable[[Transaction, str], tuple[T, Authors]]:
    """For a `KeptFigure`."""

    def read_trace(tx: Transaction, draft_id: str) -> tuple[T, Authors]:
        with trace_of(tx, tx.require(DRAFTS, draft_id)) as trace:
            return read(trace), trace.authors

    return read_trace
