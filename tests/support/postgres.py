"""A real PostgreSQL on loopback. A test asks for `database_url`."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from tests.support.needs import missing_tool

PASSWORD = "test-only-password"
# The servers refuse to run as root, and another user can't enter pytest's own folders.
USER = "postgres" if os.geteuid() == 0 else None


def find_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not initdb:
        missing_tool("PostgreSQL is not installed: apt-get install postgresql")
    return Path(initdb).resolve().parent


def new_home():
    home = Path(tempfile.mkdtemp(prefix="roundtable-postgres-"))
    if USER:
        shutil.chown(home, USER)
    return home


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Postgres:
    def __init__(self):
        self._programs = find_programs()
        self._names = (f"test{number}" for number in itertools.count())
        self._home, self.port = new_home(), unused_port()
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
        subprocess.run(command, cwd=self._home, user=USER, check=True, stdout=subprocess.DEVNULL)


def sql(url, statement, *params):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, params or None)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def pgbouncer(url, mode, sessions, **settings):
    """The URL of the same database behind a PgBouncer, which has so many sessions open and idle."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        missing_tool("PgBouncer is not installed: apt-get install pgbouncer")
    home, port, direct = new_home(), unused_port(), conninfo_to_dict(url)["port"]
    settings = {"pool_mode": mode, "default_pool_size": sessions, "auth_file": "users"} | settings
    (home / "users").write_text(f'"test" "{PASSWORD}"\n')
    (home / "settings").write_text(
        f"[databases]\n* = host=127.0.0.1 port={direct}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "log_connections = 0\nlog_disconnections = 0\n"
        + "".join(f"{name} = {value}\n" for name, value in settings.items())
    )
    with ExitStack() as running:
        running.callback(shutil.rmtree, home)
        process = subprocess.Popen([program, "settings"], cwd=home, user=USER, stderr=subprocess.PIPE)
        running.enter_context(process)
        running.callback(process.kill)
        assert any(b"process up" in line for line in process.stderr)
        pooled = url.replace(f":{direct}/", f":{port}/")
        with ExitStack() as clients:
            # Each holds a session until all have one. Statement mode allows no such transaction.
            for _ in range(sessions if mode != "statement" else 0):
                clients.enter_context(psycopg.connect(pooled)).execute("SELECT 1")
        yield pooled


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def database_url(postgres):
    return postgres.new_database()
