from tests.support import ok

DRIFTED = "# 通知\r\n\r\n### Kit\r\n\r\nBring:\r\n- rope\r\n\r\n**注意：**明天停水。\r\n"
TIDY = "# 通知\r\n\r\n## Kit\r\n\r\nBring:\r\n\r\n- rope\r\n\r\n**注意**：明天停水。\r\n"


def test_tidying_is_one_change_that_lists_its_repairs(claude, essay):
    file = essay(DRIFTED)
    result = ok(claude("tidy_draft", {"draft": "Essay"}))
    assert [repair["line"] for repair in result["repairs"]] == [3, 6, 8]
    assert (result["state"], result["warnings"], file.read_bytes()) == ("applied", [], TIDY.encode())
    again = ok(claude("tidy_draft", {"draft": "Essay"}))
    assert (again["repairs"], again["version"], again.get("change_id")) == ([], result["version"], None)
    ok(claude("undo_changes"))
    assert file.read_bytes() == DRIFTED.encode()


def test_each_repaired_passage_can_be_a_suggestion_with_its_reason(desk, claude, essay):
    file = essay(DRIFTED)
    ok(desk.call("set_edit_mode", {"draft": "Essay", "mode": "suggest"}))
    result = ok(claude("tidy_draft", {"draft": "Essay"}))
    assert (result["state"], file.read_bytes()) == ("suggested", DRIFTED.encode())
    waiting = ok(desk.call("find_suggestions"))["suggestions"]
    assert [each["reason"] for each in waiting] == [repair["message"] for repair in result["repairs"]]
    decisions = [{"id": each, "action": "accept"} for each in result["suggestions"]]
    ok(desk.call("resolve_suggestions", {"suggestions": decisions}))
    assert file.read_bytes() == TIDY.encode()
