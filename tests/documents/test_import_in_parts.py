"""A large import is stored in parts, which are one change to whoever looks."""

import pytest

from deskhand import Desk
from deskhand.documents import owed_suggestions
from tests.support import ok
from tests.support.word_desk import WordDesk
from tests.support.word_files import Markup
from tests.support.writers import md

TEXT = md("Moved.¶One two.¶Three four.¶Five aqzyxwv.¶End.")
ACCEPTED = md("1 2.¶3 4.¶5 6.¶Moved.¶End.")


@pytest.fixture(autouse=True)
def between_parts(monkeypatch):
    """Takes what to do, once, in the next pause."""
    due = []
    monkeypatch.setattr(owed_suggestions, "AT_ONCE", 3)
    monkeypatch.setattr(owed_suggestions, "let_others_in", lambda: due and due.pop()())
    return due.append


@pytest.fixture
def me(desk):
    return WordDesk(desk)


@pytest.fixture
def markup(me):
    me.create(TEXT)
    markup = Markup(me.send())
    for number, word in enumerate(["One", "two", "Three", "four", "Five", "aqzyxwv"], 1):
        markup.edit(f"[{word}|{number}]")
    paragraphs = markup.root.findall(".//{*}body/{*}p")
    markup.move_paragraph(paragraphs[1], paragraphs[-1])
    return markup


def test_it_is_one_change_and_others_write_meanwhile(desk, me, markup, between_parts):
    before = me.call("list_changes")["total"]
    assert me.take(markup, dry_run=True)["suggestions"] == 8
    between_parts(lambda: me.call("add_tasks", tasks=[{"title": "Meanwhile"}]))
    result = me.take(markup)
    assert result["summary"].endswith("With the 4 that follow, that makes 8 suggestions.")
    assert (len(me.waiting()), me.call("list_changes")["total"]) == (8, before + 2)
    assert "change_id" not in me.take(markup)
    me.undo(result)
    assert me.waiting() == []
    me.call("redo_changes")
    me.accept(me.waiting()[:1])
    assert me.text() == md("One two.¶Three four.¶Five aqzyxwv.¶Moved.¶End.")
    me.accept()
    assert me.text() == ACCEPTED
    assert desk.executor.store.check() == []


def test_the_next_start_finishes_it(desk, me, markup, between_parts):
    def stop():
        raise KeyboardInterrupt

    between_parts(stop)
    with pytest.raises(KeyboardInterrupt):
        me.take(markup)
    with Desk.open(desk.path) as again:
        assert ok(again.call("find_suggestions"))["total"] == 8


def test_an_undo_between_its_parts_leaves_none(me, markup, between_parts):
    between_parts(lambda: me.call("undo_changes"))
    me.take(markup)
    assert me.waiting() == []


def test_an_erasure_between_its_parts_leaves_no_word(desk, me, markup, between_parts):
    me.save("Cut.\n")
    between_parts(lambda: me.call("erase_past", draft="Essay"))
    me.take(markup)
    assert me.waiting() == []
    assert not any(b"qzyxwv" in file.read_bytes() for file in desk.path.glob("deskhand.db*"))
