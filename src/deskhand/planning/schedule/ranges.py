"""Reading a tool's `start` and `end`, and having the calendars ready for them."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from deskhand.calendars.refresh import refresh_calendars
from deskhand.dates.phrases import read_range
from deskhand.planning.days import Span, day_of, end_of, start_of
from deskhand.settings.values import settings_of
from deskhand.toolkit import Refusal, Session, Transaction

MAX_RANGE = timedelta(days=370)


def read_span(tx: Transaction, start: str | None, end: str | None) -> Span:
    zone = settings_of(tx).zone
    if not (start or end):
        return start_of(today := day_of(tx.now, zone), zone), end_of(today, zone)
    first, last = read_range(start, end, now=tx.now, zone=zone)
    if last - first > MAX_RANGE:
        problem = f"end: the range is longer than the limit of {MAX_RANGE.days} days."
        raise Refusal("too_large", problem, "Take a year at a time.", field="end", limit=MAX_RANGE.days)
    return first, last


def refresh_range(session: Session, arguments: Any) -> None:
    """For a tool that takes `start` and `end`."""
    if not (arguments.start or arguments.end):
        return refresh_calendars(session)
    with session.read() as tx:
        span = read_span(tx, arguments.start, arguments.end)
    return refresh_calendars(session, *span)


def refresh_year(session: Session, _: Any) -> None:
    refresh_calendars(session)


def refresh_for_undo(session: Session, block_ids: Collection[str] | None) -> None:
    """An undo must not put a block back on a meeting that has arrived since."""
    if block_ids:
        refresh_calendars(session)
