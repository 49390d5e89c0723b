"""Where a plain date begins and ends in the desk's zone. Instants are in UTC, where arithmetic is safe."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)


def day_of(moment: date, zone: tzinfo) -> date:
    return moment.astimezone(zone).date() if isinstance(moment, datetime) else moment


def start_of(moment: date, zone: tzinfo) -> datetime:
    instant = moment if isinstance(moment, datetime) else datetime.combine(moment, time(), zone)
    return instant.astimezone(UTC)


def end_of(moment: date, zone: tzinfo) -> datetime:
    """A plain date lasts until its day is over."""
    return start_of(moment if isinstance(moment, datetime) else moment + DAY, zone)


def minutes_between(start: datetime, end: datetime) -> int:
    return (end - start) // MINUTE
