"""Bringing a store's schema up to date."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from deskhand.store.database import Database
from deskhand.store.errors import Refusal
from deskhand.store.journal_schema import entries, sentences
from deskhand.store.migrations import Migrations
from deskhand.store.table import Table


def upgrade(
    database: Database,
    histories: Sequence[Migrations],
    now: datetime,
    tables: Mapping[str, Table[Any]] | None = None,
) -> None:
    """Run the missing revisions in one transaction, after a backup. Refuse a store from a later release."""
    with database.reading() as connection:
        if not _behind(connection, histories):
            return
    with database.migrating() as connection:
        behind = _behind(connection, histories)
        present = sa.inspect(connection).get_table_names()
        if behind and database.file and present:
            name = f"before-upgrade-{now:%Y%m%d-%H%M%S}-{database.file.name}"
            database.copy_to(database.file.parent / "backups" / name)
        for history in behind:
            _run(connection, history)
        if tables and entries.name in present and sentences.name not in present:
            from deskhand.store.lineage.rebuilding import owners, rebuild

            for owner in owners(connection):
                rebuild(connection, tables, owner)
        connection.commit()


def _behind(connection: sa.Connection, histories: Sequence[Migrations]) -> list[Migrations]:
    for history in histories:
        if not history.revisions:
            problem = f"The folder {history.folder} holds no revision of the {history.name} tables."
            raise Refusal("unavailable", problem, "Write the first with write_migration.", retry=False)
    present = sa.inspect(connection).get_table_names()
    behind = []
    for history in histories:
        stored = sa.select(sa.column("version_num", sa.Text)).select_from(sa.table(history.version_table))
        current = connection.scalar(stored) if history.version_table in present else None
        if current is not None and current not in history.revisions:
            raise Refusal(
                "unavailable",
                f"This data was written by a newer version of the program (its {history.name} format is "
                f"{current}; this version knows up to {history.revisions[-1]}), and was left untouched.",
                "Upgrade the program to open it.",
                retry=False,
            )
        if current != history.revisions[-1]:
            behind.append(history)
    return behind


def _run(connection: sa.Connection, history: Migrations) -> None:
    from alembic.config import Config
    from alembic.runtime.environment import EnvironmentContext
    from alembic.script import ScriptDirectory

    scripts = ScriptDirectory(history.folder, version_locations=[history.folder])

    def steps(current: Any, context: Any) -> Any:
        return scripts._upgrade_revs("head", current)  # What `alembic upgrade` runs, less its env.py.

    with EnvironmentContext(Config(), scripts, fn=steps) as environment:
        environment.configure(connection, version_table=history.version_table, transactional_ddl=True)
        environment.run_migrations()
