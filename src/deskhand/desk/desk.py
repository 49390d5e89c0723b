"""A desk: a folder with a store, a log and, by default, the drafts. Or, hosted, one owner's rows."""

import logging
import os
from collections.abc import Mapping
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self

from deskhand.calendars.plan.sender import PlanSender
from deskhand.calendars.readings import Readings
from deskhand.calendars.refresh import read_ahead
from deskhand.copilot.instructions import SERVER_INSTRUCTIONS
from deskhand.copilot.model import DESK_MODEL
from deskhand.desk.catalog import CATALOG, PLUGIN_GROUP
from deskhand.desk.folder import STORE_FILE, make_folder, open_log
from deskhand.desk.report_words import ReportWords
from deskhand.desk.running_app import app_address, has_window
from deskhand.desk.task_drafts import TaskDrafts
from deskhand.hosting.tables import require_account
from deskhand.integrations.outside.pool import ServerPool
from deskhand.planning.schedule.calendar_plan import CalendarPlan
from deskhand.publishing.status import PublishStatus
from deskhand.settings.clock import DeskTime
from deskhand.settings.desk_folder import DeskFolder
from deskhand.settings.hosting import Hosting
from deskhand.toolkit import (
    BUILT_IN,
    LOCAL_OWNER,
    Caller,
    Catalog,
    Clock,
    Executor,
    Message,
    Plugin,
    Refusal,
    Session,
    system_clock,
    with_plugins,
)
from deskhand.writing.file_records import AGENT_FOLDERS
from deskhand.writing.working_copy.watch import FolderWatch

_IN_A_TERMINAL = "or in a terminal, with `deskhand approve {id}` or `deskhand deny {id}`"


class Desk:
    """`open`, `call`, `close`, `path`, `executor`, `plugins` and `instructions` are the public interface."""

    instructions = SERVER_INSTRUCTIONS
    """What an outside agent is told about working here."""
    executor: Executor
    plugins: list[Plugin]
    """Those that are installed. One that is skipped has a `problem`."""

    def __init__(
        self, place: Path | Hosting, *, catalog: Catalog = CATALOG, clock: Clock = system_clock
    ) -> None:
        """Makes the folder if need be. The store is opened by the first call, or by a new plugin.

        A hosted desk is every account's at once, and `of` gives one of them.
        """
        self.hosting = place if isinstance(place, Hosting) else None
        self._owner = None if self.hosting else LOCAL_OWNER
        self._path: Path | None = None
        location: Path | str
        service: object
        if isinstance(place, Hosting):
            location, service, self._log = place.database_url, place, logging.getLogger("deskhand")
        else:
            self._path = make_folder(place)
            location, service, self._log = self.path / STORE_FILE, DeskFolder(self.path), open_log(self.path)
        self._servers, self._watch = ServerPool(), FolderWatch()
        self.readings = Readings()
        self.plan_sender = PlanSender(
            lambda owner: self.executor.session(owner, "sync"), read_ahead, self._log
        )
        make_executor = partial(
            Executor,
            location=location,
            services=[
                service,
                TaskDrafts(),
                ReportWords(),
                PublishStatus(),
                DESK_MODEL,
                self._servers,
                self._watch,
                CalendarPlan(),
                self.plan_sender,
                self.readings,
            ],
            timekeeper=DeskTime(),
            clock=clock,
            where_to_approve=self._where_to_approve,
            approval_url=self._approval_url,
            running_group=self._running_group,
            log=self._log,
        )
        self.executor, self.plugins = with_plugins(catalog + BUILT_IN, PLUGIN_GROUP, make_executor)
        for warning in filter(None, (plugin.warning for plugin in self.plugins)):
            self._log.warning("%s", warning)
        if self.hosting:
            self.executor.store.check_owner = require_account

    @classmethod
    def open(cls, path: Path | str) -> Self:
        """Open the desk in a folder, or make one there. Raises a `Refusal` if it cannot be used."""
        desk = cls(Path(path))
        desk.executor.start()
        return desk

    @property
    def path(self) -> Path:
        if self._path is None:
            next_step = Message(terminal="Use `deskhand export` for one desk, or PostgreSQL's tools for all.")
            raise Refusal("unavailable", "A hosted desk has no folder.", next_step, retry=False)
        return self._path

    @property
    def owner(self) -> str:
        if self._owner is None:
            problem = "This database holds many desks, and none was named."
            next_step = Message(
                terminal="Put --user NAME before the command; `deskhand users` lists the names."
            )
            raise Refusal("invalid_arguments", problem, next_step, field="user")
        return self._owner

    def of(self, owner: str) -> Self:
        """One owner's desk, on the same executor."""
        theirs = copy(self)
        theirs._owner = owner
        return theirs

    def person(self, surface: str = "python") -> Caller:
        return Caller.person(surface, owner=self.owner)

    def session(self, purpose: str = "python") -> Session:
        return self.executor.session(self.owner, purpose)

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Call a tool as the person. A failure is a result with an `error`, not an exception."""
        return self.executor.call(self.person(), tool, arguments)

    def expect_many_calls(self) -> None:
        """For a server: watch the drafts folder after a first search, and read calendars beside the calls."""
        self._watch.is_wanted = self.readings.can_outlast_calls = True

    def close(self) -> None:
        self.plan_sender.close()
        self.readings.close()
        self._servers.close()
        self.executor.close()
        for handler in () if self.hosting else self._log.handlers:
            handler.close()

    def _where_to_approve(self) -> str:
        if self.hosting:
            return f"in the app at {self.hosting.public_url}" if self.hosting.public_url else "in the app"
        if has_window(self.path):
            return f"under Approvals in the Deskhand window, which is open, {_IN_A_TERMINAL}"
        return f"by opening Deskhand, {_IN_A_TERMINAL}"

    def _approval_url(self, approval_id: str) -> str | None:
        address = self.hosting.public_url if self.hosting else app_address(self.path)
        return address and f"{address.rstrip('/')}/#/approvals/{approval_id}"

    def _running_group(self, agent: str) -> str | None:
        if self._path is None or not os.access(f"{self._path}/{AGENT_FOLDERS}", os.F_OK):
            return None
        from deskhand.writing.agent_folders.place import home_of  # Few desks have any.
        from deskhand.writing.agent_folders.runs import running_group

        return running_group(home_of(self._path, agent))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
