"""Learning from the system which files have changed, so that a server need not scan for every search."""

import os
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from deskhand.toolkit import Session, Transaction, new_id
from deskhand.writing.file_records import FILES, Folder
from deskhand.writing.paths import is_markdown
from deskhand.writing.working_copy.disk.drives import is_on_network
from deskhand.writing.working_copy.disk.git import Checkouts
from deskhand.writing.working_copy.reconciling import WorkingCopy

# A system whose queue overflows drops events, and nothing tells us.
_TRUSTED_SECONDS = 300
_MAX_FOLLOWED_PATHS = 200
_EVENT_SECONDS = 0.2


class FolderWatch:
    """A desk's service. It does nothing until it `is_wanted` and the folder is first scanned.

    Events gather in the library's own thread, and are collected when someone asks.
    """

    def __init__(self) -> None:
        self.is_wanted = False
        self.problems: dict[str, str] = {}
        """Those of the last scan."""
        self.touched: set[str] = set()
        """The drafts whose files have had an event since they were last read."""
        self._lock = threading.RLock()
        self._events: Generator[set[tuple[Any, str]], None, None] | None = None
        self._watched: tuple[Path, str] | None = None
        self._scanned: Folder | None = None
        """As it was at the last scan, unless something has happened that only a scan can explain."""
        self._trusted_until = self._resting_until = 0.0
        self._gathered: set[str] = set()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Whoever asks meanwhile must wait for what has been collected to be taken in."""
        with self._lock:
            try:
                yield
            except BaseException:
                self._scanned = None
                raise

    def is_at_hand(self) -> bool:
        """Whether it can tell what has changed, or has yet to try, and nobody is busy asking it."""
        if is_free := self._lock.acquire(blocking=False):
            self._lock.release()
        is_resting = self._scanned is None and time.monotonic() < self._resting_until
        return is_free and not is_resting and (self._events is not None or self._watched is None)

    def rest(self, seconds: float) -> None:
        """Be not at hand for so long, or until a scan has ended."""
        self._resting_until = time.monotonic() + seconds

    def accounts_for(self, copy: WorkingCopy) -> bool:
        """Whether the folder is as the store has it, apart from `touched` and `problems`."""
        if self._scanned != copy.folder or time.monotonic() > self._trusted_until:
            return False
        paths = self._collect(copy.files.root)
        has_git_moved = Checkouts(copy.files.root, 0).reflog_size != copy.folder.reflog_size
        if paths is None or has_git_moved or len(paths) > _MAX_FOLLOWED_PATHS:
            self._scanned = None
        elif paths:
            with copy.session.read() as tx:
                if not all(self._explains(tx, copy, path) for path in paths):
                    self._scanned = None
        return self._scanned is not None

    def await_events(self) -> None:
        """Those of all that has happened so far, or else have the folder scanned.

        They come in order, so the last is that of a hidden file which is made and removed now.
        """
        with self.held():
            if not (self._scanned and self._watched):
                return
            root, mark = self._watched[0], f".deskhand-{new_id('w')}.tmp"
            deadline = time.monotonic() + _EVENT_SECONDS
            with suppress(OSError):
                (root / mark).touch()
                (root / mark).unlink()
                while self._gather(root) and mark not in self._gathered and time.monotonic() < deadline:
                    pass
            if mark not in self._gathered:
                self._scanned = None

    def begin_scan(self, copy: WorkingCopy) -> None:
        """Whatever happens from now on is an event."""
        root, self._scanned = copy.files.root, None
        is_due = time.monotonic() > self._trusted_until
        if self._watched != (root, copy.folder.identity) or (self._events is None and is_due):
            self.close()
            self._watched = root, copy.folder.identity
            # Nothing tells of what another computer writes.
            self._events = None if is_on_network(root) else _events_in(root)
            is_due = True
        self._collect(root)
        self.touched.clear()
        if self._events or is_due:
            self._trusted_until = time.monotonic() + _TRUSTED_SECONDS

    def end_scan(self, copy: WorkingCopy, problems: dict[str, str]) -> None:
        self._scanned, self.problems = copy.folder if self._events else None, problems

    def close(self) -> None:
        with self._lock:
            if self._events:
                self._events.close()
            self._events = self._scanned = None

    def _collect(self, root: Path) -> set[str] | None:
        """The paths that have had an event, outside hidden folders. `None` if that cannot be known."""
        is_known, paths, self._gathered = self._gather(root), self._gathered, set()
        return {path for path in paths if path == "." or "/." not in f"/{path}"} if is_known else None

    def _gather(self, root: Path) -> bool:
        try:
            if self._events is not None:
                self._gathered.update(_within(root, path) for _, path in next(self._events))
        except (OSError, RuntimeError, ValueError):  # Such as a system that has no more watches to give.
            self.close()
        return self._events is not None

    def _explains(self, tx: Transaction, copy: WorkingCopy, path: str) -> bool:
        place = copy.files.root / path
        known: dict[str, Any] = {"folder": copy.folder.id, "missing": False}
        if os.path.isdir(place) or any(each.startswith(path) for each in self.problems.values()):  # noqa: PTH112
            return False
        if ids := [row.id for row in tx.values(FILES, ["id"], path=path, **known)]:
            self.touched.update(ids)
            return True
        if os.path.lexists(place):
            return not is_markdown(path)
        return not tx.values(
            FILES, ["id"], FILES.c.path.startswith(f"{path}/", autoescape=True), limit=1, **known
        )


def watch_of(session: Session) -> FolderWatch | None:
    try:
        watch = session.service(FolderWatch)
    except LookupError:
        return None
    return watch if watch.is_wanted else None


def _within(root: Path, path: str) -> str:
    """A folder that moves has tens of thousands of events, and `Path` is slow."""
    if path.startswith(start := f"{root}{os.sep}") and path != start:
        return path.removeprefix(start).replace(os.sep, "/")
    return Path(path).relative_to(root).as_posix()


def _events_in(root: Path) -> Generator[set[tuple[Any, str]], None, None]:
    """Each step gives what has gathered since the last, within a few milliseconds."""
    from watchfiles import watch

    return watch(
        root,
        watch_filter=None,
        debounce=1,
        step=1,
        rust_timeout=1,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
