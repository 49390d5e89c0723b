"""No everyday call may walk through all of an owner's journal."""

import re

from deskhand.toolkit import Caller
from tests.support import ok
from tests.support.cards import CardApp


def test_every_journal_query_of_an_edit_an_undo_and_a_redo_uses_a_key(tmp_path, clock):
    with CardApp(tmp_path / "store.db", clock) as app:
        app.person.set(text="One.")
        with app.executor.store.open().reading() as connection:
            driver = connection.connection.driver_connection
        statements = []
        driver.set_trace_callback(statements.append)
        turn = app.as_caller(app.a.caller.in_new_group())
        edit = turn.set(x=1, text="Two.")
        turn.undo()
        turn.redo(edit)
        app.person.undo(actor="A", since="2027-01-01")
        app.person.do("list_changes", record="k")
        driver.set_trace_callback(None)
        queries = {each for each in statements if each.startswith("SELECT") and "journal_" in each}
        queries = {each for each in queries if "FROM journal_rewrites" not in each}  # One row an owner.
        walks = [
            (step, query)
            for query in queries
            for *_, step in driver.execute(f"EXPLAIN QUERY PLAN {query}")
            if re.search(r"^SCAN|\(owner=\?\)|later .*\(owner=\? AND number", step) and "max(" not in query
        ]
    assert len(queries) > 10
    assert walks == []


def test_an_agents_history_is_no_more_work_for_changes_that_it_sees_but_is_not_given(desk):
    agent = Caller.agent("claude")
    for place in ({"title": "Open"}, {"title": "Shut", "folder": "Private"}):
        ok(desk.call("create_draft", place | {"text": "One."}))
    ok(desk.call("update_settings", {"private_folders": ["Private"]}))
    with desk.executor.store.open().reading() as connection:
        driver = connection.connection.driver_connection

    def total_and_steps(more):
        for number in range(more):
            ok(desk.call("add_tasks", {"tasks": [{"title": f"Task {number}"}]}))
        steps = []
        driver.set_progress_handler(lambda: steps.append(1), 1)
        listed = ok(desk.executor.call(agent, "list_changes", {"limit": 2}))
        driver.set_progress_handler(None, 1)
        return listed["total"], len(steps)

    total_and_steps(3)
    (few, for_few), (many, for_many) = total_and_steps(0), total_and_steps(40)
    seen = ok(desk.executor.call(agent, "list_changes", {"limit": 100}))["changes"]
    assert few + 40 == many == len(seen)
    assert not any("Shut" in each["summary"] for each in seen)
    assert 0 < for_many < for_few + 40


def test_erasing_a_task_does_not_walk_the_journal(desk):
    [task] = ok(desk.call("add_tasks", {"tasks": [{"title": "Essay"}]}))["tasks"]
    ok(desk.call("trash_tasks", {"ids": [task["id"]]}))
    with desk.executor.store.open().reading() as connection:
        driver = connection.connection.driver_connection
    statements = []
    driver.set_trace_callback(statements.append)
    ok(desk.call("empty_trash", {"ids": [task["id"]]}))
    driver.set_trace_callback(None)
    queries = [each for each in statements if each.startswith("SELECT") and "FROM journal_entries" in each]
    steps = [step for query in queries for *_, step in driver.execute(f"EXPLAIN QUERY PLAN {query}")]
    assert steps and not [each for each in steps if re.search(r"^SCAN|\(owner=\?\)", each)]
