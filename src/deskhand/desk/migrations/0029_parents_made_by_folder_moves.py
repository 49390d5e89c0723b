"""Parents made by folder moves."""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    with op.batch_alter_table("folder_moves", schema=None) as batch_op:
        batch_op.add_column(sa.Column("made_parents", sa.Text(), server_default="[]", nullable=False))

    with op.batch_alter_table("made_folder_moves", schema=None) as batch_op:
        batch_op.add_column(sa.Column("made_parents", sa.Text(), server_default="[]", nullable=False))
