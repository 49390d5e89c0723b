from tests.support import ok


def save(desk, text, version):
    return ok(desk.call("save_draft", {"draft": "Essay", "text": text, "version": version}))


def test_a_stale_editor_does_not_overwrite_the_agent(desk, essay, edit, read):
    file = essay("A.\n\nB.\n")
    loaded = read()["version"]
    ok(edit({"find": "B", "replace": "B2"}))
    saved = save(desk, "A2.\n\nB.\n", loaded)
    assert saved["text"] == file.read_bytes().decode() == "A2.\n\nB2.\n"
    assert "text" not in save(desk, "", saved["version"])
    assert file.read_bytes() == b""


def test_a_conflict_keeps_both_wordings(desk, essay, edit, read):
    file = essay("It cost 100. We paid.")
    loaded = read()["version"]
    ok(edit({"find": "100", "replace": "250"}))
    [theirs] = save(desk, "It cost 275. We left.", loaded)["suggestions"]
    assert file.read_bytes() == b"It cost 275. We left."
    assert ok(desk.call("find_suggestions"))["suggestions"][0]["author"] == "claude"
    ok(desk.call("resolve_suggestions", {"suggestions": [{"id": theirs, "action": "accept"}]}))
    assert file.read_bytes() == b"It cost 250. We left."


def test_an_unchanged_editor_does_not_save_over_a_change_on_disk(desk, essay, read):
    file = essay("One.\n")
    loaded = read()["version"]
    file.write_bytes(b"One. Two.\n")
    saved = save(desk, "One.\n", loaded)
    assert (saved["text"], saved.get("change_id")) == ("One. Two.\n", None)


def test_a_run_of_saves_is_one_change(desk, essay, read):
    file = essay("One.")
    for text in ("One. T", "One. Two", "One. Two."):
        save(desk, text, read()["version"])
    ok(desk.call("undo_changes"))
    assert file.read_bytes() == b"One."
