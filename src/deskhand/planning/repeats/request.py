"""A repeat as it was asked for, before the gaps in it are filled."""

from typing import NamedTuple

from deskhand.planning.repeats.rule import Repeat
from deskhand.settings.words import Unreadable


class Request(NamedTuple):
    rule: Repeat
    starting: str | None = None
    until: str | None = None
    """Like `starting`, a date phrase."""
    times: int | None = None


def too_often() -> Unreadable:
    return Unreadable("a task repeats once a day at most", "Add one task for each time of day.")
