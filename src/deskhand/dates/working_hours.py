"""Working hours: the same stretches of wall-clock time every week."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import groupby

from deskhand.dates.phrases import refusing
from deskhand.dates.vocabulary import WEEKDAY, WEEKDAYS, Unreadable, plain, weekday_run
from deskhand.dates.zones import wall_time

Stretch = tuple[int, int]
"""Minutes since midnight, from and to."""

_DAY = 24 * 60
_MAX_TEXT_LENGTH = 1_000
_EXAMPLE = "Write them like “Mon-Fri 09:00-12:30,13:30-17:00; Sat 10:00-12:00”."
_SPELLINGS = {
    r"\b(?:to|through|thru|till|until)\b|~": "-",
    r"\b(?:weekdays?|workdays?)\b": "mon-fri",
    r"\bweekends?\b": "sat-sun",
    r"\b(?:daily|every ?day)\b": "mon-sun",
    r"(?<=day)s\b": "",
    r"\bnoon\b": "12pm",
    r"\bmidnight\b": "12am",
    r"\b(?:and|from|on)\b|[,;&/]|(?<=[a-z]):": " ",
    r" *- *": "-",
}
_NAME = rf"(?:{WEEKDAY}|mo|tu|we|th|fr|sa|su)\b"
_TIME = r"(\d\d?)(?:[:.h]?([0-5]\d))?(?: ?([ap])m)?"
_DAYS_OR_HOURS = rf" *(?:({_NAME})(?:-({_NAME}))?|{_TIME}-{_TIME}(?![^ ]))"


@dataclass(frozen=True)
class WorkingHours:
    week: tuple[tuple[Stretch, ...], ...]
    """Each day's stretches in order, from Monday."""

    @staticmethod
    @lru_cache(maxsize=32)
    def parse(text: str, field: str = "working_hours") -> "WorkingHours":
        """Raises `invalid_arguments`. Hours that pass midnight run into the next day."""
        with refusing(field, text):
            return WorkingHours(tuple(tuple(_merged(day)) for day in _read_week(text)))

    def __str__(self) -> str:
        parts = []
        for stretches in dict.fromkeys(filter(None, self.week)):
            days = [day for day in range(7) if self.week[day] == stretches]
            hours = ",".join(f"{_clock(start)}-{_clock(end)}" for start, end in stretches)
            parts.append(f"{_runs(days)} {hours}")
        return "; ".join(parts)

    def intervals(self, start: datetime, end: datetime, zone: tzinfo) -> list[tuple[datetime, datetime]]:
        """The working time between two instants: in UTC, in order, and with no two intervals touching."""
        start, end = start.astimezone(UTC), end.astimezone(UTC)
        first, last = start.astimezone(zone).date(), end.astimezone(zone).date()
        found: list[tuple[datetime, datetime]] = []
        for day in (first + timedelta(days=offset) for offset in range((last - first).days + 1)):
            for opens, closes in self.week[day.weekday()]:
                begins, ends = max(start, _instant(day, opens, zone)), min(end, _instant(day, closes, zone))
                if begins >= ends:
                    continue
                if found and begins <= found[-1][1]:
                    found[-1] = (min(begins, found[-1][0]), max(ends, found[-1][1]))
                else:
                    found.append((begins, ends))
        return found


@lru_cache(maxsize=4096)
def _instant(day: date, minutes: int, zone: tzinfo) -> datetime:
    days, rest = divmod(minutes, _DAY)
    return wall_time(day + timedelta(days=days), time(*divmod(rest, 60)), zone).astimezone(UTC)


def _read_week(text: str) -> list[list[Stretch]]:
    week: list[list[Stretch]] = [[] for _ in range(7)]
    for days, stretches in _read_groups(text):
        if not stretches:
            raise Unreadable("some days have no hours", _EXAMPLE)
        for day in days or range(5):
            for start, end in stretches:
                week[day].append((start, min(end, _DAY)))
                if end > _DAY:
                    week[(day + 1) % 7].append((0, end - _DAY))
    return week


def _read_groups(text: str) -> list[tuple[list[int], list[Stretch]]]:
    """Each run of days, with the hours that follow it."""
    if len(text) > _MAX_TEXT_LENGTH:
        raise Unreadable("it is too long", _EXAMPLE)
    rest = plain(text)
    for spelling, usual in _SPELLINGS.items():
        rest = re.sub(spelling, usual, rest)
    groups: list[tuple[list[int], list[Stretch]]] = [([], [])]
    while rest := rest.strip():
        found = re.match(_DAYS_OR_HOURS, rest)
        if not found:
            raise Unreadable(f"“{rest.split()[0][:40]}” is neither days nor a range of hours", _EXAMPLE)
        rest = rest[found.end() :]
        if found[1]:
            if groups[-1][1]:
                groups.append(([], []))
            groups[-1][0].extend(weekday_run(found[1], found[2]))
        else:
            groups[-1][1].append(_stretch(found, groups[-1][1]))
    if len(groups) == 2 and not groups[0][0] and not groups[1][1]:
        return [(groups[1][0], groups[0][1])]  # The hours came first: "9-5 Mon-Thu".
    return groups


def _stretch(found: re.Match[str], earlier: list[Stretch]) -> Stretch:
    start, end = _minutes(*found.group(3, 4, 5)), _minutes(*found.group(6, 7, 8))
    half = _DAY // 2

    def may_be_afternoon(hour: str, am_or_pm: str | None) -> bool:
        return not am_or_pm and not hour.startswith("0") and int(hour) < 12

    # "9-12, 1-5", "1-5pm" and "9-5" are on a twelve-hour clock.
    follows = (
        bool(earlier) and start < earlier[-1][1] <= start + half and end <= half and start < earlier[-1][0]
    )
    if may_be_afternoon(found[3], found[5]) and (follows or (found[8] == "p" and start + half < end)):
        start += half
    if may_be_afternoon(found[6], found[8]) and end <= start < end + half:
        end += half
    if start >= _DAY or start == end:
        raise Unreadable(f"{found[0].strip()} is no length of time", "For a whole day, write 00:00-24:00.")
    if end < start < half and end:
        raise Unreadable(f"{found[0].strip()} ends before it starts", _EXAMPLE)
    return start, end if end > start else end + _DAY


def _minutes(hour: str, minute: str | None, am_or_pm: str | None) -> int:
    hours = int(hour) % 12 + (12 if am_or_pm == "p" else 0) if am_or_pm else int(hour)
    minutes = hours * 60 + int(minute or 0)
    if minutes > _DAY or (am_or_pm and int(hour) > 12):
        raise Unreadable("there is no such time of day", _EXAMPLE)
    return minutes


def _merged(stretches: list[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for start, end in sorted(stretches):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _runs(days: list[int]) -> str:
    runs = []
    for _, run in groupby(enumerate(days), lambda pair: pair[1] - pair[0]):
        names = [WEEKDAYS[day][:3] for _, day in run]
        runs.append(names[0] if len(names) == 1 else f"{names[0]}-{names[-1]}")
    return ",".join(runs)
