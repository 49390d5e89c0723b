"""An index by which erasing finds the changes to a link without reading the whole journal."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    sets_a_value = sa.text("field <> '' AND delta IS NULL")
    op.create_index(
        "journal_entries_by_table_field",
        "journal_entries",
        ["owner", "table", "field"],
        sqlite_where=sets_a_value,
        postgresql_where=sets_a_value,
    )
