"""Planning's queries give the same answers on SQLite and on PostgreSQL."""

from contextlib import closing
from functools import partial

from deskhand.desk.catalog import CATALOG
from deskhand.desk.migrations import DESK_MIGRATIONS
from deskhand.settings.clock import DeskTime
from deskhand.settings.folder import DeskFolder
from deskhand.toolkit import Caller, Executor
from tests.support import refused
from tests.support.planning import Planner


def test_finding_planning_and_the_guard(location, clock, tmp_path):
    with closing(
        Executor(
            CATALOG,
            location,
            migrations=[DESK_MIGRATIONS],
            services=[DeskFolder(tmp_path)],
            timekeeper=DeskTime(),
            clock=clock,
        )
    ) as desk:
        person = Planner(partial(desk.call, Caller.person()))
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
        assert desk.store.check() == []
