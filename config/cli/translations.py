"""Keeps a checkout's compiled translations up to date."""

import hashlib
import os
from contextlib import suppress

from config.cli.catalogues import compile_catalogues, stale_catalogues
from config.home import assets
from providers.machine.folders import cache_dir


def compile_translations() -> None:
    """A read-only checkout gets a mirror in the cache: links to its templates and static files, and the catalogues."""
    source = assets()
    locale = source / "locale"
    stale = stale_catalogues(locale, locale)
    if all(os.access(compiled.parent, os.W_OK) for compiled in stale.values()):
        compile_catalogues(locale, locale)
        return
    mirror = cache_dir() / "assets" / hashlib.sha256(bytes(source)).hexdigest()[:16]
    compile_catalogues(locale, mirror / "locale")
    for name in ("templates", "static"):
        with suppress(FileExistsError):
            (mirror / name).symlink_to(source / name)
    os.environ["WEILU_ASSETS"] = str(mirror)
