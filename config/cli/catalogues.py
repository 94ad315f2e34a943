"""Compiles translations without gettext: for a checkout when it runs, and for a wheel when it is built."""

import os
import tempfile
from pathlib import Path

import polib


def stale_catalogues(source: Path, target: Path) -> dict[Path, Path]:
    """Each .po under `source` that is newer than its .mo under `target`, with that .mo."""
    pairs = {po: target / po.relative_to(source).with_suffix(".mo") for po in source.glob("*/LC_MESSAGES/*.po")}
    return {po: mo for po, mo in pairs.items() if not mo.exists() or mo.stat().st_mtime_ns < po.stat().st_mtime_ns}


def compile_catalogues(source: Path, target: Path) -> None:
    for po, mo in stale_catalogues(source, target).items():
        compiled = polib.pofile(str(po)).to_binary()
        mo.parent.mkdir(parents=True, exist_ok=True)
        # Replaced in one step, because another process may be reading it.
        with tempfile.NamedTemporaryFile(dir=mo.parent, suffix=".mo", delete=False) as draft:
            draft.write(compiled)
        os.chmod(draft.name, 0o644)
        os.replace(draft.name, mo)
