import pytest

from deskhand.desk import Desk
from tests.support import ok, refused
from tests.support.mcp_client import connect, in_process


@pytest.fixture
def track(desk):
    ok(desk.call("add_tasks", {"tasks": [{"title": title} for title in ("Draft", "Newsletter", "Pitch")]}))
    return lambda action, **arguments: desk.call("track_time", {"action": action, **arguments})


def entries(desk):
    report = ok(desk.call("get_report", {"start": "2027-05-01", "end": "2027-05-31", "group_by": "entry"}))
    return [(row["name"], row["start"][5:16], row["logged_minutes"]) for row in report["groups"]]


def test_starting_stops_the_running_timer_and_survives_a_restart(desk, track, clock):
    ok(track("start", task="Draft"))
    clock.advance(minutes=25)
    switched = ok(track("start", task="Newsletter"))
    assert (switched["stopped"]["title"], switched["stopped"]["minutes"]) == ("Draft", 25)
    clock.advance(minutes=10)
    with Desk(desk.path, clock=clock) as restarted:
        stopped = ok(restarted.call("track_time", {"action": "stop"}))["entry"]
    assert stopped["id"] == switched["entry"]["id"]
    assert "manual" not in stopped
    assert entries(desk) == [("Draft", "05-10T09:00", 25), ("Newsletter", "05-10T09:25", 10)]


def test_a_repeated_start_or_stop_changes_nothing(track):
    ok(track("start", task="Draft"))
    assert "change_id" not in ok(track("start", task="Draft"))
    refused(track("stop", task="Pitch"), "conflict")
    ok(track("stop", task="Draft"))
    assert ok(track("stop")) == {"summary": "No timer is running."}


def test_undoing_a_switch_resumes_the_first_timer(desk, track, clock):
    ok(track("start", task="Draft"))
    clock.advance(minutes=25)
    ok(track("start", task="Newsletter"))
    clock.advance(minutes=5)
    ok(desk.call("undo_changes"))
    assert ok(track("stop"))["entry"]["minutes"] == 30
    assert entries(desk) == [("Draft", "05-10T09:00", 30)]


def test_undo_cannot_make_a_second_timer(desk, track, clock):
    ok(track("start", task="Draft"))
    clock.advance(minutes=25)
    stop = ok(track("stop"))["change_id"]
    ok(track("start", task="Pitch"))
    assert ok(desk.call("undo_changes", {"change_ids": [stop]}))["kept"]
    clock.advance(minutes=5)
    assert entries(desk) == [("Draft", "05-10T09:00", 25), ("Pitch", "05-10T09:25", 5)]


def test_redo_cannot_make_a_second_timer(desk, track, clock):
    ok(track("start", task="Draft"))
    undo = ok(desk.call("undo_changes"))["change_id"]
    ok(track("start", task="Pitch"))
    assert ok(desk.call("redo_changes", {"change_ids": [undo]}))["kept"]
    assert entries(desk) == [("Pitch", "05-10T09:00", 0)]


def test_a_timer_can_be_started_and_stopped_after_the_fact(desk, track, clock):
    ok(track("start", task="Draft", on="20 minutes ago"))
    clock.advance(days=1)
    refused(track("stop", on="yesterday 8am"), "invalid_arguments")
    assert ok(track("stop", on="yesterday 10am"))["entry"]["manual"]
    assert entries(desk) == [("Draft", "05-10T08:40", 80)]


def test_a_forgotten_timer_is_pointed_out_and_can_be_corrected(desk, track, clock):
    ok(track("start", task="Draft"))
    clock.advance(hours=23)
    stopped = ok(track("stop"))
    assert stopped["entry"]["id"] in stopped["warnings"][0]
    ok(track("edit", entry=stopped["entry"]["id"], minutes=45))
    assert entries(desk) == [("Draft", "05-10T09:00", 45)]


def test_an_entry_that_would_end_in_the_future_is_pointed_out(track, clock):
    ok(track("start", task="Draft"))
    clock.advance(minutes=10)
    assert "in the future" in ok(track("stop", minutes=30))["warnings"][0]


def test_a_real_client_tracks_time_and_reads_the_report(desk, track, clock):
    with connect(in_process(desk.executor)) as client:
        ok(client.call("track_time", {"action": "start", "task": "Draft", "on": "", "minutes": None}))
        clock.advance(minutes=20)
        ok(client.call("complete_tasks", {"ids": ["Draft"]}))
        clock.advance(minutes=20)
        report = ok(client.call("get_report", {"start": "today", "end": "today"}))
    assert (report["logged_minutes"], report["done"]) == (20, 1)


def test_a_logged_day_is_manual_and_has_no_invented_time(track):
    entry = ok(track("log", task="Draft", minutes=90, on="yesterday"))["entry"]
    assert (entry["start"], entry["minutes"], entry["manual"]) == ("2027-05-09", 90, True)
    assert "end" not in entry


def test_a_log_starts_at_its_time_or_ends_now(desk, track):
    ok(track("log", task="Draft", minutes=30, on="Friday 14:00"))
    ok(track("log", task="Pitch", minutes=30))
    assert entries(desk) == [("Draft", "05-07T14:00", 30), ("Pitch", "05-10T08:30", 30)]


def test_an_entry_is_found_again_moved_removed_and_brought_back(desk, track):
    ok(track("log", task="Draft", minutes=30, on="Friday 14:00"))
    (found,) = ok(desk.call("get_report", {"start": "Friday", "group_by": "entry"}))["groups"]
    ok(track("edit", entry=found["id"], task="Pitch", on="Thursday"))
    ok(track("remove", entry=found["id"]))
    assert entries(desk) == []
    ok(desk.call("undo_changes"))
    assert entries(desk) == [("Pitch", "05-06T14:00", 30)]


def test_a_done_task_takes_logged_time_but_no_timer(desk, track):
    (task,) = ok(desk.call("complete_tasks", {"ids": ["Pitch"]}))["tasks"]
    refused(track("start", task=task["id"]), "conflict")
    assert ok(track("log", task="Pitch", minutes=5))["entry"]["task"] == task["id"]


@pytest.mark.parametrize(
    ("action", "arguments", "field"),
    [
        ("start", {}, "task"),
        ("start", {"task": "Draft", "minutes": 25}, "minutes"),
        ("start", {"task": "Draft", "on": "yesterday"}, "on"),
        ("log", {"task": "Draft"}, "minutes"),
        ("log", {"minutes": 5, "task": " "}, "task"),
        ("log", {"task": "Draft", "minutes": -5}, "minutes"),
        ("log", {"task": "Draft", "minutes": 1441}, "minutes"),
        ("log", {"task": "Draft", "minutes": 5, "on": "tomorrow"}, "on"),
        ("log", {"task": "Draft", "minutes": 5, "on": "03/04"}, "on"),
        ("log", {"task": "Draft", "minutes": 5, "on": "last month"}, "on"),
        ("log", {"task": "Draft", "minutes": 5, "on": "the last 24 hours"}, "on"),
        ("log", {"task": "Draft", "on": "the last 48 hours"}, "on"),
        ("start", {"task": "Draft", "on": "this week"}, "on"),
        ("edit", {"minutes": 5}, "entry"),
    ],
)
def test_a_bad_call_names_its_field_and_stores_nothing(desk, track, action, arguments, field):
    assert refused(track(action, **arguments), "invalid_arguments")["details"]["field"] == field
    assert entries(desk) == []
