"""More tables of tokens on SQLite. An upgrade fills them once all revisions have run."""

from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for name in (f"store_tokens_{number}" for number in range(1, 12)):
            op.execute(
                f"CREATE VIRTUAL TABLE {name} USING fts5(tokens, tokenize=ascii, detail=none, columnsize=0)"
            )
            op.execute(f"CREATE VIRTUAL TABLE {name}_vocabulary USING fts5vocab({name}, row)")
