"""The embedded PostgreSQL: on loopback, behind a generated password, with its data in the state folder."""

import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import psycopg

from config.embedded.account import service_account, unprivileged
from config.embedded.programs import POSTGRES_MAJOR, program
from config.embedded.service import LOOPBACK, Launch
from config.home import SetupError, make_home, stored_secret
from providers.machine.processes import say

PASSWORD_FILE = "postgres_password"
SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    # A failed statement and its row would put people's words in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
    "io_method": "sync",
    "jit": "off",
    # Every query is about one elder. Costed for spinning disks, it would scan everyone,
    # and starting a parallel worker takes longer than the query.
    "random_page_cost": "1.1",
    "max_parallel_workers_per_gather": "0",
}
INITDB_OPTIONS = (
    "--username=postgres",
    "--auth=reject",
    "--encoding=UTF8",
    "--locale=C",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
)


@dataclass
class Postgres:
    durable: bool = True

    title = "PostgreSQL"
    program = "postgres"
    variable = "DATABASE_URL"
    stop_signal = signal.SIGINT  # its "fast" shutdown, which waits for no client

    def prepare(self, port: int, guard: int) -> Launch:
        server = program("postgres")
        data = make_home() / "postgres"
        if not data.exists():
            self._create(data, guard)
        _check_version(data)
        _secure(data)
        # No server of ours is alive, but its old process id may be someone else's by now.
        (data / "postmaster.pid").unlink(missing_ok=True)
        if not (make_home() / PASSWORD_FILE).exists():
            _alone(data, guard, f"ALTER ROLE weilu PASSWORD '{stored_secret(PASSWORD_FILE)}'")
        settings = SETTINGS | {"port": str(port), "fsync": "on" if self.durable else "off"}
        options = [f"--{name}={value}" for name, value in settings.items()]
        return Launch([str(server), "-D", _as_seen_from_within(data), *options], folder=str(data))

    def url(self, port: int) -> str:
        return f"postgresql://weilu:{stored_secret(PASSWORD_FILE)}@{LOOPBACK}:{port}/weilu"

    def answers(self, port: int) -> bool:
        try:
            psycopg.connect(self.url(port), connect_timeout=3).close()
        except psycopg.OperationalError:
            return False
        return True

    def _create(self, data: Path, guard: int) -> None:
        """Built beside its place and then moved there, so that an interrupted start leaves nothing half made."""
        say("Creating the database...")
        draft = data.with_name("postgres.new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        _secure(draft)
        options = [*INITDB_OPTIONS, *([] if self.durable else ["--no-sync"])]
        _run(draft, guard, ["initdb", "-D", _as_seen_from_within(draft), *options])
        # The superuser has no way in from outside.
        (draft / "pg_hba.conf").write_text(f"host all weilu {LOOPBACK}/32 scram-sha-256\n")
        _alone(
            draft,
            guard,
            f"CREATE ROLE weilu LOGIN CREATEDB PASSWORD '{stored_secret(PASSWORD_FILE)}'",
            "CREATE DATABASE weilu OWNER weilu",
        )
        draft.rename(data)


def _as_seen_from_within(folder: Path) -> str:
    """The path to a folder for a server process that is started inside it.

    As root, the state folder is closed to the server's account, as /root or a mktemp folder above it may be.
    The process enters before it drops root, and names the folder by the kernel's link to its working
    directory, so that no permission has to be loosened.
    """
    account = service_account()
    if account is None:
        return str(folder)
    if not Path("/proc/self/cwd").exists():
        raise SetupError("As root, the embedded database needs Linux. Run Weilu as an ordinary user.")
    return "/proc/self/cwd"


def _secure(folder: Path) -> None:
    folder.chmod(0o700)
    if account := service_account():
        account.take(folder)


def _check_version(data: Path) -> None:
    try:
        version = (data / "PG_VERSION").read_text().strip()
    except FileNotFoundError:
        raise SetupError(f"{data} holds no PostgreSQL database. Restore it from a backup, or move it away.") from None
    if version != str(POSTGRES_MAJOR):
        raise SetupError(f"{data} was made by PostgreSQL {version}, and this Weilu runs PostgreSQL {POSTGRES_MAJOR}.")


def _alone(data: Path, guard: int, *statements: str) -> None:
    """Run SQL as the superuser, with no server listening."""
    options = ["--exit_on_error=on", "--log_min_error_statement=panic"]
    command = ["postgres", "--single", "-D", _as_seen_from_within(data), *options, "postgres"]
    _run(data, guard, command, "".join(f"{statement}\n" for statement in statements))


def _run(folder: Path, guard: int, command: list[str], standard_input: str = "") -> None:
    result = subprocess.run(
        [program(command[0]), *command[1:]],
        cwd=folder,
        input=standard_input.encode(),
        capture_output=True,
        pass_fds=[guard],
        **unprivileged(),
    )
    if result.returncode:
        raise SetupError(f"Could not set up the database in {folder}:\n{result.stderr.decode(errors='replace')}")
