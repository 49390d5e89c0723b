"""Whether the plan reaches a calendar. Nothing here touches the network."""

from datetime import timedelta

from deskhand.calendars.plan.source import PlanSource
from deskhand.calendars.plan.tables import PLAN_CALENDARS, PlanCalendar
from deskhand.integrations.kinds import PlanState
from deskhand.integrations.tables import CONNECTIONS, Connection
from deskhand.toolkit import Transaction

NOTICES_SHOWN_FOR = timedelta(days=1)
CATCH_UP_SECONDS = 3
"""The longest that a call waits to hear what was moved. A calendar that takes longer counts as hanging."""

_MAX_CHANGES_READ = 50


def receiving_calendar(tx: Transaction) -> str | None:
    """The name of a connection that gets the plan, and so rings its reminders."""
    names = (each.name for each in tx.find(CONNECTIONS, sends_plan=True) if plan_state(tx, each) == "sent")
    return min(names, default=None)


def plan_state(tx: Transaction, connection: Connection) -> PlanState:
    calendar = tx.get(PLAN_CALENDARS, connection.id)
    if connection.sends_plan:
        return "failing" if calendar and calendar.failure else "sent"
    return "stopped" if calendar and calendar.place else "not_sent"


def recent_notices(tx: Transaction, calendar: PlanCalendar | None) -> tuple[str, ...]:
    if calendar and calendar.noticed_at and tx.now - calendar.noticed_at < NOTICES_SHOWN_FOR:
        return calendar.notices
    return ()


def is_due(tx: Transaction, calendar: PlanCalendar | None) -> bool:
    """Whether it is time to look at the calendar, be anything owed or not."""
    return calendar is None or not calendar.tried_at <= tx.now < calendar.due_at


def may_be_owed(tx: Transaction, source: PlanSource, calendar: PlanCalendar | None) -> bool:
    """Whether something may be unsent, and may be tried now."""
    if calendar is None or (calendar.failure and is_due(tx, calendar)):
        return True
    if calendar.must_wait:
        return False
    newest = tx.past.last_number()
    if not 0 <= newest - calendar.change <= _MAX_CHANGES_READ:
        return True
    changes = (tx.past.change(number + 1) for number in range(calendar.change, newest))
    return any(name in source.tables for change in changes for name in change.tables.split())
