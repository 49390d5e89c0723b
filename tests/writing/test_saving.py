import pytest

from tests.support import ok, refused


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


def type_at(desk, version, *changes):
    listed = [dict(zip(("start", "end", "text"), each, strict=True)) for each in changes]
    return desk.call("save_draft", {"draft": "Essay", "changes": listed, "version": version})


@pytest.mark.parametrize("typed", [" We walked to the harbo", " We walked to the ", "\n", "\n\nAnd"])
def test_typing_at_the_end_stays_whole_beside_an_appended_paragraph(desk, essay, edit, read, typed):
    file = essay("My last line.")
    loaded = read()["version"]
    ok(edit({"append": "Added by the agent."}))

    saved = ok(type_at(desk, loaded, (13, 13, typed)))

    [change] = saved["changes"]
    mine, text = f"My last line.{typed}", file.read_bytes().decode()
    assert text == mine[: change["start"]] + change["text"] + mine[change["end"] :]
    assert (typed in text, "\n\nAdded by the agent." in text, saved.get("suggestions")) == (True, True, None)
    assert change["start"] == change["end"] == (13 if "And" in typed else len(mine))


def test_typing_inside_a_sentence_that_was_replaced_keeps_it_whole(desk, essay, edit, read):
    file = essay("First. The cold day ended early. Last.")
    loaded = read()["version"]
    ok(edit({"find": "The cold day ended early.", "replace": "Night came down like a lid."}))

    saved = ok(type_at(desk, loaded, (15, 15, ", wet")))

    assert (file.read_bytes(), saved.get("changes")) == (b"First. The cold, wet day ended early. Last.", None)
    [waiting] = ok(desk.call("find_suggestions"))["suggestions"]
    assert (waiting["state"], waiting["after"]) == ("pending", "Night came down like a lid.")


@pytest.mark.parametrize("agent_first", [True, False])
def test_a_save_that_is_sent_again_adds_nothing(desk, essay, edit, read, agent_first):
    file = essay("The day ended.")
    loaded = read()["version"]
    for step in range(3):
        if step == (0 if agent_first else 1):
            ok(edit({"append": "More."}))
        ok(type_at(desk, loaded, (4, 4, "cold ")))
    assert file.read_bytes() == b"The cold day ended.\n\nMore."


@pytest.mark.parametrize("changes", [[(3, 99, "x")], [(3, 2, "x")], [(2, 4, "x"), (3, 5, "y")]])
def test_changes_that_do_not_fit_are_refused(desk, essay, read, changes):
    file = essay("One two.")
    assert "changes[" in refused(type_at(desk, read()["version"], *changes), "invalid_arguments")["message"]
    assert file.read_bytes() == b"One two."


def test_typing_goes_on_from_saves_whose_answers_were_held_back(desk, essay, edit, read):
    file = essay("One.")
    loaded, first = read()["version"], [{"start": 4, "end": 4, "text": " Hel"}]
    ok(edit({"append": "Theirs."}))
    held = {"version": ok(type_at(desk, loaded, (4, 4, " Hel")))["version"], "changes": first}
    more = {
        "draft": "Essay",
        "version": loaded,
        "held": held,
        "changes": [{"start": 8, "end": 8, "text": "lo."}],
    }
    for _ in range(2):  # The second time, its answer was lost.
        assert ok(desk.call("save_draft", more))["changes"] == [
            {"start": 11, "end": 11, "text": "\n\nTheirs."}
        ]
        assert file.read_bytes() == b"One. Hello.\n\nTheirs."


def test_a_save_is_known_again_though_another_window_saved_before_it(desk, essay, read):
    file = essay("One.\n\nTwo.")
    loaded = read()["version"]
    ok(type_at(desk, loaded, (10, 10, " There.")))
    for _ in range(2):
        ok(type_at(desk, loaded, (4, 4, " Here")))
        assert file.read_bytes() == b"One. Here\n\nTwo. There."
