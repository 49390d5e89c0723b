"""Planning's part of the desk's catalog."""

from deskhand.planning import task_tools
from deskhand.planning.tasks import LISTS, TASKS
from deskhand.toolkit import Catalog

PLANNING_CATALOG = Catalog(
    [
        task_tools.find_tasks,
        task_tools.add_tasks,
        task_tools.update_tasks,
        task_tools.complete_tasks,
        task_tools.trash_tasks,
        task_tools.restore_tasks,
        task_tools.update_list,
    ],
    tables=[TASKS, LISTS],
)
