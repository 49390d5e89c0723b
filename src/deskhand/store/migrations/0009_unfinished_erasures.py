"""Unfinished erasures."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "journal_rewrites",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("traces", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("owner"),
    )
