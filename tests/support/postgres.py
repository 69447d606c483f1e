"""A real PostgreSQL on loopback. A test asks for `database_url`."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.needs import missing_tool

PASSWORD = "test-only-password"


def find_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not initdb:
        missing_tool("PostgreSQL is not installed: apt-get install postgresql")
    return Path(initdb).resolve().parent


class Postgres:
    def __init__(self):
        self._programs = find_programs()
        self._names = (f"test{number}" for number in itertools.count())
        # The server refuses to run as root, and another user can't enter pytest's own folders.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._home = Path(tempfile.mkdtemp(prefix="roundtable-postgres-"))
        if self._user:
            shutil.chown(self._home, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (self._home / "password").write_text(PASSWORD)
        (self._home / "password").chmod(0o644)
        self._run("initdb", "-U", "test", "-A", "password", "--pwfile=password", "--no-sync", "--no-locale")
        with (self._home / "data/postgresql.conf").open("a") as settings:
            # Without fsync a commit still survives any kill; only a power cut would lose it.
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\nunix_socket_directories = ''\n"
                "fsync = off\nshared_buffers = 16MB\n"
            )
        self.running = False

    def start(self):
        if not self.running:
            self._run("pg_ctl", "start", "--wait", "--log=log")
            self.running = True

    def stop(self):
        if self.running:
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")
            self.running = False

    def remove(self):
        self.stop()
        shutil.rmtree(self._home)

    def url(self, database):
        return f"postgres://test:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        self.start()
        name = next(self._names)
        sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._home, user=self._user, check=True, stdout=subprocess.DEVNULL)


def sql(url, statement, *params):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, params or None)
        return cursor.fetchall() if cursor.description else None


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def database_url(postgres):
    return postgres.new_database()
