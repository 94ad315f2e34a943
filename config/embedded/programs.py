"""The private prefix that holds PostgreSQL and Valkey, fetched on first use."""

from pathlib import Path

from config.embedded.account import service_account
from config.home import SetupError
from providers.machine import programs
from providers.machine.folders import cache_dir

POSTGRES_MAJOR = 18
VALKEY_MAJOR = 9
PACKAGES = (f"postgresql {POSTGRES_MAJOR}.*", f"valkey-server {VALKEY_MAJOR}.*")
SYSTEM_CACHE = Path("/var/cache/weilu")


def program(name: str) -> Path:
    try:
        return programs.require(_prefix(), PACKAGES, "PostgreSQL and Valkey") / "bin" / name
    except programs.NotInstalled as error:
        raise SetupError(f"{error} DATABASE_URL and REDIS_URL can name servers of your own.") from None


def client_program(name: str, major: int) -> Path:
    """For a server of any version: what one version of pg_dump writes, an older server may not read."""
    if major == POSTGRES_MAJOR:
        return program(name)
    prefix = cache_dir() / "programs" / f"postgresql-{major}"
    try:
        return programs.require(prefix, [f"postgresql {major}.*"], f"PostgreSQL {major}'s programs") / "bin" / name
    except programs.NotInstalled as error:
        raise SetupError(str(error)) from None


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
