"""Drafts of folder moves."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    with op.batch_alter_table("folder_moves", schema=None) as batch_op:
        batch_op.add_column(sa.Column("drafts", sa.Text(), server_default="[]", nullable=False))
        batch_op.add_column(sa.Column("linking", sa.Text(), server_default="[]", nullable=False))

    with op.batch_alter_table("made_folder_moves", schema=None) as batch_op:
        batch_op.add_column(sa.Column("drafts", sa.Text(), server_default="[]", nullable=False))
        batch_op.add_column(sa.Column("linking", sa.Text(), server_default="[]", nullable=False))
