"""Absent files and private folders."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    with op.batch_alter_table("draft_files", schema=None) as batch_op:
        batch_op.add_column(sa.Column("device", sa.Text(), server_default="", nullable=False))
        batch_op.add_column(sa.Column("read_only", sa.Boolean(), server_default="0", nullable=False))
        batch_op.add_column(sa.Column("missing", sa.Boolean(), server_default="0", nullable=False))

    with op.batch_alter_table("draft_folders", schema=None) as batch_op:
        batch_op.add_column(sa.Column("reflog_size", sa.BigInteger(), server_default="0", nullable=False))

    with op.batch_alter_table("drafts", schema=None) as batch_op:
        batch_op.add_column(sa.Column("absence", sa.Text(), nullable=True))

    with op.batch_alter_table("settings", schema=None) as batch_op:
        batch_op.add_column(sa.Column("private_folders", sa.Text(), server_default="[]", nullable=False))

    # Until now only the history told a draft whose file was deleted from one that was trashed at the desk.
    op.execute(
        """
        UPDATE drafts SET absence = 'trashed' WHERE trashed AND 'delete_file' = (
            SELECT changes.tool FROM journal_entries AS entries
            JOIN journal_changes AS changes
                ON changes.owner = entries.owner AND changes.number = entries.change
            WHERE entries.owner = drafts.owner AND entries.record = drafts.id AND entries.field = 'trashed'
            ORDER BY entries.change DESC LIMIT 1
        )
        """
    )
