"""A mark for the records whose words the index has yet to take in."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("store_index_records", sa.Column("waiting", sa.Boolean(), nullable=True))
    waits = sa.text("waiting IS NOT NULL")
    op.create_index(
        "store_index_records_by_waiting_table_number",
        "store_index_records",
        ["owner", "waiting", "table", "number"],
        sqlite_where=waits,
        postgresql_where=waits,
    )
