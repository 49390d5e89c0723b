"""Days and instants in the desk's zone. Instants are kept in UTC, where arithmetic is safe."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from deskhand.dates.zones import day_end, day_start, wall_time
from deskhand.settings.clock import DeskTime
from deskhand.settings.values import settings_of
from deskhand.toolkit import Transaction

DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Span = tuple[datetime, datetime]

iso, words = DeskTime().iso, DeskTime().words


def day_of(moment: date, zone: tzinfo) -> date:
    return moment.astimezone(zone).date() if isinstance(moment, datetime) else moment


def start_of(moment: date, zone: tzinfo) -> datetime:
    return moment.astimezone(UTC) if isinstance(moment, datetime) else day_start(moment, zone)


def end_of(moment: date, zone: tzinfo) -> datetime:
    """A plain date lasts until its day is over."""
    return moment.astimezone(UTC) if isinstance(moment, datetime) else day_end(moment, zone)


def at_same_time(day: date, like: datetime, zone: tzinfo) -> datetime:
    """The instant on `day` at which the clocks show what they showed at `like`."""
    return wall_time(day, like.astimezone(zone).time(), zone).astimezone(UTC)


def minutes_between(start: datetime, end: datetime) -> int:
    return (end - start) // MINUTE


@lru_cache(maxsize=4096)
def minute_number(moment: datetime) -> int:
    """Kept, since each check of a deadline asks for the same hundreds of times."""
    return minutes_between(EPOCH, moment)


def next_round_time(moment: datetime) -> datetime:
    """No block should start at 09:03."""
    return moment + (moment.replace(minute=0, second=0, microsecond=0) - moment) % (5 * MINUTE)


def span_words(tx: Transaction, start: datetime, end: datetime) -> str:
    """Such as `Tue 23 Mar 14:00-15:00`, or `Tue 23 Mar` for the whole day."""
    first, last = (moment.astimezone(settings_of(tx).zone) for moment in (start, end))
    if first < last and first.time() == last.time() == time.min:
        return " to ".join(words(tx, day) for day in dict.fromkeys([first.date(), last.date() - DAY]))
    until = f"-{last:%H:%M}" if last.date() == first.date() else f" to {time_words(last)}"
    return time_words(first) + until


def time_words(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b %H:%M}"
