"""The working time that no calendar's event takes up. It seldom changes, so it is kept between calls."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from operator import itemgetter

from deskhand.calendars.events import events_between, events_mark
from deskhand.planning.days import EPOCH, Span
from deskhand.settings.values import settings_of
from deskhand.toolkit import Transaction

_PART = timedelta(days=28)
_START, _END = itemgetter(0), itemgetter(1)


def open_time(tx: Transaction, start: datetime, end: datetime) -> list[Span]:
    """In order, and with no two spans touching."""
    settings, found = settings_of(tx), list[Span]()
    sources = settings.working_hours, settings.zone, events_mark(tx)
    for number in range((start - EPOCH) // _PART, -((EPOCH - end) // _PART)):
        if not (kept := _place_for(sources, number)):
            kept.append(_worked_out(tx, EPOCH + number * _PART))
        spans = kept[0]
        if found and spans and found[-1][1] == spans[0][0]:
            spans = [(found.pop()[0], spans[0][1]), *spans[1:]]
        found += spans
    return within(found, gaps(start, end, ()))


def within(spans: Sequence[Span], bounds: Iterable[Span]) -> list[Span]:
    """What lies within the bounds. Both are in order, and neither overlaps itself."""
    found = []
    for start, end in bounds:
        if inside := list(spans[bisect_right(spans, start, key=_END) : bisect_left(spans, end, key=_START)]):
            inside[0] = max(start, inside[0][0]), inside[0][1]
            inside[-1] = inside[-1][0], min(end, inside[-1][1])
            found += inside
    return found


def gaps(start: datetime, end: datetime, taken: Iterable[Span]) -> Iterator[Span]:
    """What lies between the spans, which are in order of their start."""
    for begins, ends in taken:
        if start < min(begins, end):
            yield start, min(begins, end)
        start = max(start, ends)
    if start < end:
        yield start, end


@lru_cache(maxsize=256)
def _place_for(sources: Hashable, number: int) -> list[list[Span]]:
    """Empty until that part is worked out. `sources` is all that it follows from, so it cannot go stale."""
    return []


def _worked_out(tx: Transaction, start: datetime) -> list[Span]:
    settings, end = settings_of(tx), start + _PART
    taken = ((each.start, each.end) for each in events_between(tx, start, end) if each.busy)
    return within(settings.hours.intervals(start, end, settings.zone), gaps(start, end, taken))
