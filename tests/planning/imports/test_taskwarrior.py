import json
import random
from functools import partial
from pathlib import Path

import pytest

from tests.support import ok, refused

# Written by Taskwarrior 2.6.2 in Berlin, late on 25 December 2026.
EXPORT = Path(__file__).with_name("taskwarrior-2.6.2.json").read_text(encoding="utf-8")
ITEMS = json.loads(EXPORT)


@pytest.fixture
def taskwarrior(bring_in, clock):
    clock.set("2026-12-25T22:00+01:00")
    return partial(bring_in, "taskwarrior", "tasks.json")


def titled(tasks, title):
    return [task for task in tasks if task["title"] == title]


def test_a_real_export_comes_in_with_all_that_has_a_place(taskwarrior, stored):
    result = ok(taskwarrior(EXPORT))
    (feature,), (send,) = (titled(stored(), title) for title in ("Write feature", "Send it"))
    assert (feature["list"], feature["priority"], feature["tags"]) == (
        "Tidal.Features",
        "high",
        ["paid", "深"],
    )
    assert (feature["deadline"], feature["not_before"]) == ("2027-03-26", "2027-03-22T09:00:00+01:00")
    assert (feature["notes"], feature["estimate_minutes"]) == ('Call "Ann" / first\n\nClient: Acme', 90)
    assert send["not_before"] == "2027-03-25"
    assert "Depends on: Write feature" in send["notes"]
    assert {task["title"]: task["done_at"] for task in stored(status="done")} == dict.fromkeys(
        ["Invoices", "Old"], "2026-12-25T21:58:40+01:00"
    )
    assert {(each["task"], each["what"]) for each in result["left_out"]} == {
        ("Gone", "deleted task"),
        ("Write feature", "client"),
        ("Send it", "depends on"),
        ("Send it", "expiry"),
        ("Review", "overdue occurrences"),
        ("Hourly", "repeat"),
    }


def test_a_template_and_its_occurrences_become_one_repeating_task(taskwarrior, stored):
    ok(taskwarrior(EXPORT))
    assert [(task["title"], task["repeat"], task["deadline"]) for task in stored() if "repeat" in task] == [
        ("Invoices", "every month on the 31st until 2028-01-01", "2026-11-30"),
        ("Review", "every Friday at 09:00", "2026-12-18T09:00:00+01:00"),
        ("Stretch", "every 3 days", "2027-01-05"),
    ]
    assert len(titled(stored(), "Hourly")) == 3


@pytest.mark.parametrize(
    ("recur", "first", "drifted", "meant"),
    [
        ("monthly", "20270130T230000Z", "20270327T230000Z", "2027-03-31"),
        ("weekly", "20270326T080000Z", "20270402T080000Z", "2027-04-02T09:00:00+02:00"),
        ("daily", "20271029T220000Z", "20271101T220000Z", "2027-11-02"),
    ],
)
def test_an_occurrence_that_has_drifted_is_put_right(taskwarrior, recur, first, drifted, meant):
    template = {"uuid": "a", "description": "Bills", "status": "recurring", "recur": recur, "due": first}
    child = template | {"uuid": "b", "status": "pending", "parent": "a", "due": drifted}
    (task,) = ok(taskwarrior(json.dumps([template, child])))["tasks"]
    assert task["deadline"] == meant


def test_an_export_of_pending_tasks_alone_still_gives_one_task_a_repeat(taskwarrior):
    pending = json.dumps([item for item in ITEMS if item["status"] == "pending"])
    (review,) = titled(ok(taskwarrior(pending))["tasks"], "Review")
    assert review["repeat"] == "every Friday at 09:00"
    assert titled(ok(taskwarrior(EXPORT))["tasks"], "Review") == []


@pytest.mark.parametrize(
    "text",
    [
        "\r\n".join(map(json.dumps, ITEMS)),
        ",\n\n".join(map(json.dumps, ITEMS)),
        "\ufeff" + json.dumps(ITEMS[::-1], indent=2),
    ],
    ids=["lines", "lines with commas", "indented"],
)
def test_other_layouts_hold_the_same_tasks(taskwarrior, text):
    first = ok(taskwarrior(text))
    again = ok(taskwarrior(EXPORT))
    assert (len(first["tasks"]), again["already_there"], again["tasks"]) == (10, 10, [])


def test_one_undo_takes_back_done_and_repeating_tasks_too(desk, taskwarrior, stored):
    ok(taskwarrior(EXPORT))
    ok(desk.call("undo_changes"))
    assert stored() == stored(status="done") == []
    assert len(ok(taskwarrior(EXPORT))["tasks"]) == 10


@pytest.mark.parametrize("text", ["", "TYPE,CONTENT", EXPORT[:500], "[1, 2]", "[" * 100_000], ids=len)
def test_what_is_not_an_export_is_refused(taskwarrior, text):
    assert "task export" in refused(taskwarrior(text), "invalid_arguments")["message"]


def test_odd_values_are_reported_and_the_rest_comes_in(taskwarrior):
    chance = random.Random(6)
    odd = [None, "", " ", 7, 1e300, True, [], [[1], {}], {"a": 1}, "\0\ud800", "x" * 700, "99999999T000000Z"]
    odd += ["20270230T000000Z", "19700101T000000Z", "21991231T230000Z", "recurring", "completed", "0d", "P1M"]
    names = sorted({name for item in ITEMS for name in item})
    for _ in range(40):
        items = [item | {chance.choice(names): chance.choice(odd) for _ in range(3)} for item in ITEMS]
        assert ok(taskwarrior(json.dumps(items), dry_run=True))["tasks"]
