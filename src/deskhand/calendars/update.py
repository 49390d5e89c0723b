"""Bringing one calendar's stored events up to date. The slow work is done outside any transaction."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any, cast

from deskhand.calendars import caldav, ics
from deskhand.calendars.events import usual_years
from deskhand.calendars.file_stamps import stamp_now
from deskhand.calendars.google import GOOGLE
from deskhand.calendars.google import reading as google
from deskhand.calendars.plan import status
from deskhand.calendars.plan.tables import mark_of
from deskhand.calendars.splitting import CalendarDocument, Fetched
from deskhand.calendars.tables import (
    CALENDAR_STATES,
    LONG_EVENT,
    OCCURRENCES,
    STORED_CALENDARS,
    CalendarState,
    Occurrence,
    StoredCalendar,
)
from deskhand.integrations.access import NO_SECRET, Access, access_to
from deskhand.integrations.kinds import CheckedConnection
from deskhand.integrations.tables import CONNECTIONS, Connection
from deskhand.text.short_forms import counted, digest
from deskhand.toolkit import Message, Refusal, Session, Transaction, worded_for

FRESH_FOR = timedelta(minutes=5)
MAX_WAIT = timedelta(minutes=30)
MAX_YEARS_KEPT = 16

_EDITION = "2 "
"""Begins each stored version. Raise it when a calendar's text comes to mean more, and all are read anew."""
_FIRST_WAIT = timedelta(minutes=2)
_REMEMBERED = 0.95
_FETCH = {"ics": ics.fetch, "caldav": caldav.fetch, GOOGLE: google.fetch}


def first_reading(session: Session, kind: str, access: Access) -> CheckedConnection:
    began = time.monotonic()
    fetched = _others_events(session, kind, access, None)
    assert fetched
    now, seconds = session.now, time.monotonic() - began
    rows, years = _expand(fetched.documents, usual_years(now))
    is_file = "://" not in access.address

    def store(tx: Transaction, connection: Connection) -> None:
        state = CalendarState(
            id=connection.id,
            read_at=now,
            tried_at=now,
            due_at=now + FRESH_FOR,
            version=_EDITION + (fetched.version or ""),
            file=access.address if is_file else None,
            file_stamp=fetched.version if is_file else None,
            years=years,
            usual_seconds=seconds,
        )
        tx.insert(CALENDAR_STATES, state)
        _store_events(tx, connection.id, fetched.documents, rows)

    count = sum(len(document["events"]) for document in fetched.documents)
    return CheckedConnection(f"It has {counted(count, 'event')}.", store)


def update(
    session: Session,
    connection_id: str,
    wanted: Collection[int],
    *,
    fetch: bool,
    on_answer: Callable[[], None] = lambda: None,
) -> None:
    with session.read() as tx:
        connection, before, now = (
            tx.get(CONNECTIONS, connection_id),
            tx.get(CALENDAR_STATES, connection_id),
            tx.now,
        )
    if connection is None or before is None:
        return
    state, documents = _fetch(session, connection, before, now) if fetch else (before, None)
    on_answer()
    lacks_years = any(str(year) not in state.years for year in wanted)
    rows = None
    if documents is not None or lacks_years:
        with session.read() as tx:
            feed = tx.get(STORED_CALENDARS, connection_id)
        kept = cast("list[CalendarDocument]", feed.documents if feed else [])
        if lacks_years or documents != kept or _source_version(before) is None:
            documents = kept if documents is None else documents
            rows, years = _expand(documents, _years_to_keep(wanted, state, now))
            state = replace(state, years=years)
    with session.write() as tx:
        current = tx.get(CALENDAR_STATES, connection_id)
        # A failure has nothing that a reading which began before it should give way to.
        is_overtaken = current != before and not (current and _only_failed(before, current))
        if current and not is_overtaken:
            tx.save(CALENDAR_STATES, state)
            if documents is not None and rows is not None:
                _store_events(tx, connection_id, documents, rows)
    # Another process got there first. Its reading stands, but it may not have wanted the same years.
    if current and is_overtaken and any(str(year) not in current.years for year in wanted):
        update(session, connection_id, wanted, fetch=False)


def _others_events(session: Session, kind: str, access: Access, version: str | None) -> Fetched | None:
    """Without those that this desk sent, by whichever connection they come back."""
    fetched = _FETCH[kind](access, version)
    with session.read() as tx:
        mark = mark_of(tx)
    if not (fetched and mark):
        return fetched
    for document in fetched.documents:
        document["events"] = [each for each in document["events"] if mark not in "".join(each.get("UID", ()))]
    return fetched._replace(documents=[each for each in fetched.documents if each["events"]])


def _source_version(state: CalendarState) -> str | None:
    """`None` if an earlier edition read it, and blank if its source gives no version."""
    version = state.version or ""
    return version.removeprefix(_EDITION) if version.startswith(_EDITION) else None


def _only_failed(before: CalendarState, after: CalendarState) -> bool:
    reading = attrgetter("read_at", "version", "years", "events_digest")
    return bool(reading(after) == reading(before))


def _fetch(
    session: Session, connection: Connection, state: CalendarState, now: datetime
) -> tuple[CalendarState, list[CalendarDocument] | None]:
    before, state = state, replace(state, tried_at=now, file_stamp=stamp_now(session, state))
    began = time.monotonic()
    try:
        fetched = _others_events(
            session, connection.kind, access_to(session, connection), _source_version(state)
        )
    except Refusal as refusal:
        failure = worded_for("app", refusal.message)
        if refusal.details.get("reason") == NO_SECRET:
            if failure != refusal.message:  # What is stored is for everyone, and lacks this advice.
                session.warn(Message(agent=f"To read “{connection.name}”: {refusal.next_step}"))
            # It stays due, for a process that has the secret.
            return replace(before, due_at=min(before.due_at, now), failure=failure, is_hanging=False), None
        wait = min(_FIRST_WAIT * 2 ** min(state.failures, 10), MAX_WAIT)
        state = replace(state, is_hanging=time.monotonic() - began > status.CATCH_UP_SECONDS)
        return replace(state, due_at=now + wait, failure=failure, failures=state.failures + 1), None
    # An answer that nothing has changed is quick, and must not leave too little time for the next change.
    usual = max(time.monotonic() - began, _REMEMBERED * (state.usual_seconds or 0))
    state = replace(state, usual_seconds=usual, is_hanging=False)
    state = replace(state, read_at=now, due_at=now + FRESH_FOR, failure=None, failures=0)
    return (
        (replace(state, version=_EDITION + (fetched.version or "")), fetched.documents)
        if fetched
        else (state, None)
    )


def _years_to_keep(wanted: Collection[int], state: CalendarState, now: datetime) -> list[int]:
    others = sorted({int(year) for year in state.years} - set(wanted), key=lambda year: abs(year - now.year))
    return [*wanted, *others][: max(MAX_YEARS_KEPT, len(wanted))]


def _expand(
    documents: list[CalendarDocument], years: Collection[int]
) -> tuple[list[dict[str, Any]], dict[str, list[str]]]:
    from deskhand.calendars.expansion import Expansion

    expansion = Expansion(documents, years)
    problems = {str(year): sentences for year, sentences in expansion.problems.items()}
    return [event._asdict() for event in expansion.events], problems


def _store_events(
    tx: Transaction, connection_id: str, documents: list[CalendarDocument], rows: list[dict[str, Any]]
) -> None:
    """An event's id follows from its values, so only what has changed is written."""
    tx.save(
        STORED_CALENDARS, StoredCalendar(id=connection_id, documents=cast("list[dict[str, Any]]", documents))
    )
    wanted = {digest([connection_id, *map(str, row.values())])[:20]: row for row in rows}
    stored = {row.id for row in tx.values(OCCURRENCES, ["id"], connection=connection_id)}
    tx.update(CALENDAR_STATES, connection_id, events_digest=digest(sorted(wanted)))
    for gone in stored - wanted.keys():
        tx.delete(OCCURRENCES, gone)
    for new in wanted.keys() - stored:
        row = wanted[new]
        long_until = row["ends_at"] if row["ends_at"] - row["starts_at"] > LONG_EVENT else None
        tx.insert(OCCURRENCES, Occurrence(id=new, connection=connection_id, long_until=long_until, **row))
