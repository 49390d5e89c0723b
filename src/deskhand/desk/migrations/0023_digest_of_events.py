"""Digest of events."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    with op.batch_alter_table("calendar_states", schema=None) as batch_op:
        batch_op.add_column(sa.Column("events_digest", sa.Text(), nullable=True))
