"""The caches that may hold users' text from one call to the next. Erasing empties them all."""

import re
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

LIFETIME_SECONDS = 300
"""Nothing tells an idle process that another has erased a text, so none is held for longer than this."""

_emptiers: list[Callable[[], None]] = [re.purge]  # Patterns are made of what users look for.
_lock = threading.Lock()
_timer: threading.Timer | None = None


def text_cache(maxsize: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Use it in place of `lru_cache`, on a module's function whose arguments or result hold users' text."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def work_out(*args: P.args, **kwargs: P.kwargs) -> T:
            result = function(*args, **kwargs)
            _forget_later()
            return result

        cached = lru_cache(maxsize)(work_out)
        _emptiers.append(cached.cache_clear)
        return cast(Callable[P, T], cached)

    return decorate


class Shelf(Generic[T]):
    """For a module to keep work that a later call carries on. What was used longest ago goes first."""

    def __init__(self, new: Callable[[], T], size_of: Callable[[T], int], max_size: int) -> None:
        self._new, self._size_of, self._max_size = new, size_of, max_size
        self._empty()
        _emptiers.append(self._empty)

    @contextmanager
    def borrow(self, key: Hashable) -> Iterator[T]:
        """No other thread has it meanwhile. After an exception or an erasure it is not put back."""
        with _lock:
            kept = self._kept
            work, size = kept.pop(key) if key in kept else (self._new(), 0)
            self._size -= size
        yield work
        size = self._size_of(work)
        with _lock:
            if kept is self._kept and key not in kept and size <= self._max_size:
                kept[key] = work, size
                self._size += size
                while self._size > self._max_size:
                    self._size -= kept.pop(next(iter(kept)))[1]
        _forget_later()

    def _empty(self) -> None:
        self._kept: dict[Hashable, tuple[T, int]] = {}
        self._size = 0


def forget_texts() -> None:
    global _timer
    with _lock:
        if _timer:
            _timer.cancel()
        _timer = None
        for empty in _emptiers:
            empty()


def _forget_later() -> None:
    global _timer
    with _lock:
        if _timer is None:
            _timer = threading.Timer(LIFETIME_SECONDS, forget_texts)
            _timer.daemon = True
            _timer.start()
