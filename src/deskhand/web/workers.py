"""Running a hosted server: workers that share a socket and a database, and nothing else."""

import atexit
import gc
import logging
import os
import signal
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from deskhand.desk import Desk
from deskhand.desk.cpu_affinity import keep_threads_on_one_core
from deskhand.hosting.manage_accounts import all_accounts
from deskhand.settings.hosting import Hosting
from deskhand.web import logs
from deskhand.web.app import create_app
from deskhand.web.listener import HTTP_PARSER, KEEP_ALIVE_SECONDS, address_of, listen

SHUTDOWN_SECONDS = 20
_HEALTH_CHECK_SECONDS = 60
_PLANS_CHECK_SECONDS = 30


def run_workers(
    hosting: Hosting, host: str, port: int | None, workers: int, announce: Callable[[str], None]
) -> None:
    """Until SIGTERM or Ctrl-C. Requests that are under way are then finished, and no more are taken."""
    # A provider's SDK reads these by itself, and would send them with a user's request.
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_"))]:
        del os.environ[name]
    config = uvicorn.Config(
        partial(_worker, hosting),
        factory=True,
        workers=workers,
        log_config=logs.CONFIG,
        http=HTTP_PARSER,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_worker_healthcheck=_HEALTH_CHECK_SECONDS,
    )
    with listen(host, port, hosting.public_url) as listener:
        with Desk(hosting) as desk:
            desk.executor.store.open()  # So that a database that cannot be used stops the start.
        announce(address_of(listener))
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, [listener]).run()


def _worker(hosting: Hosting) -> ASGIApp:
    logging.captureWarnings(True)
    # A laptop loads the SDK when asked. A busy server would be so slow at it that a client's probe gave up.
    import_module("deskhand.mcp.server")
    import_module("deskhand.web.oauth.endpoints")
    desk = Desk(hosting)
    desk.readings.can_outlast_calls = True
    running = ExitStack()
    atexit.register(running.close)
    running.enter_context(desk)
    running.enter_context(desk.plan_sender.keeping_up(_PLANS_CHECK_SECONDS, partial(_enabled_owners, desk)))
    app = create_app(desk, hosting.public_url)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, partial(_stop, app, signal.getsignal(number)))
    keep_threads_on_one_core()
    gc.freeze()  # What is loaded by now stays, so the collector need not walk it again.
    desk.executor.log.info("worker started")
    return logs.RequestLog(app, frozenset(desk.executor.catalog.tools))


def _enabled_owners(desk: Desk) -> list[str]:
    return [account.desk for account in all_accounts(desk.executor.store) if not account.disabled]


def _stop(app: FastAPI, stop_server: Any, number: int, frame: FrameType | None) -> None:
    """The server waits for every response to end, and a stream of events has to be told to."""
    app.state.is_stopping = True
    stop_server(number, frame)
