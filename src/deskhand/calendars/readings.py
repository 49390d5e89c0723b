"""Reading calendars beside a call, so that a slow server holds it up only briefly."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from deskhand.calendars.plan import status
from deskhand.toolkit import Session

_COMMAND_SECONDS = 600

_Read = Callable[[Session, str, Callable[[], None]], None]
"""Reads the calendar that has this id, and calls the function once its server has answered."""


@dataclass
class _Reading:
    began_at: float = field(default_factory=time.monotonic)
    warnings: list[str] = field(default_factory=list)
    answered: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    def waits_for(self, event: threading.Event, seconds: float) -> bool:
        return event.wait(max(self.began_at + seconds - time.monotonic(), 0))


class Readings:
    """A service of the desk's executor. A calendar has one reading under way at most."""

    def __init__(self) -> None:
        self.can_outlast_calls = False
        """Only in a process that stays."""
        self.hand_over: Callable[[], object] | None = None
        """For a command: has another process do the readings that this one did not wait for. With neither, a
        call waits to the end, or a short program would never get a slow calendar's events."""
        self._guard = threading.Lock()
        self._under_way: dict[tuple[str, str], _Reading] = {}
        self._has_left_some = False

    def run(self, session: Session, read: _Read, seconds: Mapping[str, float]) -> list[str]:
        """Read calendars side by side. Gives those that did not answer within their `seconds`, which count
        from a reading's start, whichever call began it."""
        if not (self.can_outlast_calls or self.hand_over):
            for calendar in seconds:
                read(session, calendar, lambda: None)
            return []
        # A process that stays has the events for its next call. A command has only this one.
        most = status.CATCH_UP_SECONDS if self.can_outlast_calls else _COMMAND_SECONDS
        wanted = (each for each in seconds if seconds[each] or self.can_outlast_calls)
        silent = set(seconds)
        for calendar, reading in {each: self._begin(session, read, each) for each in wanted}.items():
            if reading.waits_for(reading.answered, min(seconds[calendar], most)):
                silent.remove(calendar)
                for sentence in reading.warnings if reading.waits_for(reading.ended, most) else ():
                    session.warn(sentence)
        self._has_left_some |= bool(silent)
        return sorted(silent)

    def close(self) -> None:
        if self.hand_over and self._has_left_some and not self.can_outlast_calls:
            self.hand_over()

    def _begin(self, session: Session, read: _Read, calendar: str) -> _Reading:
        with self._guard:
            if not (reading := self._under_way.get((session.caller.owner, calendar))):
                reading = _Reading()
                arguments = replace(session, warnings=reading.warnings), read, calendar, reading
                threading.Thread(target=self._work, args=arguments, name="deskhand-read", daemon=True).start()
                self._under_way[session.caller.owner, calendar] = reading
            return reading

    def _work(self, session: Session, read: _Read, calendar: str, reading: _Reading) -> None:
        try:
            read(session, calendar, reading.answered.set)
        except Exception:
            session.log.exception("A calendar could not be read")
            session.warn("A calendar could not be read, so time that looks free may not be.")
        finally:
            with self._guard:
                del self._under_way[session.caller.owner, calendar]
            reading.answered.set()
            reading.ended.set()
