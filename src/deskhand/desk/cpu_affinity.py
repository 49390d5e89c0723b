"""Keeping a server's threads on one core, on Linux.

Only one of them runs Python at a time, and each writes to the reference counts of the same objects. Spread
over cores, they spend up to a quarter of their time fetching those from each other's caches.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_CHOOSE_EVERY_SECONDS = 1
_PROCESSOR_FIELD = 36  # In proc_pid_stat(5), counted from the one after the name.


def keep_threads_on_one_core() -> None:
    """Which core is the system's choice, made anew each second, so that a server leaves a crowded one."""
    threading.Thread(target=_follow_the_scheduler, name="deskhand-affinity", daemon=True).start()


def _follow_the_scheduler() -> None:
    if sys.platform != "linux":
        return
    with suppress(OSError):  # A sandbox may forbid it.
        allowed = os.sched_getaffinity(0)
        while len(allowed) > 1:
            time.sleep(_CHOOSE_EVERY_SECONDS)
            # This thread stays free, and so is woken where there is room.
            core = int(
                Path("/proc/thread-self/stat").read_text().rpartition(")")[2].split()[_PROCESSOR_FIELD]
            )
            for thread in threading.enumerate():
                if thread.native_id and thread is not threading.current_thread():
                    with suppress(ProcessLookupError):  # It has just ended.
                        os.sched_setaffinity(thread.native_id, {core})
