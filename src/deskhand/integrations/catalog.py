"""The integrations' part of the desk's catalog."""

from deskhand.integrations.tables import CALENDAR_STATES, CONNECTIONS, FEEDS, LEFTOVERS, OCCURRENCES
from deskhand.toolkit import Catalog

INTEGRATIONS_CATALOG = Catalog(tables=[CONNECTIONS, LEFTOVERS, CALENDAR_STATES, FEEDS, OCCURRENCES])
