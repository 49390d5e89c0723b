"""Undoing one change to many drafts takes work in step with their number."""

from deskhand.text.lineage.document import TrackedText
from tests.support import ok
from tests.support.writers import md


def test_each_step_looks_only_at_the_drafts_that_its_words_can_be_in(desk, me, claude, monkeypatch):
    def text(number, name="Marlow"):
        return f"Here {name} sailed up river number {number}."

    titles = [f"Note {number}" for number in range(30)]
    for number, title in enumerate(titles):
        me.create(md(f"It rained on day {number}.¶{text(number)}"), title)
    change = ok(claude("replace_in_drafts", {"find": "Marlow", "replace": "Kurtz", "folder": "."}))
    moved = text(0, "Kurtz")
    ok(desk.call("edit_draft", {"draft": "Note 0", "edits": [{"find": f"\n\n{moved}", "replace": ""}]}))
    ok(desk.call("edit_draft", {"draft": "Note 1", "edits": [{"append": moved}]}))
    looks, weights = [], TrackedText.weights
    monkeypatch.setattr(TrackedText, "weights", lambda *a, **k: looks.append(1) or weights(*a, **k))

    assert ok(desk.call("undo_changes", {"change_ids": [change["change_id"]]}))["kept"] == []

    assert len(looks) < 5 * len(titles)
    assert me.text("Note 1") == md(f"It rained on day 1.¶{text(1)}¶{text(0)}")
    assert me.text("Note 29") == md(f"It rained on day 29.¶{text(29)}")
