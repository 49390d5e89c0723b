"""The thread that works off the index's backlog, in short turns, while the process has nothing else to do."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from deskhand.store.errors import Refusal

_IDLE_SECONDS = 0.5
_MAX_DELAY_SECONDS = 5
_PAUSE_SECONDS = 0.01  # Long enough for a writer who waits to try again.


class Indexer:
    def __init__(self, take_turn: Callable[[str], bool]) -> None:
        """`take_turn` is given an owner, and says whether that was the last of their backlog."""
        self._take_turn = take_turn
        self._due: dict[str, None] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._users = 0
        self._used_at = 0.0

    def __enter__(self) -> None:
        """Around any use of the store, to which it gives way."""
        with self._lock:
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            self._used_at = time.monotonic()

    def wake(self, owner: str) -> None:
        with self._lock:
            self._due[owner] = None
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="deskhand-index", daemon=True)
                self._thread.start()

    def close(self) -> None:
        """It takes a last turn, so that a desk which only short commands use is indexed in time too."""
        if thread := self._thread:
            self._stopping.set()
            thread.join()
            self._stopping.clear()

    def _run(self) -> None:
        while (owner := self._next()) is not None:
            is_last = self._wait_for_turn()
            with self._lock:
                del self._due[owner]
            try:
                with suppress(Refusal):  # Such as a full disk. The next search wakes it again.
                    if not self._take_turn(owner):
                        self.wake(owner)
            except BaseException:
                self._next(gives_up=True)
                raise
            if is_last:
                self._next(gives_up=True)
                return

    def _next(self, *, gives_up: bool = False) -> str | None:
        """With `None`, the thread counts as ended."""
        with self._lock:
            if gives_up or not self._due:
                self._due, self._thread = {}, None
            return next(iter(self._due), None)

    def _wait_for_turn(self) -> bool:
        """True if the store is closing."""
        deadline, seconds = time.monotonic() + _MAX_DELAY_SECONDS, _PAUSE_SECONDS
        while not self._stopping.wait(seconds):
            now = time.monotonic()
            if now > deadline or (not self._users and now > self._used_at + _IDLE_SECONDS):
                return False
            seconds = _IDLE_SECONDS / 5
        return True
