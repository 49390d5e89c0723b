"""A destination's way to its service."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from deskhand.integrations.access import Access
from deskhand.integrations.addresses import origin_of
from deskhand.integrations.http import Client, Limits, Reply
from deskhand.toolkit import Session

CALL = Limits(seconds=60, megabytes=32)
UPLOAD = Limits(seconds=900, megabytes=8)

_MOST_LOGGED = 2_000


@dataclass(frozen=True)
class Line:
    session: Session
    access: Access

    def request(
        self,
        method: str,
        address: str,
        headers: Mapping[str, str] | None = None,
        *,
        with_key: bool = True,
        **body: Any,
    ) -> Reply:
        """One request, as `Client.request` makes it. A key that the answer echoes is taken out of it."""
        limits = UPLOAD if body.keys() & {"files", "content"} else CALL
        redact = self.access.redactor()
        with self.access.client(limits) if with_key else Client(limits) as client:
            reply = client.request(method, address, headers, **body)
        return replace(reply, body=redact(_unescaped(reply.body)).encode(errors="replace"))

    def log(self, reply: Reply) -> None:
        """Keep an unwanted answer for the person. What a service says goes into no message."""
        said = reply.body.decode()[:_MOST_LOGGED]

        logging.getLogger("deskhand").info(
            "%s answered HTTP %s: %r", origin_of(reply.url), reply.status, said
        )


def json_of(reply: Reply) -> Any:
    """`None` if the answer is not JSON."""
    try:
        return json.loads(reply.body)
    except (ValueError, RecursionError):
        return None


def _unescaped(body: bytes) -> str:
    """JSON may spell a key with escapes, as PHP does a slash."""
    try:
        return json.dumps(json.loads(body), ensure_ascii=False)
    except (ValueError, RecursionError):
        return body.decode(errors="replace")
