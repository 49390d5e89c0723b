"""Rules for repeating tasks, in plain words or as an RRULE."""

from deskhand.planning.repeats.reading import load_repeat, read_repeat
from deskhand.planning.repeats.rule import Repeat

__all__ = ["Repeat", "load_repeat", "read_repeat"]
