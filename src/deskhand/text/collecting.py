"""Keeping Python's collector of cycles out of work that builds a large tree."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """A book makes millions of objects that all stay in use, and the collector would walk them over and over.

    The first to begin ends the pause, so that jobs which overlap cannot prolong it.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
