from tests.support import ok, refused


def stored_bytes(desk):
    return b"".join(file.read_bytes() for file in desk.path.glob("deskhand.db*"))


def test_an_erased_draft_is_gone_from_the_store_the_search_and_the_history(desk, claude, essay, edit, paths):
    essay("Marmalade is the password. " * 400)
    ok(desk.call("create_draft", {"title": "Kept", "text": "Porridge."}))
    draft = ok(edit({"append": "Marmalade again."}, reason="More marmalade."))["id"]
    ok(desk.call("set_edit_mode", {"draft": "Essay", "mode": "suggest"}))
    ok(edit({"find": "Marmalade again", "replace": "Marmalade anew"}))
    ok(edit({"append": "Withdrawn marmalade."}))
    ok(claude("undo_changes"))
    refused(claude("undo_changes", {"actor": "claude", "since": "2020-01-01"}), "approval_required")
    ok(desk.call("trash_drafts", {"drafts": ["Essay"]}))
    assert ok(desk.call("empty_trash", {"dry_run": True}))["drafts"] == 1
    assert b"armalade" in stored_bytes(desk)

    ok(desk.call("empty_trash"))
    assert b"armalade" not in stored_bytes(desk)
    assert (paths(), paths(status="trashed")) == (["Kept.md"], [])
    refused(desk.call("read_draft", {"draft": draft, "at": "c2"}), "not_found")
    with desk.executor.store.transaction("local", writable=False) as tx:  # The journal is compressed.
        entries = [tx.history.entries_of(number + 1) for number in range(tx.history.last_number())]
    assert "armalade" not in repr(entries)
    assert "Porridge" in repr(entries)
    ok(desk.call("undo_changes", {"actor": "claude", "since": "2020-01-01"}))


def test_a_task_outlives_its_erased_draft(desk):
    ok(desk.call("create_draft", {"title": "Marmalade"}))
    titles = ["Finish it", "Linked later", "Linked once"]
    tasks = [{"title": titles[0], "draft": "Marmalade"}, {"title": titles[1]}, {"title": titles[2]}]
    ok(desk.call("add_tasks", {"tasks": tasks}))
    for title in titles[1:]:
        ok(desk.call("update_tasks", {"tasks": [{"id": title, "draft": "Marmalade"}]}))
    ok(desk.call("undo_changes"))
    ok(desk.call("trash_drafts", {"drafts": ["Marmalade"]}))
    ok(desk.call("empty_trash"))
    tasks = ok(desk.call("find_tasks"))["tasks"]
    assert [(task["title"], task.get("draft")) for task in tasks] == [(title, None) for title in titles]
    assert b"armalade" not in stored_bytes(desk)


def test_a_draft_whose_creation_was_undone_is_erased_too(desk, claude, paths):
    ok(claude("create_draft", {"title": "Back", "text": "Porridge."}))
    ok(claude("undo_changes"))
    ok(claude("redo_changes"))
    ok(claude("create_draft", {"title": "Marmalade", "text": "Marmalade."}))
    ok(claude("undo_changes"))
    assert "change_id" not in ok(desk.call("empty_trash", {"kind": "tasks"}))

    emptied = ok(desk.call("empty_trash"))

    assert (emptied["drafts"], b"armalade" in stored_bytes(desk)) == (1, False)
    assert "1 draft whose creation was undone" in emptied["summary"]
    claude("redo_changes")
    assert paths() == ["Back.md"]


def test_a_task_whose_creation_was_undone_is_erased_too(desk, claude):
    (task,) = ok(claude("add_tasks", {"tasks": [{"title": "Marmalade"}]}))["tasks"]
    ok(claude("add_tasks", {"tasks": [{"title": "Marmalade jars", "parent": task["id"]}]}))
    ok(claude("schedule_tasks", {"items": [{"id": task["id"], "start": "tomorrow 10:00"}]}))
    ok(claude("undo_changes", {"actor": "claude", "since": "today"}))

    emptied = ok(desk.call("empty_trash"))

    assert (emptied["tasks"], b"armalade" in stored_bytes(desk)) == (2, False)
    assert "2 tasks whose creation was undone" in emptied["summary"]
    assert ok(claude("redo_changes"))["redone"] == []


def test_a_series_can_still_be_redone_once_the_trash_is_empty(desk):
    (task,) = ok(desk.call("add_tasks", {"tasks": [{"title": "Review", "repeat": "Fridays"}]}))["tasks"]
    ok(desk.call("add_tasks", {"tasks": [{"title": "Figures", "parent": task["id"]}]}))
    ok(desk.call("complete_tasks", {"ids": [task["id"]]}))
    ok(desk.call("undo_changes"))
    assert ok(desk.call("empty_trash"))["tasks"] == 0
    ok(desk.call("redo_changes"))
    assert sorted(each["title"] for each in ok(desk.call("find_tasks"))["tasks"]) == ["Figures", "Review"]


def test_tasks_go_with_their_subtasks_and_logged_time(desk, claude, essay):
    essay("Text.")
    old, kept = ok(desk.call("add_tasks", {"tasks": [{"title": "Marmalade"}, {"title": "Kept"}]}))["tasks"]
    ok(desk.call("add_tasks", {"tasks": [{"title": "Marmalade jars", "parent": old["id"]}]}))
    ok(desk.call("track_time", {"action": "log", "task": old["id"], "minutes": 30}))
    ok(desk.call("schedule_tasks", {"items": [{"id": old["id"], "start": "tomorrow 10:00", "minutes": 30}]}))
    ok(desk.call("trash_tasks", {"ids": [old["id"]]}))
    ok(desk.call("trash_drafts", {"drafts": ["Essay"]}))
    refused(claude("empty_trash"), "unknown_tool")
    refused(desk.call("empty_trash", {"ids": [kept["id"]]}), "not_found")
    emptied = ok(desk.call("empty_trash", {"kind": "tasks"}))
    assert (emptied["tasks"], emptied["drafts"]) == (2, 0)
    assert "time entry" in emptied["summary"]
    assert b"armalade" not in stored_bytes(desk)
    assert [task["title"] for task in ok(desk.call("find_tasks"))["tasks"]] == ["Kept"]
    ok(desk.call("restore_drafts", {"drafts": ["Essay"]}))
    assert "change_id" not in ok(desk.call("empty_trash"))
