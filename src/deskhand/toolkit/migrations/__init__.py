"""The history of the toolkit's own tables."""

from pathlib import Path

from deskhand.store import Migrations

TOOLKIT_MIGRATIONS = Migrations("toolkit", Path(__file__).parent)
