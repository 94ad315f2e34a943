"""Where this installation keeps its state. Free of Django and cheap to import: settings and the launcher share it."""

import codecs
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

ENVIRONMENT_FILE = "weilu.env"
ASSIGNMENT = re.compile(r"(?:export\s+)?([A-Za-z_][A-Za-z0-9_]*)\s*=(.*)")
QUOTED = re.compile(r"""(["'])(.*?)\1(?:\s+#.*)?""")


class SetupError(Exception):
    """Something that the person who runs Weilu can put right. The message says what, and holds no secret."""


def home() -> Path:
    """The state folder, which may not exist yet."""
    if chosen := os.environ.get("WEILU_HOME"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return Path("/var/lib/weilu")
    return platformdirs.user_data_path("weilu")


def make_home() -> Path:
    """The state folder, made private to its owner if it is new."""
    folder = home()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot make {folder}: {error.strerror}. Set WEILU_HOME to a folder of yours.") from None
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise SetupError(f"Cannot write in {folder}. Run Weilu as its owner, or set WEILU_HOME to a folder of yours.")
    return folder


def assets() -> Path:
    """The folder that holds templates/, static/ and locale/."""
    if mirror := os.environ.get("WEILU_ASSETS"):  # set by the launcher for a checkout that it cannot write in
        return Path(mirror)
    package = Path(__file__).resolve().parent
    in_wheel = package / "assets"
    return in_wheel if in_wheel.is_dir() else package.parent


def secret_key() -> str:
    return stored_secret("secret_key")


def replace_secret_key(key: str) -> None:
    path = make_home() / "secret_key"
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".secret_key.", delete=False) as draft:
        draft.write(key)
        draft.flush()
        os.fsync(draft.fileno())
    os.replace(draft.name, path)


def stored_secret(name: str) -> str:
    """A random string that is made once and kept in the state folder, readable by its owner alone."""
    path = make_home() / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f".{name}.") as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            # Of several processes that race, one wins, and none sees a half-written file.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    if secret := path.read_text().strip():
        return secret
    raise SetupError(f"{path} is empty. Restore it from a backup, or delete it to have a new one made.")


def load_environment() -> None:
    """Add the settings in the state folder's weilu.env, if there is one. The real environment wins."""
    path = home() / ENVIRONMENT_FILE
    try:
        raw = path.read_bytes()
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise SetupError(f"Cannot read {path}: save it as UTF-8.") from None
    found = {}
    for number, line in enumerate((line.strip() for line in text.splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        assignment = ASSIGNMENT.fullmatch(line)
        value = _value(assignment[2]) if assignment else None
        if assignment is None or value is None:
            raise SetupError(f"{path}, line {number}: expected NAME=value, with any quotation marks in pairs.")
        found[assignment[1]] = value
    for name, value in found.items():
        os.environ.setdefault(name, value)


def _value(written: str) -> str | None:
    if "\0" in written:
        return None
    if written.lstrip().startswith(("'", '"')):
        quoted = QUOTED.fullmatch(written.strip())
        return quoted[2] if quoted else None
    return re.sub(r"\s#.*", "", written).strip()
