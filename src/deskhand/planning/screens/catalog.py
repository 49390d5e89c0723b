"""The tools behind the app's Today and Week."""

from deskhand.planning.quick_add.tool import read_quick_add
from deskhand.planning.screens.calendar import get_today, get_week
from deskhand.planning.screens.rows import browse_tasks
from deskhand.planning.screens.sidebar import add_list, get_lists, get_timer
from deskhand.toolkit import Catalog

SCREENS_CATALOG = Catalog([get_today, get_week, browse_tasks, get_lists, add_list, get_timer, read_quick_add])
