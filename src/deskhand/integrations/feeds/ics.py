"""An iCalendar file, on this machine or at a web address."""

from collections.abc import Mapping
from pathlib import Path

from deskhand.integrations.access import Access
from deskhand.integrations.addresses import origin_of
from deskhand.integrations.calendars import file_stamp
from deskhand.integrations.feeds.outline import MOST_MEGABYTES, MOST_SECONDS, Fetched, outline
from deskhand.integrations.http import Limits, refusal_for
from deskhand.toolkit import Refusal

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_NOT_MODIFIED = 304


def read_file(address: str, version: str | None) -> Fetched | None:
    stamp = file_stamp(address)
    if stamp and stamp == version:
        return None
    path, limit = Path(address).expanduser(), MOST_MEGABYTES * 2**20
    try:
        # A pipe or a device might never end.
        if not path.is_file():
            raise _unreadable(path, "it is not a file" if stamp else "there is no such file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise _unreadable(path, error.strerror) from None
    if len(data) > limit:
        problem = f"{path.name} is larger than the limit of {MOST_MEGABYTES} MB."
        raise Refusal("too_large", problem, "Export fewer years.", field="url", limit=limit)
    return Fetched(outline(data, path.name), stamp)


def download(access: Access, version: str | None) -> Fetched | None:
    """A version is the header that asks "only if it has changed"."""
    headers = {"Accept": "text/calendar, */*;q=0.5"}
    if version:
        condition, _, value = version.partition(": ")
        headers[condition] = value
    with access.client(Limits(MOST_SECONDS, MOST_MEGABYTES)) as client:
        reply = client.request("GET", access.address, headers)
    if version and reply.status == _NOT_MODIFIED:
        return None
    if reply.status != 200:
        raise refusal_for(reply)
    redact = access.redactor()
    versions = (
        redact(f"{condition}: {reply.headers[name]}")
        for name, condition in _CONDITIONS.items()
        if name in reply.headers and reply.headers[name].isascii() and _can_tell(name, reply.headers)
    )
    return Fetched(outline(reply.body, origin_of(access.address), redact), next(versions, None))


def _can_tell(name: str, headers: Mapping[str, str]) -> bool:
    """A time in whole seconds cannot tell of a second change within the second of the answer."""
    return name == "etag" or headers[name] != headers.get("date")


def _unreadable(path: Path, reason: str | None) -> Refusal:
    problem = f"{path.name} cannot be read: {reason}."
    return Refusal("not_found", problem, "Check its path.", field="url")
