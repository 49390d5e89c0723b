"""An index of deadlines from which the work that is due can be added up without reading any task."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    is_due = sa.text("open_deadline IS NOT NULL")
    op.drop_index("tasks_by_open_deadline_estimate_minutes_id", "tasks")
    op.create_index(
        "tasks_by_open_deadline_estimate_minutes_id_parent_not_before_op",
        "tasks",
        ["owner", "open_deadline", "estimate_minutes", "id", "parent", "not_before", "open_fixed", "list"],
        sqlite_where=is_due,
        postgresql_where=is_due,
    )
