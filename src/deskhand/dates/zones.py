"""Finding a time zone by name, and turning a wall-clock time into an instant."""

import re
import unicodedata
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

# People write EST in July and mean the time in New York, so an abbreviation stands for its region.
# CST and IST are left out: each names several regions.
_OTHER_NAMES = {
    "America/New_York": "et, est, edt, eastern, nyc, ny, boston, washington",
    "America/Chicago": "ct, cdt, central",
    "America/Denver": "mt, mst, mdt, mountain",
    "America/Los_Angeles": "pt, pst, pdt, pacific, la, san francisco, seattle, california",
    "Europe/London": "bst, uk",
    "Europe/Berlin": "cet, cest, central european",
    "Asia/Shanghai": "beijing, china",
    "Asia/Kolkata": "india, delhi, new delhi, mumbai",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest, aedt",
    "UTC": "z, gmt",
}
_REGIONS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
# "9am Christmas" is not a time on Christmas Island.
_OTHER_MEANINGS = ("/Christmas", "/Easter", "/Reunion", "/Wake", "/Center", "/North", "/South", "/West")
_NOT_PLACES = {"localtime", "Factory"}
_OFFSET = r"(?:utc|gmt)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?"


def named_zone(name: str) -> ZoneInfo | None:
    """The zone with this IANA name, city or abbreviation, in any letter case."""
    key = _zone_keys().get(_folded(name))
    return ZoneInfo(key) if key else None


def zone_or_offset(name: str) -> tzinfo | None:
    """Like `named_zone`, but also reads a fixed offset such as `utc+8`."""
    if found := re.fullmatch(_OFFSET, _folded(name)):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    return named_zone(name)


def zone_names() -> list[str]:
    return sorted(set(_zone_keys().values()))


@cache
def system_zone() -> ZoneInfo:
    """This machine's zone, or UTC if that cannot be read."""
    from tzlocal import get_localzone

    try:
        with warnings.catch_warnings(action="ignore"):
            return get_localzone()
    except (LookupError, ValueError, OSError):
        return ZoneInfo("UTC")


def wall_time(day: date, clock: time, zone: tzinfo) -> datetime:
    """When the zone's clocks show this time.

    A time that a clock change skips moves on by the length of the gap. One that occurs twice is the first.
    """
    return datetime.combine(day, clock, zone).replace(fold=0).astimezone(UTC).astimezone(zone)


@lru_cache(maxsize=2048)
def day_start(day: date, zone: tzinfo) -> datetime:
    """The first instant of a local day, in UTC."""
    return wall_time(day, time.min, zone).astimezone(UTC)


@lru_cache(maxsize=2048)
def day_end(day: date, zone: tzinfo) -> datetime:
    """The first instant after a local day, in UTC."""
    return day_start(day + timedelta(days=1), zone)


def _folded(name: str) -> str:
    letters = (each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return " ".join("".join(letters).casefold().replace("_", " ").split())


@cache
def _zone_keys() -> dict[str, str]:
    keys = sorted(available_timezones() - _NOT_PLACES, reverse=True)
    cities = {
        _folded(key.rpartition("/")[2]): key
        for key in keys
        if key.startswith(_REGIONS) and not key.endswith(_OTHER_MEANINGS)
    }
    others = {name: key for key, names in _OTHER_NAMES.items() for name in names.split(", ")}
    return cities | {_folded(key): key for key in keys} | others
