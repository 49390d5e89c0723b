"""Planning's queries give the same answers on SQLite and on PostgreSQL."""

from functools import partial

import pytest

from deskhand.desk.catalog import CATALOG
from deskhand.planning.tasks import tag_search
from deskhand.planning.tasks.tables import TASKS
from deskhand.toolkit import Caller, Executor, reusable
from tests.support import refused
from tests.support.planning import Planner


def test_finding_planning_and_the_guard(executor):
    person = Planner(partial(executor.call, Caller.person()))
    person.do("update_settings", timezone="Europe/Berlin")
    essay = person.add("港口 essay", list="Tidal", tags=["Paid"], deadline="today", estimate_minutes=600)
    pitch = person.add("Pitch", deadline="today 23:30")
    person.add("Old", deadline="2027-05-09", repeat="every Sunday")
    person.update(pitch, before=essay)
    assert person.titles() == ["Pitch", "港口 essay", "Old"]
    assert person.titles(query="港口 ESSAY", tags=["paid"], list="tidal", due="today") == ["港口 essay"]
    assert (person.titles(due="overdue"), len(person.titles(due="week"))) == (["Old"], 2)
    assert person.do("get_agenda")["at_risk"][0]["short_minutes"] == 120
    assert person.do("plan_tasks")["late"][0]["id"] == essay
    refused(person.call("schedule_tasks", items=[{"id": pitch, "start": "10:00"}]), "conflict")
    person.do("block_time", start="today", end="today")
    refused(person.call("complete_tasks", ids=["Pich"]), "not_found")
    person.do("complete_tasks", ids=[essay])
    assert (person.titles(status="done", due="today"), person.blocks()) == (["港口 essay"], [])
    assert executor.store.check() == []


def test_a_repeated_title_is_told_of_the_newest_open_task_alone(executor):
    person = Planner(partial(executor.call, Caller.person()))

    def warnings(*titles):
        return person.do("add_tasks", tasks=[{"title": title} for title in titles])["warnings"]

    done, trashed = person.add("Pitch"), person.add("Pitch")
    person.do("complete_tasks", ids=[done])
    person.do("trash_tasks", ids=[trashed])
    assert len(warnings("Pitch", "pitch")) == 1
    newest, later = person.add("Pitch"), person.add("Pitch")
    person.do("trash_tasks", ids=[later])
    [warning] = warnings("Pitch")
    assert newest in warning


@pytest.mark.parametrize("earlier", [0, 40])  # Over 50 tasks, autovacuum might analyse them.
def test_postgresql_keeps_a_plan_that_finds_a_title_by_its_index_before_any_analysis(postgres_url, earlier):
    with Executor(CATALOG, postgres_url) as executor:
        person = Planner(partial(executor.call, Caller.person()))
        if earlier:
            person.do("add_tasks", tasks=[{"title": f"Earlier {number}"} for number in range(earlier)])
        for number in range(8):
            person.add(f"Task {number}")
        with executor.store.open().reading() as connection:
            kept = "pg_prepared_statements WHERE generic_plans > 0 AND statement ~ 'title_key ='"
            name = connection.exec_driver_sql(f"SELECT name FROM {kept}").scalar_one()
            plan = connection.exec_driver_sql(f"EXPLAIN EXECUTE {name}('local', 'task 7')").scalars()
            assert "Backward using tasks_by_title_key" in " ".join(plan)


def test_a_tag_is_found_among_the_sets_that_are_hopped_to_and_beyond_them(executor, monkeypatch):
    person = Planner(partial(executor.call, Caller.person()))
    sets = ["", "a", "a x", "b", "b x", "b x", "x", "x a", "x_", "xx", "z x"]
    person.do("add_tasks", tasks=[{"title": f"[{each}]", "tags": each.split()} for each in sets])
    for hops in (1, 2, 4, 9, 10, 300):
        monkeypatch.setattr(tag_search, "MAX_HOPS", hops)
        for wanted in (["x"], ["a", "x"], ["x_"], ["none"]):
            assert person.titles(tags=wanted) == [
                f"[{each}]" for each in sets if {*wanted} <= {*each.split()}
            ]


@reusable
def _is_titled(titles, longer_than):
    is_among = TASKS.c.title.in_(titles)
    return is_among if longer_than is None else is_among & (TASKS.c.estimate_minutes > longer_than)


def test_a_reusable_condition_finds_what_it_would_if_written_out(executor):
    tasks = [{"title": f"T{n}", "estimate_minutes": 10 * n, "priority": "low"} for n in range(1, 8)]
    Planner(partial(executor.call, Caller.person())).do("add_tasks", tasks=tasks)
    with executor.store.transaction("local", writable=False) as tx:
        for count, least in [(0, None), (1, None), (3, 10), (5, 20), (5, None), (300, 30)]:
            condition = _is_titled([f"T{n + 1}" for n in range(count)], least)
            minutes = [each for each in range(70, 0, -10) if (least or 0) < each <= 10 * count]
            page = tx.find(TASKS, condition, order_by=["-title"], limit=2, offset=1)
            assert [task.estimate_minutes for task in page] == minutes[1:3]
            totals = tx.values(TASKS, ["priority", "sum(estimate_minutes)"], condition)
            assert [tuple(row) for row in totals] == [("low", sum(minutes))] * bool(minutes)
