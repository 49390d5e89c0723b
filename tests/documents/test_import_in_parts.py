"""A large import is stored in parts, which are one change to whoever looks."""

import pytest

from deskhand import Desk
from deskhand.archive import exporting
from deskhand.archive.exporting import export
from deskhand.archive.restoring import restore
from deskhand.documents import owed_suggestions
from deskhand.documents.importing.tool import handing_over
from deskhand.maintenance.backup import back_up
from deskhand.store.history import History
from tests.support import ok, refused
from tests.support.hosted import dump, new_person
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


@pytest.fixture
def book(me):
    """The change that made its last chapter, and a file with one part for each chapter."""
    me.call("create_draft", title="One", folder="Book", text=md("One two.¶Three four."))
    made = me.call("create_draft", title="Two", folder="Book", text=md("Five six.¶Seven eight."))
    markup = Markup(me.send(folder="Book"))
    for number, word in enumerate(["two", "Three", "four", "six", "Seven", "eight"]):
        markup.edit(f"[{word}|{number}]")
    return made, markup


def stop():
    raise KeyboardInterrupt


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


def test_an_archive_made_between_its_parts_has_them_all(desk, me, markup, between_parts, tmp_path):
    between_parts(lambda: export(desk, tmp_path / "desk.zip"))
    me.take(markup)
    with Desk.open(tmp_path / "new") as new:
        restore(new, tmp_path / "desk.zip", 2**20)
        assert ok(new.call("find_suggestions"))["total"] == 8


def test_so_has_one_that_begins_as_it_is_stored(desk, me, markup, between_parts, tmp_path, monkeypatch):
    def after_the_first_part(*arguments, **options):
        monkeypatch.setattr(exporting, "transferring", step)
        between_parts(stop)
        with pytest.raises(KeyboardInterrupt):
            me.take(markup)
        return step(*arguments, **options)

    step = exporting.transferring
    monkeypatch.setattr(exporting, "transferring", after_the_first_part)
    export(desk, tmp_path / "desk.zip")
    with Desk.open(tmp_path / "new") as new:
        restore(new, tmp_path / "desk.zip", 2**20)
        assert ok(new.call("find_suggestions"))["total"] == 8


def test_so_has_a_backup(desk, me, markup, between_parts, tmp_path):
    between_parts(lambda: back_up(desk, tmp_path / "copy"))
    me.take(markup)
    with Desk.open(tmp_path / "copy") as copy:
        assert ok(copy.call("find_suggestions"))["total"] == 8


def test_a_chapter_that_goes_between_its_parts_holds_nothing_up(me, book, between_parts):
    made, markup = book
    between_parts(lambda: me.undo(made))
    result = me.take(markup)
    assert (result.get("warnings"), len(me.waiting())) == (None, 3)
    me.undo(result)
    assert me.waiting() == []


@pytest.mark.parametrize("first_part", ["accepted", "erased"])
def test_an_undo_takes_the_later_parts_whatever_became_of_the_first(me, book, first_part):
    result = me.take(book[1])
    me.accept(me.waiting("One"))
    if first_part == "erased":
        me.call("erase_past", draft="One")
    assert [each["id"] for each in me.undo(result)["undone"]] == [result["change_id"]]
    assert me.waiting() == []


def test_suggestions_are_listed_in_chapter_order_across_pages(me, book):
    def listed():
        pages = [me.call("find_suggestions", limit=4)]
        pages.append(me.call("find_suggestions", limit=4, cursor=pages[0]["next_cursor"]))
        return [(each["title"], each["line"]) for page in pages for each in page["suggestions"]]

    me.take(book[1])
    one, two = ([(title, line) for line in (1, 3, 3)] for title in ("One", "Two"))
    assert listed() == one + two
    me.call("reorder_chapter", path="Book/Two.md", by=-1)
    assert listed() == two + one


def test_an_undo_by_its_editors_name_leads_to_the_import(desk, me, markup):
    imported = me.take(markup)["change_id"]
    message = refused(desk.call("undo_changes", {"actor": "maya"}), "not_found")["message"]
    assert "Maya is an editor" in message
    assert f"the latest is {imported}." in message
    assert "nobody named" in refused(desk.call("undo_changes", {"actor": "Mary"}), "not_found")["message"]


def test_the_undo_of_a_redo_does_not_read_the_edit_again_for_each_record(me, monkeypatch):
    me.undo(me.call("add_tasks", tasks=[{"title": f"Query {number}"} for number in range(40)]))
    me.call("redo_changes")
    reads, read = [], History.entries_of
    monkeypatch.setattr(History, "entries_of", lambda *given: reads.append(1) or read(*given))
    assert me.call("undo_changes")["undone"]
    assert len(reads) < 20


def test_on_a_server(hosted, markup, between_parts):
    desk = new_person(hosted).desk

    def call(tool, **arguments):
        with handing_over(markup.saved(), lambda _: None):
            return ok(desk.call(tool, arguments))

    call("create_draft", title="Essay", text=TEXT)
    for tool, waiting in (("import_document", 8), ("undo_changes", 0), ("redo_changes", 8)):
        call(tool, **({"path": "Returned.docx", "into": "Essay"} if tool == "import_document" else {}))
        assert call("find_suggestions")["total"] == waiting
    call("undo_changes")
    between_parts(lambda: (call("trash_drafts", drafts=["Essay"]), call("empty_trash")))
    call("import_document", path="Returned.docx", into="Essay")
    assert "qzyxwv" not in dump(desk)
    assert desk.executor.store.check(desk.owner) == []
