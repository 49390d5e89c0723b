"""The index's tables, and the SQL for its tokens: FTS5 on SQLite, and a `tsvector` on PostgreSQL."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any
from zlib import crc32

import sqlalchemy as sa

from deskhand.store.prepared import Prepared
from deskhand.store.statements import owner_index
from deskhand.store.table import Table

_NAME, _SHARDS, _SHORT_SHARDS = "store_tokens", 12, 4
_SIDE_BY_SIDE, _FAR_APART = 4, 2**40
_SPACE: Any = sa.literal_column("' '")
MAX_KEY_LENGTH = 500
"""PostgreSQL indexes no longer ones."""

metadata = sa.MetaData()

indexed = sa.Table(
    "store_index_records",
    metadata,
    sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("table", sa.Text, nullable=False),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("length", sa.BigInteger, nullable=False),
    sa.Column("is_too_varied", sa.Boolean, nullable=False),
    sa.Column("digests", sa.Text, nullable=False),  # Of each part, after the number of its row.
    # Set while the three above and its tokens may be out of date. If false, there is no hurry about that.
    sa.Column("waiting", sa.Boolean),
    sa.UniqueConstraint("owner", "table", "record"),
)
owner_index(indexed, "waiting", "table", "number")

keys = sa.Table(
    "store_index_keys",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("owner", "table", "record", "kind", "key")),
    sqlite_with_rowid=False,
)
owner_index(keys, "table", "kind", "key")


def _constant(number: int) -> Any:
    return sa.literal_column(str(number), sa.BigInteger)


def offset_of(place: int) -> int:
    """FTS5 begins a segment whenever an id is lower than the last, and takes more room for wider gaps.

    So the few parts that most records have lie side by side, and only later ones far off.
    """
    far, near = divmod(place, _SIDE_BY_SIDE)
    return far * _FAR_APART + near


def of_record(table: sa.Table) -> list[Any]:
    return [table.c[name] == sa.bindparam(f"_{name}") for name in ("owner", "table", "record")]


def is_waiting(owner: Any, table_name: Any) -> list[Any]:
    return [indexed.c.owner == owner, indexed.c.waiting.is_not(None), indexed.c.table == table_name]


_number = sa.select(indexed.c.number).where(*of_record(indexed)).scalar_subquery()
_rowid = _number * _constant(_SIDE_BY_SIDE) + sa.bindparam("offset", type_=sa.BigInteger)


class Shard:
    """One table of tokens. Each database has its own kind, so only a migration declares them.

    A row's id is a multiple of its record's number, plus the `offset_of` its place in that record.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.parts = sa.table(name, sa.column("rowid", sa.BigInteger), sa.column("tokens", sa.Text))
        self._is_the_part = self.parts.c.rowid == _rowid
        near = self.parts.c.rowid.bitwise_and(_constant(_FAR_APART - 1))
        self.number_of_part = near.self_group() // _constant(_SIDE_BY_SIDE)

    @cached_property
    def stored(self) -> Prepared:
        return Prepared(sa.select(self._as_text().label("tokens")).where(self._is_the_part))

    @cached_property
    def insert(self) -> Prepared:
        given = self._as_stored(sa.bindparam("given", type_=sa.Text))
        return Prepared(self.parts.insert().values(rowid=_rowid, tokens=given))

    @cached_property
    def delete(self) -> Prepared:
        return Prepared(self.parts.delete().where(self._is_the_part))

    def matches(self, query: Any) -> Any:
        return sa.literal_column(self.name).op("MATCH", is_comparison=True)(query)

    def _as_text(self) -> Any:
        return self.parts.c.tokens

    def _as_stored(self, text: Any) -> Any:
        return text


class _TsQuery(sa.types.UserDefinedType[str]):
    """SQLAlchemy's own would load its whole dialect, on SQLite too."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "tsquery"


class _PostgresShard(Shard):
    def matches(self, query: Any) -> Any:
        return self.parts.c.tokens.op("@@", is_comparison=True)(sa.cast(query, _TsQuery()))

    def _as_text(self) -> Any:
        return sa.func.array_to_string(sa.func.tsvector_to_array(self.parts.c.tokens), _SPACE)

    def _as_stored(self, text: Any) -> Any:
        return sa.func.array_to_tsvector(sa.func.string_to_array(text, _SPACE))


class Tokens:
    """SQLite's way. Erasing a record has its whole shard rewritten, so there are several."""

    _and, _or = " AND ", " OR "
    _prefix = ""

    def __init__(self, owner: str, table: Table[Any]) -> None:
        assert table.index
        # Apart, so that erasing many tasks rewrites no draft's tokens.
        every = _sqlite_shards()
        self.shards = every[:_SHORT_SHARDS] if table.index.gathers_short else every[_SHORT_SHARDS:]

    def shard_of(self, record_id: str) -> Shard:
        """The id alone decides, so it is known of a record that has long left the index."""
        return self.shards[crc32(record_id.encode()) % len(self.shards)]

    def holders(self, query: str) -> list[Any]:
        """Selects which between them give the number of each matching part's record."""
        given = sa.literal(query)
        return [sa.select(each.number_of_part).where(each.matches(given)) for each in self.shards]

    @property
    def all_numbers(self) -> Prepared:
        return _all_numbers(self.listed, self.shards)

    def written(self, tokens: str) -> str:
        return tokens and self._prefix + tokens.replace(" ", f" {self._prefix}")

    def query(self, token: str, *, is_beginning: bool = False) -> str:
        """A token holds no ASCII punctuation, so nothing in it needs an escape."""
        return f'"{token}"{"*" * is_beginning}'

    def all_or_any(self, wanted: Iterable[str], others: Iterable[str]) -> str:
        """From queries, of which a part must meet all that are `wanted`, or one of the `others`."""
        return self._or.join([f"({self._and.join(wanted)})", *others])

    @staticmethod
    def listed(numbers: Any) -> Any:
        """With commas between them: one value is much quicker to fetch than many rows."""
        return sa.func.group_concat(numbers)


class PostgresTokens(Tokens):
    """Each token begins with a mark of its owner, so that a search takes no longer for others' words."""

    _and, _or = " & ", " | "

    def __init__(self, owner: str, table: Table[Any]) -> None:
        self.shards = _postgres_shards()
        self._prefix = hashlib.blake2b(owner.encode(), digest_size=3).hexdigest()

    def query(self, token: str, *, is_beginning: bool = False) -> str:
        return f"'{self._prefix}{token}'{':*' * is_beginning}"

    @staticmethod
    def listed(numbers: Any) -> Any:
        return sa.func.string_agg(sa.cast(numbers, sa.Text), sa.literal_column("','"))


@cache
def _sqlite_shards() -> tuple[Shard, ...]:
    return Shard(_NAME), *(Shard(f"{_NAME}_{number}") for number in range(1, _SHARDS))


@cache
def _postgres_shards() -> tuple[Shard, ...]:
    return (_PostgresShard(_NAME),)


@cache
def _all_numbers(listed: Callable[[Any], Any], shards: Sequence[Shard]) -> Prepared:
    """A row for each shard."""
    query = sa.bindparam("query", type_=sa.Text)
    each_listed = (sa.select(listed(each.number_of_part)).where(each.matches(query)) for each in shards)
    return Prepared(sa.union_all(*each_listed))


def shards_in(connection: sa.Connection) -> Sequence[Shard]:
    return _sqlite_shards() if connection.dialect.name == "sqlite" else _postgres_shards()


def tokens_in(connection: sa.Connection, owner: str, table: Table[Any]) -> Tokens:
    return (Tokens if connection.dialect.name == "sqlite" else PostgresTokens)(owner, table)
