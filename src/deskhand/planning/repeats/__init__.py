"""Rules for repeating tasks, in plain words or as an RRULE."""

from deskhand.planning.repeats.reading import Series, load_repeat, read_repeat
from deskhand.planning.repeats.rule import Repeat

__all__ = ["Repeat", "Series", "load_repeat", "read_repeat"]
