"""What is at risk is worked out from a part of the desk, and must be what the whole desk would say."""

import random
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest

from deskhand.planning.days import end_of, minutes_between, next_round_time
from deskhand.planning.schedule import due_work, risk
from deskhand.planning.schedule.timetable import Timetable
from deskhand.planning.schedule.workload import as_jobs, workload
from deskhand.planning.solver import FreeTime, shortfalls
from deskhand.planning.tasks.tables import TASKS, ancestors
from deskhand.settings.values import settings_of
from deskhand.toolkit import Caller
from tests.support.planning import Planner

LISTED = 4


def from_the_whole_desk(store, task_id=None):
    with store.transaction("local", writable=False) as tx:
        zone, origin = settings_of(tx).zone, next_round_time(tx.now)
        task = task_id and tx.require(TASKS, task_id)
        dues = [
            end_of(t.deadline, zone) for t in ((task, *ancestors(tx, task)) if task else ()) if t.deadline
        ]
        until = max([tx.now + timedelta(days=14), *dues])
        works = [work for work in workload(tx, tx.find(TASKS), tx.now) if work.due and work.due <= until]
        free = Timetable(tx, origin, until).free(origin, until)
        slots = [(minutes_between(origin, start), minutes_between(origin, end)) for start, end in free]
        short = shortfalls(as_jobs(works, origin), FreeTime(slots))
    found = Counter()
    for work in sorted(works, key=lambda work: end_of(work.due_for.deadline, zone)):
        minutes = short.get(work.task.id, 0) + work.minutes_past_due((b.start, b.end) for b in work.kept)
        if minutes and (not task or end_of(work.due_for.deadline, zone) >= min(dues)):
            found[work.due_for.id] += minutes
    return list(found.items())[:LISTED]


def fill_at_random(person, rng):
    """Gives the tasks that have a deadline."""
    longest, tasks = rng.choice([360, 600, 1200]), []

    def some_time():
        return f"2027-05-{rng.randint(9, 26):02}" + rng.choice(
            ["", "", " 00:00", " 10:00", " 11:00", " 23:30"]
        )

    for number in range(40):
        fields = {
            "deadline": (0.8, some_time()),
            "estimate_minutes": (0.85, rng.randrange(30, longest, 30)),
            "not_before": (0.15, rng.choice([some_time(), "2027-05-01"])),
            "priority": (0.4, rng.choice(["high", "low"])),
            "parent": (0.25 * (number > 2), f"Task {number - rng.randint(1, 3)}"),
        }
        given = {name: value for name, (chance, value) in fields.items() if rng.random() < chance}
        tasks.append({"title": f"Task {number}", **given})
    added = person.do("add_tasks", tasks=tasks)["tasks"]
    ids = [task["id"] for task in added]
    person.add("Shelved", list="Old", deadline="tomorrow", estimate_minutes=600)
    person.do("update_list", list="Old", archived=True)
    person.schedule(person.add("Class", repeat="every Friday at 10", estimate_minutes=60), "none")
    for task in rng.sample(ids, 3):
        start = f"2027-05-{rng.randint(11, 26)} 13:00"
        person.do("schedule_tasks", items=[{"id": task, "start": start, "minutes": 90}], allow_conflict=True)
    person.do("track_time", action="log", task=rng.choice(ids), minutes=45)
    return [task["id"] for task in added if "deadline" in task]


@pytest.mark.parametrize("seed", range(2))
def test_a_part_of_the_desk_gives_the_answer_of_the_whole(executor, monkeypatch, seed):
    monkeypatch.setattr(due_work, "FIRST_REACH", 2)
    monkeypatch.setattr(risk, "_MAX_LISTED", LISTED)
    rng = random.Random(seed)
    person = Planner(partial(executor.call, Caller.person()))
    person.do("update_settings", timezone=["Europe/Berlin", "America/Los_Angeles", "Asia/Tokyo"][seed % 3])
    answers = []
    for task in [None, *rng.sample(fill_at_random(person, rng), 12)]:
        result = person.update(task, estimate_minutes=240) if task else person.do("get_agenda")
        answers.append([(each["id"], each["short_minutes"]) for each in result["at_risk"]])
        assert answers[-1] == from_the_whole_desk(executor.store, task)
    assert any(answers)


def test_a_long_list_is_cut_with_a_warning(person):
    tasks = [{"title": f"Late {n}", "deadline": "2027-05-03", "estimate_minutes": 30} for n in range(51)]
    result = person.do("add_tasks", tasks=tasks)
    assert [each["title"] for each in result["at_risk"]] == [f"Late {n}" for n in range(50)]
    assert "More than 50 tasks are at risk; only the first 50 are listed." in result["warnings"]


def test_a_deadline_at_the_very_end_of_what_is_weighed_counts(person):
    task = {"title": "Book", "deadline": "2027-05-28 17:00", "estimate_minutes": 15 * 480 + 30}
    assert [each["short_minutes"] for each in person.do("add_tasks", tasks=[task])["at_risk"]] == [30]


def test_work_that_cannot_matter_is_not_read(desk, person, monkeypatch):
    monkeypatch.setattr(due_work, "FIRST_REACH", 30)

    def add(count, deadline):
        task = {"deadline": deadline, "estimate_minutes": 480, "tags": [deadline]}
        person.do("add_tasks", tasks=[{"title": f"Placed {n}", **task} for n in range(count)])

    def steps_of_sqlite(tool, **arguments):
        with desk.executor.store.open().reading() as connection:
            driver = connection.connection.driver_connection
        steps = []
        driver.set_progress_handler(lambda: steps.append(1), 10)
        person.do(tool, **arguments)
        driver.set_progress_handler(None, 0)
        return len(steps)

    def measure():
        new = {"title": "One more", "deadline": "2027-05-24", "estimate_minutes": 60}
        return [
            steps_of_sqlite("add_tasks", tasks=[new], dry_run=True),
            steps_of_sqlite("get_agenda"),
            steps_of_sqlite("find_tasks", tags=["none"]),
        ]

    add(70, "2027-05-11")
    add(1, "2027-05-17")
    add(70, "2027-05-21")
    before = measure()
    add(300, "2027-05-17")
    assert all(0 < after < 1.2 * earlier for earlier, after in zip(before, measure(), strict=True))


def test_earlier_work_counts_only_where_it_leaves_too_little_room(person):
    person.add("Book", deadline="2027-05-21", estimate_minutes=9 * 480)
    person.add("Note", deadline="2027-05-11", estimate_minutes=400)

    def short(minutes):
        new = {"title": "Essay", "deadline": "2027-05-24", "estimate_minutes": minutes}
        return [
            each["short_minutes"] for each in person.do("add_tasks", tasks=[new], dry_run=True)["at_risk"]
        ]

    assert [short(100), short(560), short(600)] == [[], [], [40]]
