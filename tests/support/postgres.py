"""A real PostgreSQL on loopback."""

import os
import shutil
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.support import missing
from tests.support.ports import free_port

# PostgreSQL will not run as root.
_USER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


class Postgres:
    def __init__(self, initdb, folder, options):
        self.port = free_port()
        self._initdb, self._folder = Path(initdb), folder
        self._options = f"-p {self.port} -h 127.0.0.1 -k {folder} {options}"
        self._run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self):
        self._run("pg_ctl", "-w", "-l", f"{self._folder}/log", "-o", self._options, "start")

    def stop(self):
        """As in a crash."""
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")

    def new_database(self, options=""):
        name = f"test_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name} {options}")
        return f"postgresql+psycopg://test@127.0.0.1:{self.port}/{name}"

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, sql):
        with psycopg.connect(f"postgresql://test@127.0.0.1:{self.port}/postgres", autocommit=True) as server:
            server.execute(sql)

    def _run(self, program, *arguments):
        command = [self._initdb.with_name(program), "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, check=True, user=_USER, cwd=self._folder, stdout=subprocess.DEVNULL)


@contextmanager
def running_postgres(options="-c fsync=off"):
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        missing("PostgreSQL's initdb is not installed.")
    with tempfile.TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)
        server = Postgres(initdb, folder, options)
        server.start()
        try:
            yield server
        finally:
            server.stop()


def wait_for_writers(url, count=1):
    """Until this many transactions wait for their turn to write."""
    waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    deadline = time.monotonic() + 60
    with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
        while connection.execute(waiting).fetchone()[0] < count:
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database. It is dropped at once, since that is slow when it has reached the disk."""
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """Where a store may be, once for each database."""
    return tmp_path / "store.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
