"""Starting and stopping `deskhand serve`."""

import json
import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import psutil
import pytest

from deskhand.settings.hosting import Hosting
from deskhand.store.store import system_clock
from deskhand.toolkit import Refusal
from tests.support import ok
from tests.support.hosted import Worker, environment_for, new_person
from tests.support.postgres import wait_for_writers


@pytest.mark.parametrize("command", ["cli", "operator"])
def test_it_does_not_listen_beyond_loopback_without_a_public_url(request, command):
    ran = request.getfixturevalue(command)("serve", "--host", "0.0.0.0")
    assert ran.status == 1
    assert "DESKHAND_PUBLIC_URL" in ran.err


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DESKHAND_DATABASE_URL", "mysql://user:hunter2@db/desks"),
        ("DESKHAND_DATABASE_URL", "postgresql://user:hunter2/desks"),
        ("DESKHAND_DATABASE_URL", "postgresql://user:my@hunter2@db/desks"),
        ("DESKHAND_DATABASE_URL", "postgresql://user:hunter2@db/desks?schema=public"),
        ("DESKHAND_SERVER_KEY", "hunter2"),
        ("DESKHAND_PUBLIC_URL", "http://desk.example.com"),
        ("DESKHAND_PUBLIC_URL", "https://example.com/desk"),
        ("DESKHAND_ALLOWED_NETWORKS", "the office"),
    ],
)
def test_a_setting_that_cannot_be_used_is_named(variable, value):
    with pytest.raises(Refusal, match=variable) as refusal:
        Hosting.from_environment(environment_for("postgresql:///desks") | {variable: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("made", "options", "cause"),
    [
        ("ENCODING SQL_ASCII TEMPLATE template0", "", "in SQL_ASCII, not UTF-8"),
        ("", "?options=-crole%3Dpg_monitor", "permission denied for schema public"),
        ("", "?options=-cdefault_transaction_read_only%3Don", "in a read-only transaction"),
    ],
)
def test_a_database_that_cannot_serve_says_why(postgres, operator, monkeypatch, made, options, cause):
    monkeypatch.setenv("DESKHAND_DATABASE_URL", (url := postgres.new_database(made)) + options)
    assert cause in operator("users").err
    postgres.drop_database(url)


def test_workers_that_start_together_migrate_an_empty_database_once(cluster):
    assert [cluster.request("GET", "/health", worker=n).json() for n in (0, 1)] == [{"status": "ok"}] * 2
    assert cluster.request("HEAD", "/health", headers={"Host": "worker"}).status_code == 200
    assert all('"level": "error"' not in each.log_of_start for each in cluster.workers)


def test_several_workers_finish_a_call_and_end_their_streams_when_stopped(
    hosted, shared_database_url, tmp_path, clock
):
    clock.now = system_clock()  # The session must be good by the server's clock.
    person = new_person(hosted)
    environment = environment_for(shared_database_url)
    server = Worker(environment, tmp_path / "log", "--workers", "2")
    try:
        server.wait_until_ready(2)
        headers = {"authorization": f"Bearer {person.session}"}
        with (
            httpx2.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False) as http,
            http.stream("GET", "/api/events") as events,
            ThreadPoolExecutor() as threads,
        ):
            # The call waits for its turn to write, and so is under way when the signal comes.
            with hosted.executor.store.transaction(person.owner, writable=True):
                adding = threads.submit(
                    http.post, "/api/tools/add_tasks", json={"tasks": [{"title": "Last"}]}
                )
                wait_for_writers(shared_database_url)
                server.process.terminate()
                events.read()
            assert adding.result().status_code == 200
    finally:
        assert server.stop() == 0
    assert [each["title"] for each in person.desk.call("find_tasks")["tasks"]] == ["Last"]
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert {line["level"] for line in lines} == {"info"}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a thread be kept on a core.")
def test_a_workers_threads_gather_on_one_core_and_leave_one_free_to_find_the_next(cluster):
    def cores_of_threads():
        with suppress(ProcessLookupError):
            threads = psutil.Process(cluster.workers[0].process.pid).threads()
            return Counter(frozenset(os.sched_getaffinity(each.id)) for each in threads)

    every_core, deadline = frozenset(os.sched_getaffinity(0)), time.monotonic() + 60
    ok(cluster.call(cluster.person().session, "find_tasks", worker=0))
    while not ((found := cores_of_threads()) and sum(len(each) == 1 for each in found) == 1):
        assert time.monotonic() < deadline, found
        time.sleep(0.05)
    assert every_core in found
    assert found[min(found, key=len)] >= 2


@pytest.mark.parametrize("has_token", [True, False])
def test_an_answer_from_the_mcp_address_is_never_stored_or_shown_as_a_page(cluster, has_token):
    headers = cluster.request("POST", "/mcp", cluster.person().token() if has_token else None).headers
    assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")
    assert has_token or "sandbox" in headers["content-security-policy"]
