"""The unprivileged account that the services run under when Weilu is started as root."""

import os
import pwd
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from config.home import SetupError

CANDIDATES = ("weilu", "nobody")


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    gid: int

    def can_enter(self, folder: Path) -> bool:
        """Judged by the part of the path that exists."""
        return all(self._may_search(step.stat()) for step in (folder, *folder.parents) if step.exists())

    def take(self, folder: Path) -> None:
        """Make this account the owner of a folder of ours, as after it was copied or restored by root."""
        if folder.stat().st_uid != self.uid:
            # The folder itself comes last, so that an interrupted run is repeated.
            for path in (*folder.rglob("*"), folder):
                os.chown(path, self.uid, self.gid, follow_symlinks=False)

    def _may_search(self, status: os.stat_result) -> bool:
        if status.st_uid == self.uid:
            return bool(status.st_mode & stat.S_IXUSR)
        return bool(status.st_mode & (stat.S_IXGRP if status.st_gid == self.gid else stat.S_IXOTH))


def service_account() -> Account | None:
    """None for an ordinary user, who runs the services as herself."""
    if os.geteuid() != 0:
        return None
    for name in CANDIDATES:
        try:
            entry = pwd.getpwnam(name)
        except KeyError:
            continue
        return Account(name, entry.pw_uid, entry.pw_gid)
    raise SetupError("PostgreSQL will not run as root. Add an account for it: useradd --system weilu")


def unprivileged() -> dict[str, Any]:
    """Arguments for subprocess.Popen that drop root and keep our secrets out of the service's environment."""
    options: dict[str, Any] = {"env": {"PATH": os.defpath, "LC_ALL": "C"}, "umask": 0o077}
    if account := service_account():
        options |= {"user": account.uid, "group": account.gid, "extra_groups": []}
    return options
