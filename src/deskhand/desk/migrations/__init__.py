"""The history of the desk's tables."""

from pathlib import Path

from deskhand.toolkit import Migrations

DESK_MIGRATIONS = Migrations("desk", Path(__file__).parent)
