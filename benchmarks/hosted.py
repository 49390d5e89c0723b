"""A hosted server under a crowd, and one person's calls among many other desks.

Both run `deskhand serve` on a PostgreSQL with its usual durability, and call it over HTTP with tokens.
"""

import json
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import psutil
import sqlalchemy as sa

from benchmarks.harness import Figure, compare, seconds
from deskhand.desk import Desk
from deskhand.settings.hosting import Hosting
from tests.support.hosted import Worker, environment_for, new_person
from tests.support.postgres import running_postgres

PEOPLE, SECONDS, WORKERS = 50, 60, 2
OTHER_DESKS, TASKS_A_DESK, DRAFTS_A_DESK = 1_000, 100, 10

CALLS = {
    "add_tasks": {"tasks": [{"title": "Proof the chapter", "list": "Book"}]},
    "find_tasks": {"query": "interview"},
    "get_agenda": {},
    "find_drafts": {"query": "harbour"},
    "list_changes": {},
}


class Client:
    def __init__(self, port, token):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = {"authorization": f"Bearer {token}"}

    def call(self, tool):
        """The status."""
        self._connection.request(
            "POST", f"/api/tools/{tool}", json.dumps(CALLS[tool]).encode(), self._headers
        )
        with self._connection.getresponse() as response:
            response.read()
            return response.status

    def close(self):
        self._connection.close()


def figures():
    with running_postgres(options="") as postgres:
        yield from _crowd(postgres)
        yield from _among_others(postgres)


@contextmanager
def _serving(postgres, workers):
    environment = environment_for(postgres.new_database(), DESKHAND_REQUESTS_PER_MINUTE="100000")
    with tempfile.TemporaryDirectory() as folder, Desk(Hosting.from_environment(environment)) as desk:
        server = Worker(environment, Path(folder, "log"), "--workers", str(workers))
        try:
            server.wait_until_ready(workers)
            yield server, desk
        finally:
            server.stop()


def _crowd(postgres):
    with _serving(postgres, WORKERS) as (server, desk), ThreadPoolExecutor(PEOPLE) as threads:
        people = [new_person(desk) for _ in range(PEOPLE)]
        tokens = [each.token() for each in people]
        end = time.monotonic() + SECONDS
        running = [threads.submit(_keep_calling, server.port, each, end) for each in tokens]
        megabytes = []
        while time.monotonic() < end:
            time.sleep(SECONDS / 60)
            megabytes.append(_megabytes(server))
        answers = [each.result() for each in running]
        lost = sum(
            abs(answered["add_tasks", 200] - person.desk.call("find_tasks", {"limit": 1})["total"])
            for person, answered in zip(people, answers, strict=True)
        )
        assert desk.executor.store.check() == []
    total = sum(answers, Counter())
    errors = sum(number for (_, status), number in total.items() if status != 200)
    name = f"{PEOPLE} clients of {PEOPLE} people for {SECONDS} s, on {WORKERS} workers"
    yield Figure(f"{name}: errors", [errors], at_most=0, unit="", note=f"{total.total():,} calls")
    yield Figure(
        "The same: lost writes", [lost], at_most=0, unit="", note=f"{total['add_tasks', 200]:,} writes"
    )
    # The first third warms up: threads start, connections open and statements are compiled.
    third = len(megabytes) // 3
    middle, last = statistics.mean(megabytes[third:-third]), statistics.mean(megabytes[-third:])
    note = f"{last:.0f} MB against {middle:.0f} MB"
    yield Figure("The same: memory, last third against the second", [last / middle], at_most=1.05, note=note)


def _keep_calling(port, token, end):
    """Three writes for each read."""
    answers = Counter()
    with closing(Client(port, token)) as client:
        while time.monotonic() < end:
            tool = "add_tasks" if answers.total() % 4 else "find_tasks"
            answers[tool, client.call(tool)] += 1
    return answers


def _megabytes(server):
    parent = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in (parent, *parent.children())) / 2**20


def _among_others(postgres):
    with ExitStack() as stack:
        clients = []
        for others in (OTHER_DESKS, 0):
            server, desk = stack.enter_context(_serving(postgres, 1))
            person = new_person(desk)
            token = person.token()
            _furnish(person.desk)
            _multiply(person.desk, others)
            clients.append(stack.enter_context(closing(Client(server.port, token))))
        for tool in CALLS:
            assert [each.call(tool) for each in clients] == [200, 200]
            among, alone = (partial(seconds, partial(each.call, tool), 20) for each in clients)
            yield compare(
                f"`{tool}` with {OTHER_DESKS:,} other desks, against none", among, alone, at_most=1.5
            )


def _furnish(desk):
    for batch in range(TASKS_A_DESK // 10):
        tasks = [{"title": f"Transcribe interview {batch}.{n}", "deadline": "friday"} for n in range(10)]
        assert "error" not in desk.call("add_tasks", {"tasks": tasks})
    for number in range(DRAFTS_A_DESK):
        text = "The boats came back to the harbour before the weather turned. " * 50
        assert "error" not in desk.call("create_draft", {"title": f"Chapter {number}", "text": text})
    desk.executor.store.finish_indexing(desk.owner)


# Each token begins with six characters that stand for its owner. A record has four ids in a row.
_COPY_TOKENS = """
INSERT INTO store_tokens SELECT rowid + CAST(number AS BIGINT) * 4000000, array_to_tsvector(ARRAY(
    SELECT left(md5(CAST(number AS TEXT)), 6) || substr(token, 7) FROM unnest(tsvector_to_array(tokens)) token
)) FROM store_tokens, generate_series(1, :copies) number
"""


def _multiply(desk, copies):
    """Copy the desk's rows and journal to other owners: calling the tools would take far longer."""
    with desk.executor.store.open().writing(desk.owner) as connection:
        tables = sa.MetaData()
        tables.reflect(connection)
        numbers = sa.func.generate_series(1, copies).table_valued("number").render_derived()
        for table in (each for each in tables.tables.values() if "owner" in each.c):
            other = sa.func.concat("u", sa.func.left(sa.func.md5(sa.cast(numbers.c.number, sa.Text)), 8))
            columns = [other if each.name == "owner" else each for each in table.c]
            if table.name == "store_index_records":
                columns = [
                    table.c.number + numbers.c.number * 10**6 if each is table.c.number else each
                    for each in columns
                ]
            rows = sa.select(*columns).select_from(table.join(numbers, sa.true()))
            connection.execute(table.insert().from_select(table.c, rows.where(table.c.owner == desk.owner)))
        connection.execute(sa.text(_COPY_TOKENS), {"copies": copies})
        connection.execute(sa.text("ANALYZE"))
        connection.commit()
