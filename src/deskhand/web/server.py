"""Running the app for one desk."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import uvicorn

from deskhand.desk import Desk
from deskhand.desk.running_app import IN_A_WINDOW, announcing
from deskhand.hosting.sign_in_links import new_link
from deskhand.planning.reminders.tables import OPEN_PAGES
from deskhand.toolkit.auth import tokens
from deskhand.web.app import create_app
from deskhand.web.listener import HTTP_PARSER, KEEP_ALIVE_SECONDS, LOOPBACK, address_of, listen
from deskhand.web.watcher import watching

# From accepting a connection to handing it to uvicorn.
_LOOP_TURNS_TO_ACCEPT = 3


class _ClosingServer(uvicorn.Server):
    """Closes every connection. In a process that goes on, one that is left is never answered again."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn tells only the connections that it knows of, and so misses one that is being accepted.
        for listener in sockets or ():
            with suppress(NotImplementedError):
                asyncio.get_running_loop().remove_reader(listener)
        for _ in range(_LOOP_TURNS_TO_ACCEPT):
            await asyncio.sleep(0)
        await super().shutdown(sockets)
        for overdue in list(self.server_state.connections):
            overdue.transport.abort()
        await asyncio.sleep(0)


class RunningServer:
    def __init__(self, desk: Desk, address: str) -> None:
        self.address = address
        self.links: list[str] = []
        self.desk = desk

    def link(self, *, single_use: bool) -> str:
        """An address that signs the person in, until the server stops.

        One that is handed to a browser is for a single use, since other users can see a command line.
        """
        code = new_link(self.desk.executor.store, single_use=single_use)
        self.links.append(code)
        return f"{self.address}#link={code}"


@contextmanager
def serving(
    desk: Desk,
    port: int | None = None,
    *,
    host: str = LOOPBACK,
    public_url: str | None = None,
    in_browser: bool = True,
) -> Iterator[RunningServer]:
    """Serve in the background. Agents are given links to it only if the person signs in with a browser."""
    desk.executor.start()
    app = create_app(desk, public_url)
    config = uvicorn.Config(
        app,
        log_level="error",
        loop="asyncio",  # `_ClosingServer` counts on how this one accepts connections.
        http=HTTP_PARSER,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
    )
    server = _ClosingServer(config)
    with listen(host, port, public_url) as listener, ExitStack() as watchers:
        running = RunningServer(desk, f"{public_url}/" if public_url else address_of(listener))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            watchers.enter_context(watching(desk))
            watchers.enter_context(desk.plan_sender.keeping_up())
            with announcing(desk.path, running.address if in_browser else IN_A_WINDOW):
                yield running
        finally:
            app.state.is_stopping = server.should_exit = True
            watchers.close()
            thread.join()
            with desk.executor.store.transaction(desk.owner, writable=True) as tx:
                for code in running.links:
                    tokens.revoke(tx, code)
                tx.delete_all(OPEN_PAGES)  # Those of another server report again within a minute.
                tx.commit()
