"""What goes to, and comes from, a server that speaks OpenAI's protocol and is not OpenAI."""

import re
from collections.abc import AsyncIterator

import httpx2

from deskhand import __version__

_EVENT = re.compile(rb"[\r\n]data:")
_END = re.compile(rb'[\r\n]data: ?\[DONE\]|"finish_reason":\s{0,8}"[^"]')
# The SDK passes over these two forms of an error.
_ERROR = re.compile(rb'[\r\n](error:|data: ?\{ ?"object": ?"error")')
_LONGEST_END = 32


def watch(http: httpx2.AsyncClient, key: str | None) -> None:
    async def only_own_headers(request: httpx2.Request) -> None:
        """The SDK adds what the environment holds for OpenAI: an organization, a project, any header."""
        request.headers = httpx2.Headers(
            {
                "Host": request.url.netloc.decode("ascii"),
                "User-Agent": f"deskhand/{__version__}",
                "Accept": "application/json, text/event-stream",
                "Accept-Encoding": "identity",
                "Content-Type": "application/json",
                "Content-Length": str(len(request.content)),
            }
            | ({"Authorization": f"Bearer {key}"} if key else {})
        )

    async def require_an_end(response: httpx2.Response) -> None:
        is_plain = response.headers.get("Content-Encoding", "identity") == "identity"
        if response.is_success and is_plain and isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Ended(response.stream)

    http.event_hooks = {"request": [only_own_headers], "response": [require_an_end]}


class _Ended(httpx2.AsyncByteStream):
    """Some servers end with a finish reason and some with `[DONE]`. A stream with neither was cut off.

    What has no event at all is no stream, such as the web page at a mistaken address.
    """

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        recent, has_begun, has_ended = b"\n", False, False
        async for chunk in self._stream:
            recent = recent[-_LONGEST_END:] + chunk
            if _ERROR.search(recent):
                raise httpx2.RemoteProtocolError("The stream ended in an error.")
            has_begun = has_begun or _EVENT.search(recent) is not None
            has_ended = has_ended or _END.search(recent) is not None
            yield chunk
        if has_begun and not has_ended:
            raise httpx2.RemoteProtocolError("The stream stopped before its end.")

    async def aclose(self) -> None:
        await self._stream.aclose()
