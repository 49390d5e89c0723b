"""Slow calendars."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    with op.batch_alter_table("calendar_states", schema=None) as batch_op:
        batch_op.add_column(sa.Column("usual_seconds", sa.Double(), nullable=True))
        batch_op.add_column(sa.Column("is_hanging", sa.Boolean(), nullable=True))
