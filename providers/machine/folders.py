"""Where downloaded programs and models are kept."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """Not created here. Root gets a system folder, which PostgreSQL's unprivileged user can reach."""
    if chosen := os.environ.get("WEILU_CACHE"):
        return Path(chosen).expanduser().absolute()
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        return Path("/var/cache/weilu")
    return platformdirs.user_cache_path("weilu")
