"""A desk: a folder with a store, a log and, by default, the drafts."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from deskhand.desk.catalog import CATALOG
from deskhand.desk.migrations import DESK_MIGRATIONS
from deskhand.desk.model import DESK_MODEL
from deskhand.desk.task_drafts import TaskDrafts
from deskhand.settings.clock import DeskTime
from deskhand.settings.folder import DeskFolder
from deskhand.store.store import Clock, system_clock
from deskhand.toolkit import Caller, Catalog, Executor, Refusal

STORE_FILE = "deskhand.db"
LOG_FILE = "deskhand.log"


class Desk:
    """`open`, `call` and `close` are the public interface."""

    def __init__(self, path: Path, *, catalog: Catalog = CATALOG, clock: Clock = system_clock) -> None:
        """Makes the folder if need be. The store is opened by the first call."""
        self.path = path.expanduser().resolve()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            problem = f"The desk's folder {self.path} cannot be made ({error.strerror})."
            raise Refusal("unavailable", problem, "Choose another folder.", retry=False) from error
        self._log_file = logging.FileHandler(self.path / LOG_FILE, encoding="utf-8", delay=True)
        self._log_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log = logging.Logger("deskhand")  # Not the process's shared logger: each desk has a log of its own.
        log.addHandler(self._log_file)
        self.executor = Executor(
            catalog,
            self.path / STORE_FILE,
            migrations=[DESK_MIGRATIONS],
            services=[DeskFolder(self.path), TaskDrafts(), DESK_MODEL],
            time=DeskTime(),
            clock=clock,
            where_to_approve="in a terminal, with `deskhand approve {id}` or `deskhand deny {id}`",
            log=log,
        )

    @classmethod
    def open(cls, path: Path | str) -> Self:
        """Open the desk in a folder, or make one there. Raises a `Refusal` if it cannot be used."""
        desk = cls(Path(path))
        desk.executor.start()
        return desk

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Call a tool as the person. A failure is a result with an `error`, not an exception."""
        return self.executor.call(Caller.person(), tool, arguments)

    def close(self) -> None:
        self.executor.close()
        self._log_file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
