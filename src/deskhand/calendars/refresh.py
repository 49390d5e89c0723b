"""Deciding which calendars are due to be read. Whatever fetches or parses is loaded only if one is."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from deskhand.calendars.events import MAX_YEARS_ASKED, usual_years, warn_of, years_between
from deskhand.calendars.file_stamps import stamp_now
from deskhand.calendars.plan import status
from deskhand.calendars.plan.sender import PlanSender
from deskhand.calendars.plan.tables import PLAN_CALENDARS, PlanCalendar
from deskhand.calendars.readings import Readings
from deskhand.calendars.tables import CALENDAR_STATES, CalendarState
from deskhand.integrations.tables import CONNECTIONS
from deskhand.toolkit import Session, Table

_READ_AHEAD = timedelta(seconds=90)
_SECONDS_AFTER_FAILURE = 0.5


def refresh_calendars(
    session: Session, start: datetime | None = None, end: datetime | None = None, *, force: bool = False
) -> None:
    """Read the calendars that are due, and work out their events for the range. A failure is a warning."""
    aside = replace(session, warnings=[])
    _refresh(aside, start, end, force=force)
    warn_of(session, aside.warnings)


def _refresh(session: Session, start: datetime | None, end: datetime | None, *, force: bool) -> None:
    with session.read() as tx:
        states, now = tx.find(CALENDAR_STATES), tx.now
    asked = years_between(start or end or now, end or start or now)[:MAX_YEARS_ASKED]
    years = {*usual_years(now), *asked}
    remote = []
    for state in states:
        has_changed = state.file is not None and stamp_now(session, state) != state.file_stamp
        is_due = force or has_changed or (_has_aged(state, now) and _is_worth_waiting_for(session, state))
        if is_due and not (force or state.file):
            remote.append(state)
        elif is_due or _lacks(state, years):
            _update(session, state.id, years, fetch=is_due)
    if remote:
        _read_in_good_time(session, remote, years)


def _read_in_good_time(session: Session, states: list[CalendarState], years: Collection[int]) -> None:
    try:
        readings = session.service(Readings)
    except LookupError:  # An executor of the desk's tools that is no desk.
        readings = Readings()
    from deskhand.calendars.update import update  # Loading it is no part of a server's time to answer.

    def read(session: Session, calendar: str, on_answer: Callable[[], None]) -> None:
        update(session, calendar, years, fetch=True, on_answer=on_answer)

    with session.working("Reading calendars"):
        silent = readings.run(session, read, {each.id: _patience(each) for each in states})
    for state in (each for each in states if each.id in silent and not each.is_hanging):
        _note_hanging(session, CALENDAR_STATES, state)
    with session.read() as tx:
        found, now = [tx.get(CALENDAR_STATES, each.id) for each in states], tx.now
    for state in filter(None, found):
        # Not whether its reading has ended: one that another call's write overtook has stored nothing.
        if _has_aged(state, now):
            _warn_of_slowness(session, state)
        if _lacks(state, years):
            _update(session, state.id, years, fetch=False)


def _patience(state: CalendarState) -> float:
    """How many seconds its server is waited for."""
    if state.is_hanging:
        return 0
    if state.failures:
        return _SECONDS_AFTER_FAILURE
    if state.usual_seconds is None:
        return status.CATCH_UP_SECONDS
    return status.CATCH_UP_SECONDS / 3 + 2 * state.usual_seconds


def read_due(session: Session) -> None:
    """Those that a command did not wait for. One process at a time does it for all."""
    with suppress(TimeoutError), session.lock("calendar-reading", 0):
        with session.read() as tx:
            states, now = tx.find(CALENDAR_STATES), tx.now
        for state in states:
            if not state.file and _has_aged(state, now):
                _update(session, state.id, usual_years(now), fetch=True)


def _has_aged(state: CalendarState, now: datetime) -> bool:
    return not state.tried_at <= now < state.due_at


def _lacks(state: CalendarState, years: Collection[int]) -> bool:
    return any(str(year) not in state.years for year in years)


def _update(session: Session, calendar: str, years: Collection[int], *, fetch: bool) -> None:
    from deskhand.calendars.update import update

    update(session, calendar, years, fetch=fetch)


def read_ahead(session: Session) -> None:
    """In the background, read those that get the plan just before they are due, so that no call has to."""
    with session.read() as tx:
        ids = [each.id for each in tx.find(CONNECTIONS, sends_plan=True)]
        states = [(tx.get(CALENDAR_STATES, each), tx.get(PLAN_CALENDARS, each)) for each in ids]
        now = tx.now
    for state, plan in states:
        if state and plan and not plan.is_hanging and state.due_at - now < _READ_AHEAD:
            _update(session, state.id, usual_years(now), fetch=True)


def _is_worth_waiting_for(session: Session, state: CalendarState) -> bool:
    """One that gets the plan first has its moves followed, which shows whether it answers."""
    with session.read() as tx:
        connection, plan = tx.get(CONNECTIONS, state.id), tx.get(PLAN_CALENDARS, state.id)
        if not (connection and connection.sends_plan):
            return True
        is_hanging, is_due = bool(plan and plan.is_hanging), status.is_due(tx, plan)
    has_answered = not is_due or session.service(PlanSender).catch_up(
        session.caller.owner, 0 if is_hanging else _patience(replace(state, is_hanging=False, failures=0))
    )
    if has_answered and not is_hanging:
        return True
    if plan and not is_hanging:
        _note_hanging(session, PLAN_CALENDARS, plan)
    _warn_of_slowness(session, state)
    return False


def _warn_of_slowness(session: Session, state: CalendarState) -> None:
    """One that has failed has a warning already."""
    with session.read() as tx:
        if not state.failure and (connection := tx.get(CONNECTIONS, state.id)):
            session.warn(
                f"The calendar “{connection.name}” is slow to answer, so its events are as of "
                f"{session.time.words(tx, state.read_at)} and time that looks free may not be."
            )


def _note_hanging(session: Session, table: Table[Any], before: CalendarState | PlanCalendar) -> None:
    """So that no other process waits too. The attempt's outcome replaces this, if it has not already come."""
    with session.write() as tx:
        current = tx.get(table, before.id)
        if current and current.tried_at == before.tried_at:
            tx.update(table, before.id, is_hanging=True)
