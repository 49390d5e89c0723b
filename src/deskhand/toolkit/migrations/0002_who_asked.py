"""The token that a waiting call came with, and whether an agent has called."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    with op.batch_alter_table("agents", schema=None) as batch_op:
        batch_op.add_column(sa.Column("has_called", sa.Boolean(), server_default="1", nullable=False))

    with op.batch_alter_table("approvals", schema=None) as batch_op:
        batch_op.add_column(sa.Column("token_id", sa.Text(), nullable=True))

    # Only a call that came with a token, or through --scopes, has scopes of its own.
    op.execute(
        "UPDATE approvals SET token_id = (SELECT min(id) FROM tokens WHERE tokens.owner = approvals.owner"
        " AND lower(tokens.agent) = lower(approvals.actor) AND tokens.kind IN ('agent', 'grant'))"
        " WHERE state = 'pending' AND role = 'agent' AND scopes IS NOT NULL"
    )
