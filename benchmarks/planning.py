"""The planning tools on a large desk, against a desk a tenth its size and against Taskwarrior.

The large desk has 10,000 tasks, a year of calendar and 100,000 changes in its journal, all made by tool
calls. Both desks hold the same 20 wanted tasks and the same day, so their results are of equal size; the
other tasks are spread over lists, tags and later deadlines. Each desk is served by `deskhand mcp` over
stdio, on the real clock. The undo takes back one of the first changes, and is redone outside the timing.

Taskwarrior (Debian's `taskwarrior`) holds 10,000 tasks and their 10,000 undo records. Its figures include
its process start, since that is how it is used. Its undo takes back its last change, the only one it can.

Building the desks takes a few minutes.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.harness import Figure, compare, seconds
from benchmarks.mcp_server import Server
from deskhand import Desk
from deskhand.toolkit import Caller, Refusal

TASKS, CHANGES, WANTED = 10_000, 100_000, 20
TODAY = datetime.now(UTC).date()
DAY = str(TODAY + timedelta(days=1))

CALLS = {
    "`get_agenda`": ("get_agenda", {"start": DAY}),
    "`find_tasks` by list": ("find_tasks", {"list": "Wanted"}),
    "`find_tasks` by tag": ("find_tasks", {"tags": ["rush"]}),
    "`find_tasks` by deadline": ("find_tasks", {"due": "week"}),
    "`find_tasks` by words": ("find_tasks", {"query": "harbour"}),
}


class Client(Server):
    def __init__(self, folder):
        command = [sys.executable, "-m", "deskhand", "--desk", folder, "mcp"]
        super().__init__(command, "add_tasks", lambda title: {"tasks": [{"title": title}]})

    def call(self, tool, arguments):
        result = self._request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result["structuredContent"]

    def time(self, tool, arguments):
        return seconds(partial(self.call, tool, arguments), 30)

    def time_undo(self, change_id):
        times = []
        for _ in range(5):
            times.append(seconds(partial(self.call, "undo_changes", {"change_ids": [change_id]})))
            assert self.call("redo_changes", {})["redone"]
        return sorted(times)[2]


def other_task(number):
    task = {
        "title": f"Proof chapter {number}",
        "list": f"Client {number % 20}",
        "tags": [f"tag{number % 30}"],
    }
    if number % 2:
        task |= {"deadline": str(TODAY + timedelta(days=30 + number % 300)), "estimate_minutes": 60}
    return task


def a_year_of_meetings():
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Deskhand//Benchmark//EN"]
    for day in (TODAY + timedelta(days=offset) for offset in range(365)):
        for hour in (8, 12, 15):
            times = [f"DTSTART:{day:%Y%m%d}T{hour:02}0000Z", f"DTEND:{day:%Y%m%d}T{hour:02}3000Z"]
            lines += ["BEGIN:VEVENT", f"UID:{day}-{hour}", "SUMMARY:Call", *times, "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""]).encode()


def connect_calendar(folder):
    (calendar := Path(folder) / "work.ics").write_bytes(a_year_of_meetings())
    command = ["--desk", folder, "connect", "ics", "--name", "work", "--url", calendar]
    subprocess.run([sys.executable, "-m", "deskhand", *command], check=True, capture_output=True)


def build_desk(folder, tasks, changes):
    """Gives the id of an old change."""
    with Desk.open(folder) as desk:

        def call(tool, **arguments):
            return Refusal.raise_from(desk.executor.call(Caller.agent("bench"), tool, arguments))

        desk.call("update_settings", {"timezone": "UTC", "working_hours": "Mon-Sun 09:00-17:00"})
        connect_calendar(folder)
        fields = {"list": "Wanted", "tags": ["rush"], "deadline": DAY, "estimate_minutes": 15}
        wanted = call("add_tasks", tasks=[{"title": f"Harbour {n}", **fields} for n in range(WANTED)])[
            "tasks"
        ]
        old_change = call("update_tasks", tasks=[{"id": wanted[0]["id"], "priority": "high"}])["change_id"]
        call("plan_tasks", start=DAY)
        ids = []
        for first in range(WANTED, tasks, 500):
            added = call("add_tasks", tasks=[other_task(n) for n in range(first, min(first + 500, tasks))])
            ids += [task["id"] for task in added["tasks"]]
        for number in range(changes):
            call("update_tasks", tasks=[{"id": ids[number % len(ids)], "title": f"Proof page {number}"}])
    return old_change


class Taskwarrior:
    def __init__(self, folder):
        (settings := Path(folder) / "taskrc").write_text(
            "confirmation=off\nverbose=nothing\n", encoding="utf-8"
        )
        self._environment = os.environ | {"TASKRC": str(settings), "TASKDATA": folder}
        tasks = [{"description": f"Harbour {number}", "project": "Wanted"} for number in range(WANTED)]
        for task in map(other_task, range(WANTED, TASKS)):
            due = {"due": task["deadline"].replace("-", "") + "T000000Z"} if "deadline" in task else {}
            tasks.append({"description": task["title"], "project": task["list"], "tags": task["tags"], **due})
        self.run("import", "-", input=json.dumps(tasks).encode())

    def run(self, *arguments, **options):
        subprocess.run(
            ["task", *arguments], env=self._environment, check=True, capture_output=True, **options
        )

    def time_list(self):
        return seconds(partial(self.run, "project:Wanted", "list"))

    def time_undo(self):
        self.run("1", "modify", "priority:H")
        return seconds(partial(self.run, "undo"))


def planning_figure(folder):
    """On a desk of its own. The plan is applied, and undone outside the timing."""
    connect_calendar(folder)
    with closing(Client(folder)) as client:
        deadlines = (str(TODAY + timedelta(days=3 + number % 25)) for number in range(200))
        tasks = [
            {"title": f"Piece {number}", "estimate_minutes": 15 + number % 3 * 15, "deadline": deadline}
            for number, deadline in enumerate(deadlines)
        ]
        client.call("add_tasks", {"tasks": tasks})

        def plan():
            took = seconds(partial(client.call, "plan_tasks", {"end": str(TODAY + timedelta(days=28))}))
            assert client.call("undo_changes", {})["undone"][0]["tool"] == "plan_tasks"
            return took

        name = "Planning 200 tasks over four weeks, against 100 `add_tasks` calls"
        return compare(name, plan, lambda: 100 * seconds(client.add, 100), at_most=1)


def figures():
    with ExitStack() as stack:

        def folder():
            return stack.enter_context(tempfile.TemporaryDirectory())

        yield planning_figure(folder())
        folders = folder(), folder()
        changes = [
            build_desk(each, TASKS // part, CHANGES // part)
            for each, part in zip(folders, (1, 10), strict=True)
        ]
        large, small = (stack.enter_context(closing(Client(each))) for each in folders)
        timings = {
            name: [partial(each.time, *call) for each in (large, small)] for name, call in CALLS.items()
        }
        undo = "Undo of an old change"
        timings[undo] = [partial(large.time_undo, changes[0]), partial(small.time_undo, changes[1])]
        for name, pair in timings.items():
            yield compare(f"{name}, against a desk a tenth the size", *pair, at_most=2)
        sizes = large.megabytes(), small.megabytes()
        note = "{:.0f} MB against {:.0f} MB".format(*sizes)
        yield Figure(
            "Server memory, against a desk a tenth the size", [sizes[0] / sizes[1]], at_most=1.1, note=note
        )
        if not shutil.which("task"):
            print("Install taskwarrior for the figures that compare with it.", file=sys.stderr)
            return
        peer = Taskwarrior(folder())
        for name in CALLS:
            ours = timings[name][0]
            yield compare(f"{name}, against Taskwarrior's filtered `list`", ours, peer.time_list, at_most=0.1)
        yield compare(f"{undo}, against Taskwarrior's `undo`", timings[undo][0], peer.time_undo, at_most=0.25)
