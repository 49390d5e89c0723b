"""A desk of 100,000 tasks, 5,000 drafts and a million changes, against one a tenth of that.

Tasks and drafts are made by tool calls. The history is filled up in SQL with renames and renames back, since
a million real commits would take half an hour; `doctor`, which is one of the jobs, must find it sound.
The tasks have no estimates: with them, every batch would weigh all the work that is due before its own.
Calls go to `deskhand mcp` over stdio. A job is one run of a command, and its memory is the process's peak.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from benchmarks.harness import Figure, compare
from benchmarks.planning import Client, other_task
from deskhand import Desk
from deskhand.desk.desk import STORE_FILE
from deskhand.toolkit import Caller, Refusal

TASKS, DRAFTS, CHANGES = 100_000, 5_000, 1_000_000

_RENAMES = """
CREATE TEMP TABLE renames AS
WITH RECURSIVE rounds(round) AS (SELECT 0 UNION ALL SELECT round + 1 FROM rounds WHERE round < 9)
SELECT owner, id, (SELECT max(number) FROM journal_changes) + row_number() OVER (ORDER BY round) AS number,
    CAST(json_quote(title || iif(round % 2, '!', '')) AS BLOB) AS before,
    CAST(json_quote(title || iif(round % 2, '', '!')) AS BLOB) AS after
FROM rounds, tasks WHERE title != 'Wanted';
INSERT INTO journal_changes
    (owner, number, at, kind, actor, surface, tool, destructive, undo, tables, summary)
SELECT owner, number, (SELECT max(at) FROM journal_changes), 'edit', 'renamer', 'python', 'update_tasks', 0,
    'always', ' tasks ', 'Renamed a task.' FROM renames;
INSERT INTO journal_entries
    (owner, change, position, "table", record, field, edit, forward, standing, before, after)
SELECT owner, number, 0, 'tasks', id, 'title', number, 1, 'stands', before, after FROM renames;
"""


def _build(folder, part):
    """Gives a task's id, and that of an early change to it."""
    (drafts := folder / "drafts").mkdir(parents=True)
    for number in range(DRAFTS // part):
        (drafts / f"Note {number}.md").write_text(f"Walk {number} by the river. " * 80, encoding="utf-8")
    with Desk.open(folder) as desk:

        def call(tool, **arguments):
            return Refusal.raise_from(desk.executor.call(Caller.agent("bench"), tool, arguments))

        call("find_drafts")
        task = call("add_tasks", tasks=[{"title": "Wanted"}])["tasks"][0]["id"]
        change = call("update_tasks", tasks=[{"id": task, "priority": "high"}])["change_id"]
        for first in range(0, TASKS // part, 500):
            batch = (other_task(number) | {"estimate_minutes": None} for number in range(first, first + 500))
            call("add_tasks", tasks=list(batch))
    with closing(sqlite3.connect(folder / STORE_FILE)) as connection:
        connection.executescript(_RENAMES)
        assert connection.execute("SELECT count(*) FROM journal_changes").fetchone()[0] > CHANGES // part
    return task, change


def _calls(client, task, change):
    def timed(tool, **arguments):
        return partial(client.time, tool, arguments)

    return {
        "`add_tasks`": timed("add_tasks", tasks=[{"title": "One more"}]),
        "`find_tasks` by id": timed("find_tasks", ids=[task]),
        "`list_changes` of one task": timed("list_changes", record=task),
        "`read_draft`": timed("read_draft", draft="Note 7"),
        "`edit_draft`": timed("edit_draft", draft="Note 8", edits=[{"append": "More."}]),
        "Undo of an old change": partial(client.time_undo, change),
    }


def _job(folder, *arguments):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "deskhand", "--desk", folder, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def _ratio(name, large, small, unit, at_most):
    note = f"{large:,.3g} {unit} against {small:,.3g} {unit}"
    return Figure(f"{name}, at ten times the size", [large / small], at_most=at_most, note=note)


def figures():
    with tempfile.TemporaryDirectory() as scratch:
        folders = Path(scratch, "large"), Path(scratch, "small")
        built = [_build(folder, part) for folder, part in zip(folders, (1, 10), strict=True)]
        with ExitStack() as stack:
            clients = [stack.enter_context(closing(Client(folder))) for folder in folders]
            large, small = (_calls(client, *ids) for client, ids in zip(clients, built, strict=True))
            for name in large:
                yield compare(f"{name}, at ten times the size", large[name], small[name], at_most=2)
            yield _ratio("Server memory", *(client.megabytes() for client in clients), "MB", 2)
        for job in ("doctor", "export", "backup"):
            runs = (_job(each, job, *([] if job == "doctor" else [f"{each}.{job}"])) for each in folders)
            times, sizes = zip(*runs, strict=True)
            yield _ratio(f"`{job}`", *times, "s", 15)
            yield _ratio(f"Memory of `{job}`", *sizes, "MB", 15)
