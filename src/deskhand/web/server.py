"""Running the app for one desk."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from deskhand.desk import Desk
from deskhand.desk.accounts.links import new_link
from deskhand.toolkit import tokens
from deskhand.web.app import create_app
from deskhand.web.listening import LOOPBACK, SECONDS_TO_KEEP_ALIVE, address_of, listen
from deskhand.web.watching import watch_drafts


class RunningServer:
    def __init__(self, desk: Desk, address: str) -> None:
        self.address = address
        self.links: list[str] = []
        self._desk = desk

    def link(self, *, single_use: bool) -> str:
        """An address that signs the person in, until the server stops.

        One that is handed to a browser is for a single use, since other users can see a command line.
        """
        code = new_link(self._desk.executor.store, single_use=single_use)
        self.links.append(code)
        return f"{self.address}#link={code}"


@contextmanager
def serving(
    desk: Desk, port: int | None = None, *, host: str = LOOPBACK, public_url: str | None = None
) -> Iterator[RunningServer]:
    """Serve in the background."""
    desk.executor.start()
    app, stop = create_app(desk, public_url), threading.Event()
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        timeout_keep_alive=SECONDS_TO_KEEP_ALIVE,
    )
    server = uvicorn.Server(config)
    with listen(host, port, public_url) as listener:
        running = RunningServer(desk, f"{public_url}/" if public_url else address_of(listener))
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
            with desk.executor.store.transaction(desk.owner, writable=True) as tx:
                for code in running.links:
                    tokens.revoke(tx, code)
                tx.commit()
