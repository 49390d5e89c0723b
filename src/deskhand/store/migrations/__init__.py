"""A history of Alembic revisions. This folder holds the store's own."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Migrations:
    """Alembic revision files in one folder, named `0001_subject.py` onwards; the number is the revision.

    The names say whether a store is up to date, so Alembic is only loaded when it has work to do.
    """

    name: str
    folder: Path

    @property
    def version_table(self) -> str:
        return f"{self.name}_version"

    @property
    def revisions(self) -> list[str]:
        return sorted(path.name.partition("_")[0] for path in self.folder.glob("[0-9]*_*.py"))


STORE_MIGRATIONS = Migrations("store", Path(__file__).parent)
