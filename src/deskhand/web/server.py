"""Running the app on loopback."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

import uvicorn

from deskhand.desk import Desk
from deskhand.toolkit import Refusal, tokens
from deskhand.toolkit.caller import LOCAL_OWNER
from deskhand.web.app import create_app
from deskhand.web.watching import watch_drafts

HOST = "127.0.0.1"
DEFAULT_PORT = 7437
SINGLE_USE_LINK_LIFETIME = timedelta(minutes=5)
LINK_LIFETIME = timedelta(days=30)


class RunningServer:
    def __init__(self, desk: Desk, port: int) -> None:
        self.address = f"http://{HOST}:{port}/"
        self.links: list[str] = []
        self._desk = desk

    def link(self, *, single_use: bool) -> str:
        """An address that signs the person in, until the server stops.

        One that is handed to a browser is for a single use, since other users can see a command line.
        """
        with self._desk.executor.store.transaction(LOCAL_OWNER, writable=True) as tx:
            if single_use:
                code = tokens.issue(tx, "single_use_link", lifetime=SINGLE_USE_LINK_LIFETIME)
            else:
                code = tokens.issue(tx, "link", lifetime=LINK_LIFETIME)
            tx.commit()
        self.links.append(code)
        return f"{self.address}#link={code}"


@contextmanager
def serving(desk: Desk, port: int | None = None) -> Iterator[RunningServer]:
    """Serve in the background. With no port it takes the usual one or, if that is taken, any that is free."""
    desk.executor.start()
    app, stop = create_app(desk), threading.Event()
    config = uvicorn.Config(
        app, log_level="error", access_log=False, server_header=False, timeout_graceful_shutdown=5
    )
    server = uvicorn.Server(config)
    with _listen(port) as listener:
        running = RunningServer(desk, listener.getsockname()[1])
        threads = [
            threading.Thread(target=server.run, args=([listener],), daemon=True),
            threading.Thread(target=watch_drafts, args=(desk, stop), daemon=True),
        ]
        for thread in threads:
            thread.start()
        try:
            yield running
        finally:
            app.state.is_stopping = server.should_exit = True
            stop.set()
            for thread in threads:
                thread.join()
            with desk.executor.store.transaction(LOCAL_OWNER, writable=True) as tx:
                for code in running.links:
                    tokens.revoke(tx, code)
                tx.commit()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(Refusal):
            return _listen(DEFAULT_PORT)
    try:
        listener = socket.create_server((HOST, port or 0))
    except OSError as error:
        problem = f"Port {port} cannot be used ({error.strerror})."
        raise Refusal("unavailable", problem, "Choose another with --port.", retry=False) from None
    # Connections inherit this. Without it a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
