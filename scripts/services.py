"""PostgreSQL and Redis on loopback, for tests and benchmarks.

`python -m scripts.services COMMAND…` runs a command with their addresses in its environment.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import redis
from psycopg.sql import SQL

DATABASE_VARIABLE, REDIS_VARIABLE = "CARMEL_TEST_DATABASE_URL", "CARMEL_TEST_REDIS_URL"
REDIS_DATABASES = 1000
PASSWORD = "only for tests: @/#"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def program(name: str) -> str:
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or sys.exit(f"This needs {name}.")


class PostgreSQL:
    def __init__(self, folder: Path) -> None:
        self.port, self._folder = free_port(), folder
        self.url = f"postgres://carmel@127.0.0.1:{self.port}/postgres"
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        (folder / "password").write_text(PASSWORD)
        options = "-U carmel -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        self._run("initdb", "-D", "data", *options.split())

    def _run(self, name: str, *arguments: str) -> None:
        command = [program(name), *arguments]
        subprocess.run(
            command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder}"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def keep_tables_in(self, folder: Path) -> None:
        """Those of the databases that are made from now on."""
        folder.mkdir()
        if self._user:
            shutil.chown(folder, self._user)
        with psycopg.connect(self.url, password=PASSWORD, autocommit=True) as server:
            server.execute(SQL("CREATE TABLESPACE own LOCATION {}").format(str(folder)))
            server.execute("ALTER DATABASE template1 SET TABLESPACE own")

    def crash(self) -> None:
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")


class Redis:
    def __init__(self, folder: Path, options: Sequence[str]) -> None:
        self.port, self._folder, self._options = free_port(), folder, options

    def start(self) -> None:
        place = f"--bind 127.0.0.1 --port {self.port} --databases {REDIS_DATABASES}".split()
        command = [program("redis-server"), *self._options, *place]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.DEVNULL)

    def crash(self) -> None:
        self._process.kill()
        self._process.wait()


class Services:
    def __init__(self, postgresql: PostgreSQL, redis: Redis) -> None:
        self.postgresql, self.redis = postgresql, redis
        self.database_url = postgresql.url
        self.redis_url = f"redis://127.0.0.1:{redis.port}"

    def for_a_site(self) -> dict[str, str]:
        return new_site_settings(self.database_url, self.redis_url)


def new_site_settings(database_url: str, redis_url: str) -> dict[str, str]:
    """An empty database of each kind."""
    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(database_url, password=PASSWORD, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    number = redis.Redis.from_url(redis_url).incr("sites")
    return {
        "DATABASE_URL": f"{database_url.rpartition('/')[0]}/{name}",
        "PGPASSWORD": PASSWORD,
        "REDIS_URL": f"{redis_url}/{number}",
    }


@contextmanager
def running_services(redis_options: Sequence[str] = ("--save", "")) -> Iterator[Services]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        both = Services(PostgreSQL(folder), Redis(folder, redis_options))
        for each in (both.redis, both.postgresql):
            each.start()
            stack.callback(each.crash)
        yield both


if __name__ == "__main__":
    with running_services() as services:
        addresses = {DATABASE_VARIABLE: services.database_url, REDIS_VARIABLE: services.redis_url}
        sys.exit(
            subprocess.call(sys.argv[1:], env=os.environ | addresses | {"PGPASSWORD": PASSWORD})
        )
