"""The server's socket."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import Final

from deskhand.settings.hosting import PUBLIC_URL
from deskhand.toolkit import Refusal

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 7437
# Longer than a proxy or a client keeps an idle connection, or it may send a request down one that is closing.
KEEP_ALIVE_SECONDS = 130
# Left to choose, uvicorn takes httptools if that is installed, and then reads headers of any size.
HTTP_PARSER: Final = "h11"

_BACKLOG = 2048


def listen(host: str, port: int | None, public_url: str | None) -> socket.socket:
    """With no port it takes the usual one. If that is taken and no proxy counts on it, any that is free."""
    try:
        address = ip_address(LOOPBACK if host == "localhost" else host)
    except ValueError:
        problem = f"--host: “{host[:80]}” is not an IP address."
        raise Refusal("invalid_arguments", problem, "Give one such as 127.0.0.1 or 0.0.0.0.") from None
    if not (address.is_loopback or public_url):
        problem = f"To listen on {address}, beyond this machine, the server must know its public address."
        next_step = f"Put it behind a TLS proxy, and set {PUBLIC_URL} to the proxy's https:// address."
        raise Refusal("invalid_arguments", problem, next_step, variable=PUBLIC_URL)
    if port is None and not public_url:
        with suppress(Refusal):
            return listen(host, DEFAULT_PORT, public_url)
        port = 0
    port = DEFAULT_PORT if port is None else port
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        listener = socket.create_server((str(address), port), family=family, backlog=_BACKLOG)
    except OSError as error:
        problem = f"Port {port} cannot be used ({error.strerror})."
        raise Refusal("unavailable", problem, "Choose another with --port.", retry=False) from None
    # Connections inherit this. Without it a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if listener.family == socket.AF_INET6 else f"http://{host}:{port}/"
