"""The embedded broker: on loopback, behind a generated password, and in memory only, since it holds no authority."""

import signal
import socket

from config.embedded.programs import program
from config.embedded.service import LOOPBACK, Launch
from config.home import stored_secret

PASSWORD_FILE = "valkey_password"


class Valkey:
    title = "Valkey"
    program = "valkey-server"
    variable = "REDIS_URL"
    stop_signal = signal.SIGTERM

    def prepare(self, port: int, guard: int) -> Launch:
        # On standard input, because anyone on the machine can read a command line.
        settings = f'bind {LOOPBACK}\nport {port}\nrequirepass {stored_secret(PASSWORD_FILE)}\nsave ""\n'
        return Launch([str(program(self.program)), "-"], standard_input=settings)

    def url(self, port: int) -> str:
        return f"redis://:{stored_secret(PASSWORD_FILE)}@{LOOPBACK}:{port}/0"

    def answers(self, port: int) -> bool:
        try:
            with socket.create_connection((LOOPBACK, port), timeout=3) as connection:
                connection.sendall(f"AUTH {stored_secret(PASSWORD_FILE)}\r\n".encode())
                return connection.recv(16).startswith(b"+OK")
        except OSError:
            return False
