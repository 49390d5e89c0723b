import random

import pytest

from tests.support import ok, refused


def test_a_task_reads_back_under_the_names_it_was_given(person):
    given = {
        "title": "File column",
        "list": "Tidal",
        "notes": "800 words",
        "deadline": "2027-05-14",
        "not_before": "2027-05-12T09:00:00+02:00",
        "estimate_minutes": 90,
        "priority": "high",
        "tags": ["column", "paid"],
    }
    result = person.do("add_tasks", tasks=[given])
    assert result["new_lists"] == ["Tidal"]
    assert person.task(result["tasks"][0]["id"]) == given | {"id": result["tasks"][0]["id"], "status": "open"}


def test_sending_a_task_back_as_it_was_read_changes_nothing(person):
    task = person.task(
        person.add("Column", priority="HIGH", deadline="Friday 17:00", list="Tidal", tags=["a"])
    )
    assert task.pop("status") == "open"
    assert task["priority"] == "high"
    assert "change_id" not in person.do("update_tasks", tasks=[task])


def test_a_plain_date_survives_a_change_of_zone_and_lasts_all_its_day(person, clock):
    person.do("update_settings", timezone="America/Denver")
    task = person.add("File column", deadline="2027-05-14")
    clock.set("2027-05-14T23:59-06:00")
    assert (person.titles(due="today"), person.titles(due="overdue")) == (["File column"], [])
    clock.advance(minutes=1)
    assert (person.titles(due="today"), person.titles(due="overdue")) == ([], ["File column"])
    person.do("update_settings", timezone="Australia/Melbourne")
    assert person.task(task)["deadline"] == "2027-05-14"


@pytest.mark.parametrize(
    ("zone", "now"), [("America/Toronto", "2027-05-14T01:30Z"), ("Asia/Shanghai", "2027-05-12T16:30Z")]
)
def test_today_is_the_desks_own_day(person, clock, zone, now):
    person.do("update_settings", timezone=zone)
    clock.set(now)
    for deadline in ("12", "12T23:59", "13", "13T00:00", "13T23:59", "14", "14T00:00", "19", "20"):
        person.add(deadline, deadline=f"2027-05-{deadline}")
    person.add("undated")
    assert set(person.titles(due="today")) == {"13", "13T00:00", "13T23:59"}
    assert set(person.titles(due="overdue")) == {"12", "12T23:59", "13T00:00"}
    assert set(person.titles(due="week")) == {"13", "13T00:00", "13T23:59", "14", "14T00:00", "19"}
    assert person.titles(due="none") == ["undated"]


@pytest.mark.parametrize("erasing", [{"clear": ["deadline"]}, {"deadline": "no date"}, {"deadline": "None"}])
def test_a_deadline_can_be_erased_alone_and_its_old_value_is_reported(person, erasing):
    task = person.add("Column", deadline="2027-05-14", notes="n", estimate_minutes=30)
    before = person.task(task)
    result = person.update(task, **erasing)
    assert result["tasks"] == [{name: value for name, value in before.items() if name != "deadline"}]
    assert "14" in result["summary"].split("deadline:")[1]


@pytest.mark.parametrize("blank", ["", None])
def test_blanks_set_nothing_and_erase_nothing(person, blank):
    blanks = dict.fromkeys(["deadline", "parent", "list", "notes", "priority", "repeat", "tags"], blank)
    assert set(person.task(person.add("Call printer", **blanks))) == {"id", "title", "status"}
    assert person.titles(list="inbox") == ["Call printer"]
    task = person.add("Call", deadline="Friday", notes="n", list="Tidal", tags=["a"])
    before = person.task(task)
    assert person.update(task, title="Call binder", **blanks)["tasks"] == [before | {"title": "Call binder"}]


def test_json_text_is_decoded_only_where_a_list_belongs(person):
    person.do("add_tasks", tasks='[{"title": "Proof chapter 2"}, {"title": "[1]"}]')
    assert person.titles() == ["Proof chapter 2", "[1]"]


@pytest.mark.parametrize(
    ("bad", "code", "field"),
    [
        ({"snooze_until": "2027-06-01"}, "invalid_arguments", "snooze_until"),
        ({"deadline": "03/04"}, "invalid_arguments", "deadline"),
        ({"title": "  "}, "invalid_arguments", "title"),
        ({"title": "x" * 501}, "too_large", "title"),
        ({"estimate_minutes": -5}, "invalid_arguments", "estimate_minutes"),
        ({"parent": "t00000000"}, "not_found", "parent"),
        ({"notes": "new", "clear": ["notes"]}, "invalid_arguments", "notes"),
    ],
)
def test_one_bad_item_refuses_the_batch_and_is_named(person, bad, code, field):
    first, second = person.add("First"), person.add("Second")
    result = person.call(
        "update_tasks", tasks=[{"id": first, "title": "New", "list": "L"}, {"id": second, **bad}]
    )
    assert refused(result, code)["details"]["field"] == f"tasks[1].{field}"
    assert person.titles() == ["First", "Second"]
    refused(person.call("find_tasks", list="L"), "not_found")


def test_changing_one_field_journals_one_field(person, desk):
    task = person.add("Column", notes="n", deadline="Friday", tags=["a"])
    number = int(person.update(task, priority="high")["change_id"][1:])
    with desk.executor.store.transaction("local", writable=False) as tx:
        assert [entry.field for entry in tx.history.entries_of(number)] == ["priority"]


def test_the_preview_of_an_undo_is_one_readable_line(agent):
    agent.add("Sign contract", deadline="14 May")
    summary = agent.do("undo_changes", dry_run=True)["summary"]
    assert all(part in summary for part in ("Remove task “Sign contract”", "claude", "09:00"))
    assert "\n" not in summary
    assert agent.titles() == ["Sign contract"]


def test_one_undo_takes_back_an_edit_of_three_tasks(person):
    ids = [person.add(title) for title in "abc"]
    person.do("update_tasks", tasks=[{"id": each, "title": "same"} for each in ids])
    person.do("undo_changes")
    assert person.titles() == ["a", "b", "c"]


def test_a_second_open_task_of_one_title_gets_a_warning(person):
    first = person.add("Pitch Orbit")
    [warning] = person.do("add_tasks", tasks=[{"title": "pitch  orbit"}])["warnings"]
    assert first in warning
    person.add("Research", parent=first)
    assert not person.do("add_tasks", tasks=[{"title": "Research", "parent": person.add("Other")}])[
        "warnings"
    ]


def test_lists_match_in_any_case_and_can_be_renamed_and_archived(person):
    person.add("a", list="Tidal")
    person.add("b", list="Orbit")
    assert person.do("add_tasks", tasks=[{"title": "c", "list": "TIDAL"}])["new_lists"] == []
    refused(person.call("update_list", list="orbit", name="tidal"), "conflict")
    assert refused(person.call("update_list", list="Tidl"), "not_found")["details"]["candidates"] == ["Tidal"]
    person.do("update_list", list="tidal", name="Tidal Magazine", archived=True)
    assert (person.titles(), person.titles(list="tidal magazine")) == (["b"], ["a", "c"])


def test_subtasks_follow_their_parent_from_list_to_list(person):
    parent = person.add("Feature", list="Tidal")
    person.add("Research", parent=parent)
    person.update(parent, list="Orbit")
    assert person.titles(list="Orbit") == ["Feature", "Research"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("CAFE review", ["Café review"]),
        ("三章", ["修改第三章"]),
        ("校对", ["修改第三章"]),
        ("%", ["100% done"]),
        ("done ending", ["100% done"]),
        ("_", []),
        ("#food", ["Café review"]),
    ],
)
def test_search_finds_parts_of_titles_notes_and_tags(person, query, found):
    person.add("Café review", tags=["Food"])
    person.add("修改第三章", notes="先校对一遍")
    person.add("100% done", notes="long " * 100 + "ending")
    assert person.titles(query=query) == found


def test_every_tag_must_match_whole(person):
    person.add("both", tags=["#Paid", "rush", "paid"])
    person.add("one", tags=["@paid"])
    person.add("neither", tags=["unpaid"])
    assert (person.titles(tags=["PAID"]), person.titles(tags=["paid", "rush"])) == (["both", "one"], ["both"])
    assert person.titles(tags=["@rush"]) == person.titles(query="“both”, @rush") == ["both"]


def test_pages_cover_every_task_once(person):
    titles = [f"Task {number}" for number in range(25)]
    person.do("add_tasks", tasks=[{"title": title} for title in titles])
    pages = [person.do("find_tasks", limit=10)]
    while "next_cursor" in pages[-1]:
        pages.append(person.do("find_tasks", limit=10, cursor=pages[-1]["next_cursor"]))
    assert [task["title"] for page in pages for task in page["tasks"]] == titles
    assert [page["total"] for page in pages] == [25, 25, 25]


def test_reordering_writes_only_the_moved_task_and_never_runs_out_of_room(person):
    order = list("abcd")
    ids = {title: person.add(title) for title in order}
    moves = [random.Random(seed).sample(order, 2) for seed in range(20)] + ["ab", "cb"] * 40
    for moved, target in moves:
        assert person.update(ids[moved], before=ids[target])["summary"].count("“") <= 1
        order.remove(moved)
        order.insert(order.index(target), moved)
        assert person.titles() == order


def test_a_title_in_place_of_an_id_must_be_exact(person):
    ids = {person.add("Draft the feature"), person.add("Newsletter draft")}
    error = refused(person.call("complete_tasks", ids=["draft"]), "ambiguous")
    assert {each["id"] for each in error["details"]["candidates"]} == ids
    for near in ("newsletter", "Newsleter draft"):
        error = refused(person.call("complete_tasks", ids=[near]), "not_found")
        assert error["details"]["candidates"][0]["title"] == "Newsletter draft"
    person.do("complete_tasks", ids=["newsletter draft"])
    assert person.titles(status="done") == ["Newsletter draft"]


def test_neither_an_edit_nor_an_undo_can_make_a_cycle(person, agent):
    top = person.add("Top")
    below = person.add("Below", parent=top)
    refused(person.call("update_tasks", tasks=[{"id": top, "parent": below}]), "invalid_arguments")
    agent.update(below, clear=["parent"])
    person.update(top, parent=below)
    assert "subtask of itself" in agent.do("undo_changes")["kept"][0]["reason"]


@pytest.mark.parametrize(("tool", "status"), [("trash_tasks", "trashed"), ("complete_tasks", "done")])
def test_restoring_brings_back_exactly_the_subtasks_that_went_along(person, tool, status):
    parent = person.add("Feature")
    earlier = person.add("Dropped", parent=parent)
    person.add("Quotes", parent=person.add("Draft", parent=parent))
    person.do(tool, ids=[earlier])
    person.do(tool, ids=[parent])
    assert person.titles() == []
    person.do("restore_tasks", ids=[parent])
    assert (person.titles(), person.titles(status=status)) == (["Feature", "Draft", "Quotes"], ["Dropped"])


def test_nothing_lives_under_a_trashed_parent(person):
    parent = person.add("Feature")
    child = person.add("Draft", parent=parent)
    first = person.do("trash_tasks", ids=[child])["change_id"]
    person.do("trash_tasks", ids=[parent])
    refused(person.call("restore_tasks", ids=[child]), "conflict")
    refused(person.call("add_tasks", tasks=[{"title": "Late", "parent": parent}]), "conflict")
    assert person.do("undo_changes", change_ids=[first])["kept"]
    person.do("restore_tasks", ids=[child, parent])
    assert person.titles() == ["Feature", "Draft"]


def test_an_agent_trashes_only_with_a_yes(person, agent, desk, clock):
    task = person.add("Pitch Orbit")
    error = refused(agent.call("trash_tasks", ids=[task]), "approval_required")
    person.add("Unrelated")
    clock.advance(minutes=3)
    ok(desk.executor.approve(error["details"]["approval_id"], by="person", owner="local"))
    assert person.titles(status="trashed") == ["Pitch Orbit"]


def test_every_word_of_a_long_query_counts(person, desk):
    words = " ".join(f"w{number}x" for number in range(199))
    ok(desk.call("add_tasks", {"tasks": [{"title": name, "notes": words} for name in ("Oslo", "Bergen")]}))

    assert person.titles(query=f"{words} oslo") == ["Oslo"]
    refused(desk.call("find_tasks", {"query": f"{words} oslo fjord"}), "too_large")
