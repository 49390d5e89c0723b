import json

import pytest

from deskhand.toolkit import Caller
from tests.support import refused
from tests.support.planning import Planner


@pytest.fixture
def person(desk):
    return Planner(desk.call)


@pytest.fixture
def draft(person):
    return person.do("create_draft", title="Secret harbour", text="Three words here.", target_words=800)


@pytest.mark.parametrize("name", ["id", "path", "title"])
def test_a_task_shows_its_drafts_words_against_the_target(person, desk, draft, name):
    task = person.add("Essay", draft=(draft | {"title": "secret harbour"})[name])
    assert person.task(task)["draft"] == draft["id"]
    assert person.task(task)["draft_progress"] == {"title": "Secret harbour", "words": 3, "target_words": 800}
    (desk.path / "drafts" / draft["path"]).write_text("Now there are five words.", encoding="utf-8")
    assert person.task(task)["draft_progress"]["words"] == 5
    assert "draft" not in person.update(task, clear=["draft"])["tasks"][0]


def test_a_file_that_is_new_on_disk_can_be_linked(person, desk, draft):
    (desk.path / "drafts" / "new.md").write_text("你好", encoding="utf-8")
    assert person.task(person.add("Essay", draft="new.md"))["draft_progress"]["words"] == 2
    error = refused(person.call("add_tasks", tasks=[{"title": "Other", "draft": "none.md"}]), "not_found")
    assert error["details"]["field"] == "tasks[0].draft"


def test_tasks_are_listed_though_their_draft_is_gone(person, desk, draft):
    task = person.add("Essay", draft=draft["id"])
    person.do("trash_drafts", drafts=[draft["id"]])
    assert person.task(task)["draft_progress"]["trashed"]


def test_an_agent_that_may_not_read_drafts_learns_nothing_of_them(person, desk, draft):
    caller = Caller.agent("planner").narrowed(["tasks:read", "tasks:write", "history"])
    agent = Planner(lambda tool, arguments: desk.executor.call(caller, tool, arguments))
    task = person.add("Essay", repeat="every Monday")
    link = person.update(task, draft=draft["id"])["change_id"]
    seen = [
        agent.do("find_tasks"),
        agent.do("list_changes"),
        agent.do("complete_tasks", ids=[task], dry_run=True),
        agent.do("undo_changes", change_ids=[link], dry_run=True),
    ]
    assert not any(secret in json.dumps(seen) for secret in ("harbour", draft["id"]))
    for change in ({"draft": "Secret harbour"}, {"draft": "No such draft"}, {"clear": ["draft"]}):
        refused(agent.call("update_tasks", tasks=[{"id": task, **change}]), "forbidden")
