import csv
import io

import pytest

from tests.support import ok, refused


@pytest.fixture
def log(desk):
    def log(task, minutes, on):
        ok(desk.call("track_time", {"action": "log", "task": task, "minutes": minutes, "on": on}))

    return log


def add(desk, *tasks):
    return [task["id"] for task in ok(desk.call("add_tasks", {"tasks": tasks}))["tasks"]]


def minutes(desk, **arguments):
    report = ok(desk.call("get_report", arguments))
    return {group["name"]: group["logged_minutes"] for group in report["groups"]}


@pytest.fixture
def last_week(desk, log):
    add(
        desk,
        {"title": "Feature", "list": "Tidal", "estimate_minutes": 360, "tags": ["paid"]},
        {"title": "Draft", "parent": "Feature", "estimate_minutes": 240, "tags": ["deep"]},
        {"title": "=1+1", "estimate_minutes": 30},
    )
    log("Feature", 30, "Tuesday")
    log("Draft", 90, "Tuesday 23:00")
    log("=1+1", 45, "Friday")


def test_each_grouping_adds_up(desk, last_week):
    assert minutes(desk, start="last week") == {"Tidal": 120, "Inbox": 45}
    assert minutes(desk, start="last week", group_by="task") == {"Draft": 90, "=1+1": 45, "Feature": 30}
    assert minutes(desk, start="last week", group_by="tag") == {"paid": 120, "deep": 90, "(no tag)": 45}
    by_day = minutes(desk, start="last week", group_by="day")
    assert by_day == {"2027-05-04": 90, "2027-05-05": 30, "2027-05-07": 45}
    assert minutes(desk) == {}


def test_a_parents_estimate_counts_once(desk, last_week):
    report = ok(desk.call("get_report", {"start": "last week"}))
    assert (report["logged_minutes"], report["estimate_minutes"]) == (165, 390)
    assert report["groups"][0]["estimate_minutes"] == 360


def test_an_entry_is_cut_at_the_edge_of_the_range(desk, last_week):
    assert minutes(desk, start="2027-05-05", end="2027-05-06") == {"Tidal": 30}
    assert minutes(desk, start="2027-05-04T23:15", end="23:45") == {"Tidal": 30}


def test_one_list_can_be_asked_for(desk, last_week):
    assert minutes(desk, start="last week", list="tidal", group_by="task") == {"Draft": 90, "Feature": 30}
    assert minutes(desk, start="last week", list="inbox") == {"Inbox": 45}
    refused(desk.call("get_report", {"list": "Tidle"}), "not_found")


def test_a_trashed_tasks_time_still_counts(desk, last_week):
    ok(desk.call("trash_tasks", {"ids": ["Feature"]}))
    assert minutes(desk, start="last week") == {"Tidal": 120, "Inbox": 45}


def test_the_night_of_a_clock_change_has_its_real_length(desk, clock):
    add(desk, {"title": "Proofs"})
    clock.set("2027-10-30T23:00+02:00")
    ok(desk.call("track_time", {"action": "start", "task": "Proofs"}))
    clock.set("2027-10-31T04:00+01:00")
    assert minutes(desk, group_by="day") == {"2027-10-30": 60, "2027-10-31": 300}
    assert "still running" in desk.call("get_report")["warnings"][0]


def test_done_tasks_are_judged_by_deadline_and_by_estimate(desk, log):
    ids = add(
        desk,
        {"title": "Early", "deadline": "tomorrow", "estimate_minutes": 60},
        {"title": "On the day", "deadline": "today", "estimate_minutes": 60},
        {"title": "Late", "deadline": "today 08:00", "estimate_minutes": 60},
        {"title": "Undated"},
        {"title": "Skipped", "deadline": "yesterday"},
    )
    log("Early", 30, "today")
    log("Late", 30, "today")
    log("Late", 45, "1 April")
    ok(desk.call("complete_tasks", {"ids": ids[:4]}))
    ok(desk.call("complete_tasks", {"ids": ids[4:], "outcome": "skipped"}))
    report = ok(desk.call("get_report"))
    counts = ("done", "done_early", "done_late", "under_estimate", "over_estimate")
    assert [report[name] for name in counts] == [4, 1, 1, 1, 1]
    assert ok(desk.call("get_report", {"start": "last week"}))["done"] == 0


def test_a_page_keeps_the_totals_of_the_whole(desk, last_week):
    arguments = {"start": "last week", "group_by": "task", "limit": 2}
    page = ok(desk.call("get_report", arguments))
    assert (page["total"], page["logged_minutes"]) == (3, 165)
    assert minutes(desk, **arguments, cursor=page["next_cursor"]) == {"Feature": 30}


@pytest.mark.parametrize(
    "when",
    ["last week", "last|week", "3 May|9 May", "last week|Sunday", "2027-05-03|2027-05-09", "3|to|9|May"],
)
def test_the_command_shows_a_table(cli, last_week, when):
    lines = cli("report", *when.split("|")).ok().out.splitlines()
    assert lines[0] == "Mon 3 May 2027 to Sun 9 May 2027"
    assert [line.split()[:3] for line in lines[2:]] == [
        ["Tidal", "2:00", "6:00"],
        ["Inbox", "0:45", "0:30"],
        ["Total", "2:45", "6:30"],
    ]


def test_a_month_and_its_year_are_not_a_start_and_an_end(cli):
    assert cli("report", "April", "2027").ok().out.startswith("Thu 1 Apr 2027 to Fri 30 Apr 2027")


def test_a_title_stays_text_in_csv(cli, last_week):
    rows = csv.DictReader(io.StringIO(cli("report", "1 May", "9 May", "--by", "task", "--csv").ok().out))
    assert [(row["task"], row["list"], row["hours"]) for row in rows] == [
        ("Draft", "Tidal", "1.5"),
        ("'=1+1", "Inbox", "0.75"),
        ("Feature", "Tidal", "0.5"),
    ]
