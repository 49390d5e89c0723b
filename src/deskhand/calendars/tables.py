"""What is kept of each calendar between fetches."""

from datetime import datetime, timedelta
from typing import Any

from deskhand.toolkit import Record, Table, Transaction

LONG_EVENT = timedelta(days=2)


class CalendarState(Record):
    """Has its connection's id."""

    read_at: datetime
    tried_at: datetime
    due_at: datetime
    version: str | None = None
    """What the source gave to tell whether it has changed since."""
    file: str | None = None
    file_stamp: str | None = None
    failure: str | None = None
    failures: int = 0
    years: dict[str, list[str]]
    """The years whose events are stored, each with a sentence for whatever could not be read in it."""
    usual_seconds: float | None = None
    """How long it has lately taken to answer, at worst."""
    is_hanging: bool | None = None
    """It was last given up on, so no call waits for it until it has answered again."""
    events_digest: str | None = None
    """Of those that are stored. `None` if they have not changed since an earlier release stored them."""


CALENDAR_STATES = Table(CalendarState, name="calendar_states", history="operational")


class StoredCalendar(Record):
    """A calendar as it was last read, from which any other year is worked out with no network."""

    documents: list[dict[str, Any]]


STORED_CALENDARS = Table(StoredCalendar, name="calendar_feeds", history="operational")


class Occurrence(Record):
    connection: str
    title: str
    starts_at: datetime
    ends_at: datetime
    floating: bool
    """The times are on the desk's wall clock, whatever its zone, and are stored as if that were UTC."""
    all_day: bool
    busy: bool
    long_until: datetime | None
    """The end of an event longer than `LONG_EVENT`. Any other is found by its start alone."""


OCCURRENCES = Table(
    Occurrence,
    name="calendar_events",
    history="operational",
    indexes=[["starts_at"], ["long_until"], ["connection"]],
)


def forget_calendar(tx: Transaction, connection_id: str) -> None:
    if tx.get(CALENDAR_STATES, connection_id):
        tx.delete_all(OCCURRENCES, connection=connection_id)
        tx.delete(STORED_CALENDARS, connection_id)
        tx.delete(CALENDAR_STATES, connection_id)
