"""The tools for logged time."""

from deskhand.planning.report import get_report
from deskhand.planning.time_entries import TIME_ENTRIES
from deskhand.planning.timer import track_time
from deskhand.toolkit import Catalog

TIME_CATALOG = Catalog([track_time, get_report], tables=[TIME_ENTRIES])
