"""Building a desk with many tasks and a long history, for `planning` and `scale`.

Settings, a year of calendar, drafts and tasks are made by tool calls. Twenty tasks are the wanted ones, which
are planned for tomorrow. The others are all open, and spread over 20 lists and 30 tags. Every second one has
an hour's estimate and a deadline in a stretch of 300 days, and one in ten of those has a subtask.

The history is then filled up in SQL, with ten renames of each task that end at its own title, since a million
commits would take half an hour. These rows have the form that `update_tasks` gives them, and `doctor`, which
replays the whole journal against the data, must find the desk clean.
"""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import seconds
from benchmarks.mcp_server import Server
from deskhand import Desk
from deskhand.desk.desk import STORE_FILE
from deskhand.toolkit import Caller, Refusal

WANTED = 20
TODAY = datetime.now(UTC).date()

_BATCH = 250  # An agent is shown only some of a longer result.
_RENAMES = """
PRAGMA cache_size = -500000;
BEGIN;
CREATE TEMP TABLE renames AS
WITH RECURSIVE rounds(round) AS (SELECT 0 UNION ALL SELECT round + 1 FROM rounds WHERE round < 9)
SELECT owner, id, (SELECT max(number) FROM journal_changes) + row_number() OVER (ORDER BY round) AS number,
    CAST(json_quote(title || iif(round % 2, '!', '')) AS BLOB) AS before,
    CAST(json_quote(title || iif(round % 2, '', '!')) AS BLOB) AS after
FROM rounds, tasks WHERE title LIKE 'Proof %';
INSERT INTO journal_changes
    (owner, number, at, kind, actor, surface, tool, destructive, undo, tables, summary)
SELECT owner, number, (SELECT max(at) FROM journal_changes), 'edit', 'renamer', 'python', 'update_tasks', 0,
    'always', ' tasks ', 'Renamed a task.' FROM renames;
INSERT INTO journal_entries
    (owner, change, position, "table", record, field, edit, forward, standing, before, after)
SELECT owner, number, 0, 'tasks', id, 'title', number, 1, 'stands', before, after FROM renames;
COMMIT;
"""


class Built(NamedTuple):
    task: str
    """A wanted task's id."""
    old_change: str
    """One of the desk's first changes, to that task."""


class Client(Server):
    def __init__(self, folder):
        command = [sys.executable, "-m", "deskhand", "--desk", folder, "mcp"]
        super().__init__(command, "add_tasks", lambda title: {"tasks": [{"title": title}]})

    def try_call(self, tool, arguments):
        return self._request("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool, arguments):
        result = self.try_call(tool, arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]

    def call_until_free(self, tool, arguments):
        """A call that has waited too long for the store is refused, and made again."""
        while (result := self.try_call(tool, arguments)).get("isError"):
            assert "database is locked" in result["content"][0]["text"], result

    def time(self, tool, arguments, repeats=15):
        return seconds(partial(self.call, tool, arguments), repeats)

    def time_undo(self, change_id):
        times = []
        for _ in range(5):
            times.append(seconds(partial(self.call, "undo_changes", {"change_ids": [change_id]})))
            assert self.call("redo_changes", {})["redone"]
        return sorted(times)[2]


def wait_until_indexed(folder):
    """For a server that works off the index's backlog, and is left alone meanwhile."""
    with closing(sqlite3.connect(Path(folder, STORE_FILE))) as connection:
        while connection.execute("SELECT 1 FROM store_index_records WHERE waiting IS NOT NULL").fetchall():
            time.sleep(0.2)


def day(offset):
    return str(TODAY + timedelta(days=offset))


def other_task(number, first_due):
    task = {
        "title": f"Proof chapter {number}",
        "list": f"Client {number % 20}",
        "tags": [f"tag{number % 30}"],
    }
    if number % 2:
        task |= {"deadline": day(first_due + number // 2 % 300), "estimate_minutes": 60}
    return task


def connect_calendar(folder):
    (calendar := Path(folder) / "work.ics").write_bytes(_a_year_of_meetings())
    command = ["--desk", folder, "connect", "ics", "--name", "meetings", "--url", calendar]
    subprocess.run([sys.executable, "-m", "deskhand", *command], check=True, capture_output=True)


def build(folder, *, tasks, first_due, drafts=0):
    """The other tasks' deadlines begin in `first_due` days."""
    Path(folder, "drafts").mkdir(parents=True)
    for number in range(drafts):
        text = f"Walk {number} by the river. " * 80
        Path(folder, "drafts", f"Note {number}.md").write_text(text, encoding="utf-8")
    with Desk.open(folder) as desk:

        def call(tool, **arguments):
            return Refusal.raise_from(desk.executor.call(Caller.agent("bench"), tool, arguments))

        desk.call("update_settings", {"timezone": "UTC", "working_hours": "Mon-Sun 09:00-17:00"})
        connect_calendar(folder)
        call("find_drafts")
        fields = {"list": "Wanted", "tags": ["rush"], "deadline": day(1), "estimate_minutes": 15}
        added = call("add_tasks", tasks=[{"title": f"Harbour {n}", **fields} for n in range(WANTED)])
        task = added["tasks"][0]["id"]
        built = Built(task, call("update_tasks", tasks=[{"id": task, "priority": "high"}])["change_id"])
        call("plan_tasks", start=day(1))
        _add_others(partial(call, "add_tasks"), tasks, first_due)
        desk.executor.store.finish_indexing(desk.owner)
    with closing(sqlite3.connect(Path(folder, STORE_FILE))) as connection:
        connection.executescript(_RENAMES)
        assert connection.execute("SELECT count(*) FROM journal_changes").fetchone()[0] > 10 * tasks
    return built


def _add_others(add_tasks, count, first_due):
    def add(tasks):
        for first in range(0, len(tasks), _BATCH):
            yield from add_tasks(tasks=tasks[first : first + _BATCH])["tasks"]

    subtasks = count // 20
    tops = add([other_task(number, first_due) for number in range(count - subtasks)])
    # A step that shares no factor with 300, so that every day has its share.
    parents = [task["id"] for task in tops if "deadline" in task][::7][:subtasks]
    parts = [{"title": f"Proof page {each}", "parent": each, "estimate_minutes": 30} for each in parents]
    assert len(list(add(parts))) == subtasks


def _a_year_of_meetings():
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Deskhand//Benchmark//EN"]
    for each in (TODAY + timedelta(days=offset) for offset in range(365)):
        for hour in (8, 12, 15):
            times = [f"DTSTART:{each:%Y%m%d}T{hour:02}0000Z", f"DTEND:{each:%Y%m%d}T{hour:02}3000Z"]
            lines += ["BEGIN:VEVENT", f"UID:{each}-{hour}", "SUMMARY:Call", *times, "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""]).encode()
