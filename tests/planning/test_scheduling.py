"""It is Monday 10 May 2027, 09:00, and working hours are Monday to Friday, 09:00-17:00."""

import subprocess
import sys

import pytest

from deskhand.toolkit import Caller
from tests.support import ok, refused
from tests.support.planning import Planner, brief, meeting, when


def test_scheduling_again_moves_the_same_block_and_no_deadline(person):
    task = person.add("Essay", estimate_minutes=90, deadline="2027-05-14")
    [first] = person.schedule(task, "tomorrow 10:00")["blocks"]
    [second] = person.schedule(task, "Wednesday 14:00")["blocks"]
    assert (second["id"], second["task"]) == (first["id"], task)
    assert person.blocks() == ["Essay Wed 14:00-15:30"]
    assert person.task(task)["deadline"] == "2027-05-14"
    assert "change_id" not in person.schedule(task, "Wednesday 14:00")


def test_a_block_can_be_added_moved_alone_or_removed(person):
    task = person.add("Essay", estimate_minutes=180)
    person.schedule(task, "Tuesday 9:00", minutes=60)
    [added] = person.schedule(task, "Wednesday 9:00", add=True)["blocks"]
    person.schedule(task, "Thursday 13:00", block=added["id"])
    assert person.blocks() == ["Essay Tue 09:00-10:00", "Essay Thu 13:00-15:00"]
    person.schedule(task, "none", block=added["id"])
    assert person.blocks() == ["Essay Tue 09:00-10:00"]
    person.schedule(task, "none")
    assert person.blocks() == []


def test_a_day_keeps_the_time_if_it_can_and_else_finds_room(person):
    person.do("update_settings", working_hours="Mon-Fri 09:00-12:30,13:30-17:00")
    short, long = person.add("Short", estimate_minutes=60), person.add("Long", estimate_minutes=360)
    person.schedule(short, "Monday 15:00")
    assert brief(person.schedule(short, "Tuesday")["blocks"]) == ["Short Tue 15:00-16:00"]
    assert brief(person.schedule(long, "Wednesday")["blocks"]) == [
        "Long Wed 09:00-12:30",
        "Long Wed 13:30-16:00",
    ]
    assert brief(person.schedule(short, "Wednesday")["blocks"]) == ["Short Wed 16:00-17:00"]
    for day, offered in (("Wednesday", "Thu 09:00-09:30"), ("Saturday", "Mon 09:00-09:30")):
        result = person.call("schedule_tasks", items=[{"id": person.add("More"), "start": day}])
        assert when(refused(result, "conflict")["details"]["next_free"]) == offered


@pytest.mark.parametrize("kind", ["block", "blocked", "event", "repeat"])
def test_taken_time_is_refused_with_what_is_in_the_way_and_the_next_slot(person, set_calendar, kind):
    take = {
        "block": lambda: person.schedule(person.add("Other"), "18 May 14:00", minutes=60),
        "blocked": lambda: person.do("block_time", start="18 May 14:00", end="15:00", reason="Other"),
        "event": lambda: set_calendar(meeting("Other", "20270518", "1400", "1500")),
        "repeat": lambda: person.add("Other", repeat="every Tuesday at 14:00", estimate_minutes=60),
    }
    take[kind]()
    items = [{"id": person.add("Pitch"), "start": "18 May 13:45"}]
    details = refused(person.call("schedule_tasks", items=items), "conflict")["details"]
    assert (details["blocks"][0]["kind"], brief(details["blocks"])) == (kind, ["Other Tue 14:00-15:00"])
    assert details["next_free"] == {"start": "2027-05-18T15:00:00+02:00", "end": "2027-05-18T15:30:00+02:00"}
    assert person.do("schedule_tasks", items=items, allow_conflict=True)["blocks"][0]["overlaps"] == ["Other"]
    assert person.do("get_agenda", start="18 May")["blocks"][0]["overlaps"] == ["Other"]
    assert "overlaps" not in person.schedule(items[0]["id"], "18 May 13:30")["blocks"][0]


@pytest.mark.parametrize(
    ("period", "starts", "due"),
    [("this week", "05-10", "05-16"), ("this month", "05-10", "05-31"), ("next week", "05-17", "05-17")],
)
def test_work_starts_on_the_first_day_that_is_left_of_a_period(person, period, starts, due):
    task = person.task(person.add("A", not_before=period, deadline=period))
    assert (task["not_before"][5:], task["deadline"][5:]) == (starts, due)
    assert person.schedule(task["id"], period)["blocks"][0]["start"][5:10] == starts
    assert person.task(person.add("B", repeat=f"daily starting {period}"))["deadline"][5:] == starts


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"start": "next week afternoon"}, "several days"),
        ({"start": "next week 2-4pm"}, "several days"),
        ({"start": "this week 2pm", "end": "4pm"}, "several days"),
        ({"start": "Wednesday", "end": "3 days"}, "from now or from the start"),
    ],
)
def test_what_is_not_plainly_one_range_is_not_blocked(person, arguments, why):
    assert why in refused(person.call("block_time", **arguments), "invalid_arguments")["message"]


def test_a_day_that_is_over_is_refused_as_such(person):
    result = person.call("schedule_tasks", items=[{"id": person.add("A"), "start": "last week"}])
    assert "has passed" in refused(result, "invalid_arguments")["message"]


@pytest.mark.parametrize("start", ["Friday", "none"])
def test_moving_a_parent_says_that_its_subtasks_stay(person, start):
    parent = person.add("Feature")
    assert not person.schedule(person.add("Draft", parent=parent), "Tuesday 9:00").get("warnings")
    assert "keep their blocks" in person.schedule(parent, start)["warnings"][0]
    assert person.blocks()[0] == "Draft Tue 09:00-09:30"


def test_a_task_that_is_due_before_it_may_start_gets_a_warning(person):
    added = person.do("add_tasks", tasks=[{"title": "A", "deadline": "Friday", "not_before": "next week"}])
    assert added["warnings"] == ["“A” is due Fri 14 May, but may not start before Mon 17 May."]
    assert person.update("A", not_before="Friday")["warnings"] == []
    assert "may not start" in person.update("A", deadline="Thursday")["warnings"][0]


def test_one_call_can_swap_two_tasks_but_not_stack_them(person):
    a, b = person.add("A"), person.add("B")

    def both(first, second):
        return person.call("schedule_tasks", items=[{"id": a, "start": first}, {"id": b, "start": second}])

    ok(both("10:00", "11:00"))
    ok(both("11:00", "10:00"))
    refused(both("14:00", "14:15"), "conflict")
    assert person.blocks() == ["B Mon 10:00-10:30", "A Mon 11:00-11:30"]


def test_a_block_keeps_its_length_across_a_clock_change(person):
    [block] = person.schedule(person.add("Night"), "2027-10-31T01:30", minutes=120)["blocks"]
    assert (block["start"], block["end"]) == ("2027-10-31T01:30:00+02:00", "2027-10-31T02:30:00+01:00")


def test_work_after_its_deadline_is_flagged(person):
    task = person.add("Essay", estimate_minutes=120, deadline="Tuesday 12:00")
    assert person.schedule(task, "Tuesday 11:00")["late"][0]["short_minutes"] == 60
    assert person.do("get_agenda")["at_risk"][0]["short_minutes"] == 60


def test_an_undo_does_not_put_a_block_on_one_placed_since(person, agent):
    a, b = person.add("A"), person.add("B")
    person.schedule(a, "10:00")
    agent.schedule(a, "14:00")
    person.schedule(b, "10:00")
    assert "“B”" in agent.do("undo_changes")["kept"][0]["reason"]
    assert person.blocks() == ["B Mon 10:00-10:30", "A Mon 14:00-14:30"]


def test_a_block_that_was_moved_again_is_kept_by_its_times(person, agent):
    task = person.add("A")
    for actor, start in ((person, "10:00"), (agent, "11:00"), (person, "14:00")):
        actor.schedule(task, start)
    assert [kept["field"] for kept in agent.do("undo_changes")["kept"]] == ["start and end"]


def test_a_redo_sees_a_meeting_that_has_just_arrived(person, set_calendar):
    set_calendar()
    person.schedule(person.add("A"), "10:00")
    person.do("undo_changes")
    set_calendar(meeting("Call", "20270510", "1000", "1100"))
    assert "“Call”" in person.do("redo_changes")["kept"][0]["reason"]
    assert person.blocks() == []


def test_an_allowed_overlap_survives_undo_and_covers_nothing_else(person, agent):
    a, b, c = (person.add(title) for title in "ABC")
    person.schedule(a, "10:00")
    agent.do("schedule_tasks", items=[{"id": b, "start": "10:00", "minutes": 60}], allow_conflict=True)
    person.schedule(a, "15:00")
    assert not person.do("undo_changes")["kept"]
    agent.schedule(b, "12:00")
    person.schedule(c, "10:30")
    assert agent.do("undo_changes")["kept"]


@pytest.mark.parametrize("start", ["none", "Thursday 9:00"])
def test_an_undo_does_not_book_twice_a_task_that_the_person_has_placed_since(person, agent, start):
    task = person.add("Essay", estimate_minutes=240)
    person.do("plan_tasks")
    agent.schedule(task, start)
    person.schedule(task, "Friday 9:00")
    assert agent.do("undo_changes")["kept"]
    assert person.blocks() == ["Essay Fri 09:00-13:00"]


@pytest.mark.parametrize("tool", ["complete_tasks", "trash_tasks"])
def test_a_closed_task_frees_its_time_and_gets_back_what_is_still_free(person, tool):
    task = person.add("A")
    person.schedule(task, "10:00")
    person.schedule(task, "11:00", add=True)
    person.do(tool, ids=[task])
    refused(person.call("schedule_tasks", items=[{"id": task, "start": "15:00"}]), "conflict")
    person.schedule(person.add("B"), "10:00")
    assert "“B”" in person.do("restore_tasks", ids=[task])["warnings"][0]
    assert person.blocks() == ["B Mon 10:00-10:30", "A Mon 11:00-11:30"]


def test_an_undo_gives_no_time_to_a_task_that_is_done(person, agent):
    task = person.add("A")
    person.schedule(task, "10:00")
    agent.schedule(task, "none")
    person.do("complete_tasks", ids=[task])
    assert agent.do("undo_changes")["kept"]
    assert person.blocks() == []


def test_blocking_time_moves_the_work_and_one_undo_moves_it_back(person):
    person.schedule(person.add("A", estimate_minutes=600), "Tuesday 9:00", minutes=240)
    person.schedule(person.add("B"), "Tuesday 14:00", minutes=60)
    before = (person.blocks(), person.do("find_tasks"))
    result = person.do("block_time", start="Tuesday 13:00", end="17:00", reason="Walk")
    assert person.blocks() == ["A Tue 09:00-13:00", "B Wed 09:00-10:00"]
    assert (when(result["blocked"]), person.do("find_tasks")) == ("Tue 13:00-17:00", before[1])
    assert "change_id" not in person.do("block_time", start="Tuesday 13:00", end="17:00")
    person.do("undo_changes")
    assert person.blocks() == before[0]
    assert person.do("get_agenda", start="Tuesday")["blocked"] == []


def test_blocked_time_can_unschedule_and_be_released(person):
    task = person.add("A")
    person.schedule(task, "Tuesday 14:00")
    result = person.do("block_time", start="Tuesday", end="Tuesday", displaced="unschedule")
    assert (result["unplaced"][0]["id"], person.blocks()) == (task, [])
    release = person.do("block_time", release=result["blocked"]["id"])["change_id"]
    person.schedule(task, "Tuesday 10:00")
    assert person.do("undo_changes", change_ids=[release])["kept"]


def test_displaced_work_goes_earlier_if_only_that_keeps_its_deadline(person):
    person.schedule(person.add("A", deadline="Wednesday"), "Wednesday 14:00")
    assert brief(person.do("block_time", start="Wednesday", end="Wednesday")["blocks"]) == [
        "A Mon 09:00-09:30"
    ]


def test_a_displaced_subtask_takes_the_next_one_along(person):
    parent = person.add("Feature")
    person.schedule(person.add("Draft", parent=parent), "Monday 14:00", minutes=60)
    person.schedule(person.add("Polish", parent=parent), "Tuesday 9:00", minutes=60)
    person.do("block_time", start="today", end="today")
    assert person.blocks() == ["Draft Tue 09:00-10:00", "Polish Tue 10:00-11:00"]


def test_the_agenda_answers_what_is_my_day(person, set_calendar, clock):
    set_calendar(meeting("Call", "20270510", "1400", "1500"))
    task = person.add("Essay", list="Tidal", deadline="today")
    person.add("Old", deadline="2027-05-03")
    person.add("Later", deadline="Friday")
    person.schedule(task, "10:00", minutes=120)
    person.do("track_time", action="start", task=task)
    clock.advance(hours=2)
    agenda = person.do("get_agenda")
    assert (agenda["now"], agenda["timezone"]) == ("2027-05-10T11:00:00+02:00", "Europe/Berlin")
    assert brief(agenda["blocks"] + agenda["events"]) == ["Essay Mon 10:00-12:00", "Call Mon 14:00-15:00"]
    assert [(each["title"], each.get("overdue")) for each in agenda["due"]] == [
        ("Old", True),
        ("Essay", None),
    ]
    assert (agenda["free_minutes"], agenda["lists"], agenda["timer"]["minutes"]) == (240, ["Tidal"], 120)
    refused(person.call("get_agenda", start="2027-01-01", end="2090-01-01"), "too_large")


def test_the_assistant_alone_sees_merged_unavailable_time_and_free_slots(desk, person, agent, set_calendar):
    assistant = Planner(lambda tool, arguments: desk.executor.call(Caller.assistant(), tool, arguments))
    set_calendar(meeting("Call", "20270511", "1500", "1630"))
    person.do("block_time", start="Tuesday 16:00", end="17:00", reason="Walk")
    person.schedule(person.add("A"), "Tuesday 9:30")
    day = {"start": "Tuesday", "end": "Tuesday"}
    ranges = assistant.do("get_unavailable_ranges", **day)["ranges"]
    assert list(map(when, ranges)) == ["Tue 00:00-09:00", "Tue 15:00-00:00"]
    assert ranges[1]["reasons"] == ["Call", "Walk", "outside working hours"]
    schedule = assistant.do("get_schedule", **day, minutes=60)
    assert (brief(schedule["blocks"]), list(map(when, schedule["free"]))) == (
        ["A Tue 09:30-10:00"],
        ["Tue 10:00-15:00"],
    )
    refused(agent.call("get_schedule", **day), "unknown_tool")


RACER = """
import sys
from deskhand import Desk
with Desk.open(sys.argv[1]) as desk:
    for line in sys.stdin:
        result = desk.call("schedule_tasks", {"items": [{"id": sys.argv[2], "start": line, "add": True}]})
        print(result.get("error", {}).get("code", "booked"), flush=True)
"""


def test_of_two_processes_racing_for_a_slot_one_gets_it(desk, person):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    a, b = ([sys.executable, "-c", RACER, str(desk.path), person.add(title)] for title in "AB")
    with subprocess.Popen(a, **pipes) as first, subprocess.Popen(b, **pipes) as second:
        for day in range(1, 21):
            for racer in (first, second):
                print(f"2090-03-{day:02}T10:00", file=racer.stdin, flush=True)
            assert sorted(racer.stdout.readline() for racer in (first, second)) == ["booked\n", "conflict\n"]
    assert len(person.blocks("2090-03-01", "2090-03-31")) == 20


def test_months_of_free_time_are_one_slot(desk, person):
    assistant = Planner(lambda tool, arguments: desk.executor.call(Caller.assistant(), tool, arguments))
    person.do("update_settings", working_hours="daily 0-24")
    [slot] = assistant.do("get_schedule", start="2027-06-01", end="2027-08-31")["free"]
    assert (slot["start"][:16], slot["end"][:16]) == ("2027-06-01T00:00", "2027-09-01T00:00")
