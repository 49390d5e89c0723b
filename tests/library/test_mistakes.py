"""A newcomer's mistakes store nothing, and are answered with the way to mend them."""

from datetime import date, datetime
from typing import Literal

import pytest

from deskhand.assistant import CatalogToolset
from deskhand.toolkit import EVERYONE, Caller, Catalog, Context, Executor, Guard, Record, Table, tool


class Book(Record):
    title: str = "Emma"
    isbn: str | None = None
    copies: int = 1
    due: date | None = None
    state: Literal["in", "out"] = "in"


def books(**options):
    return Table(Book, name="books", history="undoable", read_scope="all", write_scope="all", **options)


@pytest.fixture
def error_of(tmp_path):
    def run(work, **options):
        table = books(label="title", **options)

        @tool(effect="write", idempotent=False, scope="all", audience=EVERYONE)
        def attempt(ctx: Context) -> None:
            """Add a book, and go on from there."""
            ctx.tx.insert(table, Book(id="emma", isbn="1"))
            work(ctx.tx, table)

        with Executor(
            Catalog([attempt], tables=[table], scopes={"all": "All"}), tmp_path / "s.db"
        ) as executor:
            result = executor.call(Caller.person(), "attempt")
            assert executor.call(Caller.person(), "list_changes")["changes"] == []
        return result["error"]["message"]

    return run


@pytest.mark.parametrize(
    ("work", "mend"),
    [
        (lambda tx, table: tx.update(table, "emma", copies="two"), "books.copies takes int, not this str"),
        (lambda tx, table: tx.update(table, "emma", title=None), "books.title takes str"),
        (lambda tx, table: tx.update(table, "emma", copys=2), "no field copys. Use one of: title"),
        (lambda tx, table: tx.insert(table, Book(state="lost")), "books.state takes 'in' or 'out'"),
        (lambda tx, table: tx.save(table, Book(id="emma", due="2030-01-01")), "books.due takes date"),
        (lambda tx, table: tx.update(table, "emma", due=datetime(2030, 1, 1)), "has a zone"),  # noqa: DTZ001
        (lambda tx, table: tx.find(table, order_by="title"), "order_by as a list"),
        (lambda tx, table: tx.find(table, order_by=table.c.title), "order_by as a list"),
    ],
)
def test_a_misused_transaction(error_of, work, mend):
    assert mend in error_of(work)


def test_a_duplicate_names_the_field_that_is_taken(error_of):
    message = error_of(lambda tx, table: tx.insert(table, Book(isbn="1")), unique=[["isbn"]])
    assert message == "The book “Emma” has the same isbn. Give another."


def test_a_guard_written_as_a_predicate_lets_nothing_through(error_of, caplog):
    message = error_of(lambda tx, table: None, guards=[Guard(["copies"], lambda tx, book: book.copies > 5)])
    assert "raise a Refusal" in message + caplog.text


@pytest.mark.parametrize(
    ("options", "mend"),
    [
        ({"prose": "title"}, "as lists"),
        ({"prose": ["copies"]}, "copies to be a str"),
        ({"links": {"copies": "books"}}, "copies to be a str"),
        ({"links": {"isbn": books()}}, "names of tables"),
        ({"guards": [print]}, "as Guard"),
        ({"guards": [Guard("copies", print)]}, "as Guard"),
    ],
)
def test_a_misdeclared_table(options, mend):
    with pytest.raises(TypeError, match=mend):
        books(**options)


def test_mistakes_around_the_executor(tmp_path):
    with pytest.raises(ValueError, match="temporary folder"):
        Executor(Catalog(), ":memory:")
    with pytest.raises(ValueError, match="by its path"):
        Executor(Catalog(), "sqlite:///stock.db")
    with pytest.raises(TypeError, match="what each allows"):
        Catalog(scopes=["all"])
    with pytest.raises(TypeError, match="as a list"):
        Caller.assistant().narrowed("history")
    with Executor(Catalog(), tmp_path / "s.db") as executor:
        assert executor.approve("a1", by="ada")["error"]["details"] == {"field": "by"}
        with pytest.raises(ValueError, match="list_change"):
            CatalogToolset(executor, Caller.assistant(), only=["list_change"])
