"""Downloads models into the cache. A model's folder appears whole or not at all."""

import logging
import shutil
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from providers.local.catalogue import Model
from providers.machine.folders import cache_dir
from providers.ports import Unavailable

logger = logging.getLogger(__name__)
Report = Callable[[str], None]

RETRY_AFTER_SECONDS = 24 * 3600


def folder(model: Model) -> Path:
    return cache_dir() / "models" / model.folder


def present(model: Model) -> bool:
    return folder(model).is_dir()


def require(model: Model, report: Report = logger.info) -> Path:
    """The model's folder, downloaded first if need be."""
    if not present(model):
        try:
            folder(model).parent.mkdir(parents=True, exist_ok=True)
            with _lock(model, report):
                if not present(model):
                    _install(model, report)
        except OSError as error:
            raise Unavailable(
                f"Could not store {model.title} in {folder(model).parent}: {error.strerror}. "
                "Set WEILU_CACHE to a writable folder with 3 GB free."
            ) from error
    return folder(model)


def obtain(model: Model, report: Report = logger.info, *, retry: bool = False) -> bool:
    """For a model that Weilu can do without. A failure is remembered; `retry` tries again once it is a day old."""
    if present(model):
        return True
    marker = _beside(model, "unavailable")
    try:
        age = abs(time.time() - marker.stat().st_mtime)
    except OSError:
        age = None
    if age is not None and not (retry and age > RETRY_AFTER_SECONDS):
        return False
    try:
        _knock(model, seconds=10 if age is None else 2)
        require(model, report)
    except Unavailable as error:
        logger.info("%s", error)
        with suppress(OSError):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        return False
    return True


def _beside(model: Model, suffix: str) -> Path:
    return folder(model).with_name(f"{model.folder}.{suffix}")


def _lock(model: Model, report: Report) -> FileLock:
    """The system releases it when its holder dies, so it is never stale."""
    lock = FileLock(_beside(model, "lock"))
    try:
        with lock.acquire(timeout=0):
            pass
    except Timeout:
        report(f"Waiting for another process that is fetching {model.title}")
    return lock


def _install(model: Model, report: Report) -> None:
    for abandoned in folder(model).parent.glob(f"{model.folder}.staging-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    originals = _beside(model, "download")
    report(f"Downloading {model.title}, {model.megabytes} MB")
    files = [_download(model, name, originals) for name in model.files]

    # A name of its own, because the converter of a killed parent may still be writing to the last one.
    staging = _beside(model, f"staging-{uuid.uuid4().hex}")
    staging.mkdir()
    try:
        for file in files:
            file.replace(staging / file.name)
        if model.conversion:
            report(f"Converting {model.title} for this CPU")
            _convert(model, model.conversion, staging)
        staging.rename(folder(model))
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        shutil.rmtree(originals, ignore_errors=True)
    _beside(model, "unavailable").unlink(missing_ok=True)


def _knock(model: Model, seconds: float) -> None:
    """Asks once, briefly. The hub's download retries for minutes, which an optional model is not worth."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    with _downloading(model):
        get_hf_file_metadata(hf_hub_url(model.repository, model.files[-1], revision=model.revision), timeout=seconds)


def _download(model: Model, name: str, into: Path) -> Path:
    from huggingface_hub import hf_hub_download

    with _downloading(model):
        return Path(hf_hub_download(model.repository, name, revision=model.revision, local_dir=into))


@contextmanager
def _downloading(model: Model) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's client raises HTTP, OS and value errors, and its native code's own.
        raise Unavailable(
            f"Could not download {model.title} from {model.repository} ({_reason(error)}). Check the network and "
            "try again. Where huggingface.co cannot be reached, set HF_ENDPOINT to a mirror."
        ) from None


def _reason(error: BaseException) -> str:
    """Without the error's own text, which may quote a mirror's URL and the password in it."""
    for link in (error, error.__cause__):
        if status := getattr(getattr(link, "response", None), "status_code", None):
            return f"HTTP {status}"
    return getattr(error, "strerror", None) or type(error.__cause__ or error).__name__


def _convert(model: Model, conversion: str, staging: Path) -> None:
    """In a process of its own, so that the gigabyte it needs goes back to the system."""
    script = [sys.executable, "-m", "providers.local.convert", conversion, str(staging)]
    done = subprocess.run(script, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}; it needs 2 GB of memory"
        raise Unavailable(f"Could not convert {model.title}: {reason}")
