"""What the executor and its journal add to an insert, and whether a large catalog slows a call."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import sqlalchemy as sa

from benchmarks.harness import Figure, compare, seconds
from deskhand.toolkit import EVERYONE, Caller, Catalog, Context, Executor, Record, Table, tool

CALLS = 300
ARGUMENTS = {"name": "Bolts", "count": 40}


class Item(Record):
    name: str
    count: int


ITEMS = Table(Item, name="items", history="undoable", read_scope="stock", write_scope="stock", label="name")


@tool(effect="write", idempotent=False, scope="stock", audience=EVERYONE)
def add_item(ctx: Context, name: str, count: int) -> None:
    """Add an item."""
    ctx.tx.insert(ITEMS, Item(name=name, count=count))


def _executor(file: Path, size: int) -> Executor:
    """The others have scopes of their own, ten tools to each, so that the scopes grow with the catalog."""
    others = [replace(add_item, name=f"tool_{n}", scope=f"scope_{n // 10}") for n in range(size - 1)]
    scopes = {each.scope: "Any" for each in (*others, add_item)}
    return Executor(Catalog([*others, add_item], tables=[ITEMS], scopes=scopes), file)


def _timed(executor: Executor) -> float:
    agent = Caller.agent("robot")

    def call() -> None:
        assert "change_id" in executor.call(agent, "add_item", ARGUMENTS)

    return seconds(call, CALLS)


def _bare(file: Path) -> tuple[sa.Engine, sa.Table]:
    """The same durability as the store's: WAL, and a sync at every commit."""
    engine = sa.create_engine(f"sqlite:///{file}")

    @sa.event.listens_for(engine, "connect")
    def configure(connection, _):
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")

    columns = (
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text),
        sa.Column("count", sa.Integer),
    )
    table = sa.Table("items", sa.MetaData(), *columns)
    table.create(engine)
    return engine, table


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        engine, table = _bare(folder / "bare.db")
        insert = table.insert()

        def bare_insert() -> None:
            with engine.begin() as connection:
                connection.execute(insert, {"id": uuid4().hex[:9], **ARGUMENTS})

        with _executor(folder / "journaled.db", 10) as executor:
            yield compare(
                "An agent's journaled insert, against bare SQLAlchemy Core",
                lambda: _timed(executor),
                lambda: seconds(bare_insert, CALLS),
                at_most=3,
            )
        engine.dispose()
        with _executor(folder / "large.db", 1000) as large, _executor(folder / "small.db", 10) as small:
            # The two should be equal; a tenth is the noise between rounds.
            yield compare(
                "A call among 1,000 tools, against one among 10",
                lambda: _timed(large),
                lambda: _timed(small),
                at_most=1.1,
            )
