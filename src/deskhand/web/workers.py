"""Running a hosted server: workers that share a socket and a database, and nothing else."""

import logging
import signal
import socket
from functools import partial
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from deskhand.desk import Desk
from deskhand.settings.hosting import Hosting
from deskhand.web import logs
from deskhand.web.app import create_app

SECONDS_TO_FINISH = 20
_SECONDS_TO_ANSWER_A_PING = 60


def run_workers(hosting: Hosting, listener: socket.socket, workers: int) -> None:
    """Until SIGTERM or Ctrl-C. Requests that are under way are then finished, and no more are taken."""
    config = uvicorn.Config(
        partial(_worker, hosting),
        factory=True,
        workers=workers,
        log_config=logs.CONFIG,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
        timeout_worker_healthcheck=_SECONDS_TO_ANSWER_A_PING,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        Multiprocess(config, [listener]).run()


def _worker(hosting: Hosting) -> ASGIApp:
    desk = Desk(hosting)
    app = create_app(desk, hosting.public_url)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, partial(_stop, app, signal.getsignal(number)))
    desk.executor.log.info("worker started")
    logging.captureWarnings(True)
    return logs.RequestLog(app, frozenset(desk.executor.catalog.tools))


def _stop(app: FastAPI, stop_server: Any, number: int, frame: FrameType | None) -> None:
    """The server waits for every response to end, and a stream of events has to be told to."""
    app.state.is_stopping = True
    stop_server(number, frame)
