"""What the connected calendars say. Nothing here touches a file or the network."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from deskhand.calendars.plan.tables import PLAN_CALENDARS
from deskhand.calendars.tables import CALENDAR_STATES, LONG_EVENT, OCCURRENCES, CalendarState
from deskhand.integrations.tables import CONNECTIONS, Connection
from deskhand.settings.clock import DeskTime
from deskhand.settings.values import settings_of
from deskhand.toolkit import Context, Message, Session, Transaction, reusable

MAX_YEARS_ASKED = 12
CALENDAR_SCOPE = "tasks:read"
"""Without it, a caller learns when time is taken, but not by what or in which calendar."""

_BEHIND, _AHEAD = timedelta(days=31), timedelta(days=366)
# No wall clock is a whole day away from UTC.
_ANY_OFFSET = timedelta(days=1)
_EARLIEST, _LATEST = datetime(2, 1, 10, tzinfo=UTC), datetime(9998, 12, 20, tzinfo=UTC)
_MAX_PROBLEMS_SHOWN = 5
_UNNAMED = "A calendar may be out of date or incomplete, so time that looks free may not be."


class CalendarEvent(NamedTuple):
    start: datetime
    end: datetime
    """Both are in UTC. An all-day event runs from midnight to midnight in the desk's zone."""
    title: str
    calendar: str
    """Its connection's name."""
    all_day: bool
    busy: bool


def events_between(tx: Transaction, start: datetime, end: datetime) -> list[CalendarEvent]:
    """The events that overlap the range, whole, in order of their start."""
    if not tx.once(_calendars):
        return []
    # A call that books time asks for its guard, and again for its result.
    known = tx.once(_ranges_read)
    if (start, end) not in known:
        known[start, end] = _read(tx, start, end)
    return list(known[start, end])


def events_mark(tx: Transaction) -> Hashable:
    """Where this is equal, the events take up the same time in any one zone."""
    return tuple(
        (state.id, state.events_digest or state.updated_at, connection.all_day)
        for connection, state in tx.once(_calendars)
    )


def _ranges_read(tx: Transaction) -> dict[tuple[datetime, datetime], list[CalendarEvent]]:
    return {}


def _read(tx: Transaction, start: datetime, end: datetime) -> list[CalendarEvent]:
    calendars = {connection.id: connection for connection, _ in tx.once(_calendars)}
    first, last = _widened(start, end)
    names = ["connection", "title", "starts_at", "ends_at", "floating", "all_day", "busy"]
    rows = tx.values(OCCURRENCES, names, _is_near(first - LONG_EVENT, first, last))
    zone = settings_of(tx).zone
    events = (_event(calendars[connection], zone, *rest) for connection, *rest in rows)
    return sorted(
        event for event in events if event.start < end and (event.end > start or event.start >= start)
    )


@reusable
def _is_near(earliest_start: datetime, first: datetime, last: datetime) -> Any:
    return OCCURRENCES.c.starts_at.between(earliest_start, last) | (OCCURRENCES.c.long_until > first)


def calendar_warnings(tx: Transaction, start: datetime, end: datetime) -> list[str]:
    """A sentence for each reason why time in this range may look free and not be, or ring no alarm."""
    years = years_between(start, end)
    return [
        sentence
        for connection, state in tx.once(_calendars)
        for sentence in warnings_for(tx, connection, state, years)
    ]


def warn_of(call: Context | Session, sentences: Iterable[str]) -> None:
    """Pass on what there is to say of calendars, which names them and may quote their events."""
    for sentence in sentences:
        call.warn(sentence if call.grant.holds(CALENDAR_SCOPE) else _UNNAMED)


def usual_years(now: datetime) -> range:
    """The years that are kept ready without being asked for."""
    return years_between(now - _BEHIND, now + _AHEAD)


def warnings_for(
    tx: Transaction, connection: Connection, state: CalendarState, years: Sequence[int]
) -> list[str]:
    calendar = f"The calendar “{connection.name}”"
    sentences = []
    if state.failure:
        read_at = DeskTime().words(tx, state.read_at)
        sentences.append(
            f"{calendar} could not be read, so its events are as of {read_at} and time that looks free "
            f"may not be. {state.failure}"
        )
    if connection.sends_plan and (plan := tx.get(PLAN_CALENDARS, connection.id)) and plan.failure:
        cause = "" if plan.failure == state.failure else f" {plan.failure}"
        sentences.append(
            f"The plan is not reaching “{connection.name}”, so its alarms may be out of date.{cause}"
        )
    if missing := [year for year in years if str(year) not in state.years]:
        when = f"{missing[0]}" if len(missing) == 1 else f"all of {missing[0]} to {missing[-1]}"
        sentences.append(
            Message(
                f"{calendar} has not been read for {when}, so time that looks free then may not be.",
                agent=f"Ask for the agenda of that time, at most {MAX_YEARS_ASKED - 2} years at once.",
            )
        )
    problems = list(dict.fromkeys(each for year in years for each in state.years.get(str(year), ())))
    sentences += [f"In the calendar “{connection.name}”, {each}" for each in problems[:_MAX_PROBLEMS_SHOWN]]
    if len(problems) > _MAX_PROBLEMS_SHOWN:
        sentences.append(f"{calendar} has more such faults: {len(problems):,} in all.")
    return sentences


def _calendars(tx: Transaction) -> list[tuple[Connection, CalendarState]]:
    found = [(tx.require(CONNECTIONS, state.id), state) for state in tx.find(CALENDAR_STATES)]
    return sorted(found, key=lambda pair: pair[0].name)


def _widened(start: datetime, end: datetime) -> tuple[datetime, datetime]:
    """The stored times that can fall in the range, in whichever zone they are read."""
    first, last = (min(max(moment, _EARLIEST), _LATEST).astimezone(UTC) for moment in (start, end))
    return first - _ANY_OFFSET, last + _ANY_OFFSET


def years_between(start: datetime, end: datetime) -> range:
    first, last = _widened(start, end)
    return range(first.year, last.year + 1)


def _event(
    connection: Connection,
    zone: tzinfo,
    title: str,
    start: datetime,
    end: datetime,
    floating: bool,
    all_day: bool,
    busy: bool,
) -> CalendarEvent:
    if floating:
        length = end - start
        start, end = (moment.replace(tzinfo=zone).astimezone(UTC) for moment in (start, end))
        if end < start:  # It starts in the hour that a clock change skips.
            end = start + length
    if all_day and connection.all_day != "as_marked":
        busy = connection.all_day == "busy"
    return CalendarEvent(start, end, title, connection.name, all_day, busy and end > start)
