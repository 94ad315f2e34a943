"""The parent of one server. It stops the server once no command holds a lease on it, even if they were killed."""

import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

from config.embedded.account import unprivileged
from config.embedded.locks import lock


def main() -> None:
    order = json.load(sys.stdin)
    server = subprocess.Popen(
        order["command"], cwd=order["folder"], stdin=subprocess.PIPE, pass_fds=[order["guard"]], **unprivileged()
    )
    Path(order["pid_file"]).write_text(str(server.pid))

    def stop_when_unused() -> None:
        # Held until this process ends, so that a newcomer waits and then starts afresh.
        with lock(Path(order["users"])):
            server.send_signal(order["stop_signal"])
            threading.Event().wait()

    signal.signal(signal.SIGTERM, lambda *_: server.send_signal(order["stop_signal"]))
    threading.Thread(target=stop_when_unused, daemon=True).start()
    server.communicate(order["standard_input"].encode())


if __name__ == "__main__":
    main()
