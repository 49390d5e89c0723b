"""Planning's part of the desk's catalog."""

from deskhand.planning import task_tools
from deskhand.planning.schedule import agenda_tools, booking_tools, plan_tool
from deskhand.planning.schedule.blocks import BLOCKED, BLOCKS
from deskhand.planning.schedule.ranges import refresh_for_undo
from deskhand.planning.tasks import LISTS, TASKS
from deskhand.toolkit import Catalog, Sync

PLANNING_CATALOG = Catalog(
    [
        agenda_tools.get_agenda,
        task_tools.find_tasks,
        task_tools.add_tasks,
        task_tools.update_tasks,
        task_tools.complete_tasks,
        task_tools.trash_tasks,
        task_tools.restore_tasks,
        task_tools.update_list,
        booking_tools.schedule_tasks,
        plan_tool.plan_tasks,
        booking_tools.block_time,
        agenda_tools.get_unavailable_ranges,
        agenda_tools.get_schedule,
    ],
    tables=[TASKS, LISTS, BLOCKS, BLOCKED],
    syncs=[Sync(BLOCKS, refresh_for_undo)],
)
