"""Write the Alembic revisions that bring the stored schema up to the declared tables.

    python scripts/make_migrations.py SUBJECT    adds a revision to each history that needs one
    python scripts/make_migrations.py --redo     first drops each history's newest revision

Use --redo only on revisions that have never been released. Read what is written: a renamed column
comes out as one dropped and one added.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import sqlalchemy as sa
from alembic.autogenerate import produce_migrations, render_python_code
from alembic.runtime.migration import MigrationContext

from deskhand.desk.catalog import CATALOG
from deskhand.desk.migrations import DESK_MIGRATIONS
from deskhand.store import journal_schema
from deskhand.store.database import Database
from deskhand.store.migrations import STORE_MIGRATIONS
from deskhand.store.store import system_clock
from deskhand.store.upgrade import upgrade
from deskhand.toolkit import BUILT_IN
from deskhand.toolkit.migrations import TOOLKIT_MIGRATIONS

REVISION = '''"""{subject}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {previous!r}


def upgrade() -> None:
{steps}
'''


def declared_tables():
    """Each history, with the tables that it is responsible for."""
    tables = {name: table.sql.table for name, table in CATALOG.tables.items()}
    return {
        STORE_MIGRATIONS: list(journal_schema.metadata.tables.values()),
        TOOLKIT_MIGRATIONS: [table for name, table in tables.items() if name in BUILT_IN.tables],
        DESK_MIGRATIONS: [table for name, table in tables.items() if name not in BUILT_IN.tables],
    }


def missing_steps(history, tables):
    """Python for the steps that this history lacks, or nothing."""
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Path(folder) / "scratch.db")
        upgrade(database, [history] if history.revisions else [], system_clock())
        with database.reading() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": history.version_table})
            metadata = sa.MetaData()
            for table in tables:
                table.to_metadata(metadata)
            steps = produce_migrations(context, metadata).upgrade_ops
        database.close()
    if steps.is_empty():
        return ""
    code = render_python_code(steps, render_as_batch=bool(history.revisions), render_item=_plain_type)
    return "\n".join(line for line in code.splitlines() if "###" not in line)


def _plain_type(kind, item, context):
    """A revision must not depend on the package's own column types, which may change."""
    if kind == "type" and isinstance(item, sa.TypeDecorator):
        return f"sa.{type(item.impl).__name__}()"
    return False


def main(argument):
    for history, tables in declared_tables().items():
        subject = argument
        if argument == "--redo":
            newest = sorted(history.folder.glob("[0-9]*_*.py"))[-1]
            subject = newest.stem.partition("_")[2]
            newest.unlink()
        if steps := missing_steps(history, tables):
            previous = history.revisions[-1] if history.revisions else None
            revision = f"{int(previous or 0) + 1:04}"
            path = history.folder / f"{revision}_{subject}.py"
            title = subject.replace("_", " ").capitalize()
            text = REVISION.format(subject=title, revision=revision, previous=previous, steps=steps)
            path.write_text(text, encoding="utf-8")
            subprocess.run([sys.executable, "-m", "ruff", "format", "-q", path], check=True)
            print(path)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
