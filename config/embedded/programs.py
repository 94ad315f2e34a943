"""The private prefix that holds PostgreSQL and Valkey, fetched on first use."""

import os
from pathlib import Path

from config.embedded import processes
from config.embedded.account import service_account
from config.embedded.locks import lock, try_lock
from config.home import SetupError
from providers.folders import cache_dir

POSTGRES_MAJOR = 18
VALKEY_MAJOR = 9
PACKAGES = (f"postgresql {POSTGRES_MAJOR}.*", f"valkey-server {VALKEY_MAJOR}.*")
SYSTEM_CACHE = Path("/var/cache/weilu")


def program(name: str) -> Path:
    prefix = _prefix()
    if not (prefix / "installed").exists():
        _install(prefix)
    return prefix / "bin" / name


def _prefix() -> Path:
    folder = cache_dir().resolve() / "programs"
    # PostgreSQL finds its own files by their full path, so its account has to be able to walk there.
    account = service_account()
    if account and not account.can_enter(folder):
        folder = SYSTEM_CACHE / "programs"
        if not account.can_enter(folder):
            # This folder is Weilu's own, and was made under a strict umask.
            SYSTEM_CACHE.chmod(0o755)
    return folder / f"postgresql-{POSTGRES_MAJOR}-valkey-{VALKEY_MAJOR}"


def _install(prefix: Path) -> None:
    guard = prefix.with_name(f"{prefix.name}.lock")
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        held = try_lock(guard)
        if held is None:
            processes.say("Waiting for another Weilu to finish downloading PostgreSQL and Valkey...")
            held = lock(guard)
        with held:
            if not (prefix / "installed").exists():
                _download(prefix, held.fileno())
                (prefix / "installed").touch()
    except OSError as error:
        raise SetupError(f"Cannot install PostgreSQL and Valkey in {prefix.parent}: {error.strerror}.") from None
    finally:
        os.umask(umask)


def _download(prefix: Path, guard: int) -> None:
    processes.say(f"Downloading PostgreSQL {POSTGRES_MAJOR} and Valkey {VALKEY_MAJOR} into {prefix} (once only)...")
    child = processes.spawn("config.embedded.download", str(prefix), *PACKAGES, inherit=[guard], output=2)
    try:
        failed = child.wait()
    finally:
        processes.stop(child)
    if failed:
        raise SetupError(
            "Could not download PostgreSQL and Valkey. Check the network and run the command again. "
            "WEILU_CONDA_CHANNEL can name a mirror of conda-forge; DATABASE_URL and REDIS_URL, servers of your own."
        )
