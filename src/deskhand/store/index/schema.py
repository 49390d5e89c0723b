"""The index's tables, and the SQL for its tokens: FTS5 on SQLite, and a `tsvector` on PostgreSQL."""

import hashlib
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from deskhand.store.prepared import Prepared
from deskhand.store.statements import owner_index

_SIDE_BY_SIDE, _FAR_APART = 4, 2**40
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

# Each database has its own kind of these two, so only a migration declares them.
parts = sa.table("store_tokens", sa.column("rowid", sa.BigInteger), sa.column("tokens", sa.Text))
"""A row's id is a multiple of its record's number, plus the `offset_of` its place in that record."""
vocabulary = sa.table("store_tokens_vocabulary", sa.column("doc", sa.BigInteger))


def _constant(number: int) -> Any:
    return sa.literal_column(str(number), sa.BigInteger)


number_of_part = parts.c.rowid.bitwise_and(_constant(_FAR_APART - 1)).self_group() // _constant(_SIDE_BY_SIDE)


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
DELETE_PART = Prepared(parts.delete().where(parts.c.rowid == _rowid))


class Tokens:
    """SQLite's way."""

    _and, _or = " AND ", " OR "
    stored = Prepared(sa.select(parts.c.tokens).where(parts.c.rowid == _rowid))
    insert = Prepared(parts.insert().values(rowid=_rowid, tokens=sa.bindparam("given")))

    def __init__(self, owner: str) -> None:
        self._prefix = ""

    def written(self, tokens: str) -> str:
        return tokens and self._prefix + tokens.replace(" ", f" {self._prefix}")

    def query(self, token: str, *, is_beginning: bool = False) -> str:
        """A token holds no ASCII punctuation, so nothing in it needs an escape."""
        return f'"{token}"{"*" * is_beginning}'

    def all_or_any(self, wanted: Iterable[str], others: Iterable[str]) -> str:
        """From queries, of which a part must meet all that are `wanted`, or one of the `others`."""
        return self._or.join([f"({self._and.join(wanted)})", *others])

    @staticmethod
    def matches(query: Any) -> Any:
        return sa.literal_column(parts.name).op("MATCH", is_comparison=True)(query)

    @staticmethod
    def listed(numbers: Any) -> Any:
        """With commas between them: one value is much quicker to fetch than many rows."""
        return sa.func.group_concat(numbers)

    all_numbers = Prepared(
        sa.select(listed(number_of_part)).where(matches(sa.bindparam("query", type_=sa.Text)))
    )


class _TsQuery(sa.types.UserDefinedType[str]):
    """SQLAlchemy's own would load its whole dialect, on SQLite too."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "tsquery"


class PostgresTokens(Tokens):
    """Each token begins with a mark of its owner, so that a search takes no longer for others' words."""

    _and, _or = " & ", " | "
    _space: Any = sa.literal_column("' '")
    _as_text = sa.func.array_to_string(sa.func.tsvector_to_array(parts.c.tokens), _space)
    stored = Prepared(sa.select(_as_text.label("tokens")).where(parts.c.rowid == _rowid))
    insert = Prepared(
        parts.insert().values(
            rowid=_rowid,
            tokens=sa.func.array_to_tsvector(
                sa.func.string_to_array(sa.bindparam("given", type_=sa.Text), _space)
            ),
        )
    )

    def __init__(self, owner: str) -> None:
        self._prefix = hashlib.blake2b(owner.encode(), digest_size=3).hexdigest()

    def query(self, token: str, *, is_beginning: bool = False) -> str:
        return f"'{self._prefix}{token}'{':*' * is_beginning}"

    @staticmethod
    def matches(query: Any) -> Any:
        return parts.c.tokens.op("@@", is_comparison=True)(sa.cast(query, _TsQuery()))

    @staticmethod
    def listed(numbers: Any) -> Any:
        return sa.func.string_agg(sa.cast(numbers, sa.Text), sa.literal_column("','"))

    all_numbers = Prepared(
        sa.select(listed(number_of_part)).where(matches(sa.bindparam("query", type_=sa.Text)))
    )


def tokens_in(connection: sa.Connection, owner: str) -> Tokens:
    return (Tokens if connection.dialect.name == "sqlite" else PostgresTokens)(owner)
