"""A table's `agents_see`, in an app that knows no draft."""

import pytest

from deskhand.toolkit import EVERYONE, Caller, Catalog, Context, Executor, First, Model, Record, Table, tool
from tests.support import ok, refused


class Item(Record):
    name: str
    shelf: str


class Tag(Record):
    item: str


SCOPES = {"read_scope": "stock", "write_scope": "stock", "history": "undoable"}
ITEMS = Table(
    Item,
    name="items",
    label="name",
    unique=[["name"]],
    agents_see=lambda tx, item: item.shelf.not_in(["vault", "safe"]),
    **SCOPES,
)
TAGS = Table(Tag, name="tags", label="item", links={"item": "items"}, **SCOPES)


class Stock(Model):
    names: list[str]
    tags: int


@tool(effect="write", idempotent=True, scope="stock", audience=EVERYONE)
def put(ctx: Context, id: str, name: str, shelf: str) -> None:
    """Put an item on a shelf."""
    ctx.tx.save(ITEMS, Item(id=id, name=name, shelf=shelf))
    ctx.tx.save(TAGS, Tag(id=id, item=id))


@tool(effect="write", idempotent=False, scope="stock", audience=EVERYONE)
def tag(ctx: Context, item: str) -> None:
    """Give an item another tag."""
    ctx.tx.save(TAGS, Tag(id="extra", item=item))


@tool(effect="read", idempotent=True, scope="stock", audience=EVERYONE)
def stock(ctx: Context) -> Stock:
    """List the items, also those that were removed."""
    items = [*ctx.tx.find(ITEMS), *ctx.tx.past.removed(ITEMS)]
    return Stock(names=sorted(each.name for each in items), tags=ctx.tx.count(TAGS))


BY_NAME = First(ITEMS, ("name",), {}, order_by=("name",))


@tool(effect="read", idempotent=True, scope="stock", audience=EVERYONE, reads_first=lambda arguments: BY_NAME)
def first_item(ctx: Context) -> Stock:
    """Name the item that comes first in the alphabet."""
    return Stock(names=[ctx.tx.first(BY_NAME).name], tags=0)


@pytest.fixture
def calls(location):
    """As the person and as an agent, with one item in the open and one in the vault."""
    catalog = Catalog([put, tag, stock, first_item], tables=[ITEMS, TAGS], scopes={"stock": "Keep the stock"})
    with Executor(catalog, location) as executor:

        def calling(caller):
            return lambda tool, **arguments: executor.call(caller, tool, arguments)

        me, agent = calling(Caller.person()), calling(Caller.agent("clerk"))
        ok(me("put", id="a", name="Nails", shelf="B2"))
        ok(me("put", id="b", name="Gold", shelf="vault"))
        yield me, agent


def test_a_query_that_is_sent_as_a_call_begins_finds_no_hidden_record(calls):
    me, agent = calls
    assert (me("first_item")["names"], agent("first_item")["names"]) == (["Gold"], ["Nails"])


def test_a_hidden_record_is_in_no_read_nor_what_hangs_on_it_nor_its_history(calls):
    me, agent = calls
    assert (me("stock"), agent("stock")) == (
        {"names": ["Gold", "Nails"], "tags": 2},
        {"names": ["Nails"], "tags": 1},
    )
    ok(me("undo_changes"))
    assert (me("stock")["names"], agent("stock")["names"]) == (["Gold", "Nails"], ["Nails"])
    assert [each["id"] for each in agent("list_changes")["changes"]] == ["c1"]
    refused(agent("redo_changes", change_ids=["c3"]), "not_found")


def test_an_agent_can_neither_hide_a_record_nor_write_over_or_clash_with_a_hidden_one(calls):
    _, agent = calls
    refused(agent("put", id="a", name="Nails", shelf="safe"), "forbidden")
    refused(agent("put", id="b", name="Tin", shelf="B2"), "forbidden")
    assert "Gold" not in str(refused(agent("put", id="c", name="Gold", shelf="B2"), "conflict"))


def test_a_link_to_a_hidden_record_is_refused_like_one_to_none(calls):
    _, agent = calls
    hidden, unknown = (refused(agent("tag", item=each), "not_found") for each in ("b", "z"))
    assert str(hidden).replace(" b,", " z,") == str(unknown)
    ok(agent("tag", item="a"))
