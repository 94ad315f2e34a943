"""Reading the data files. A language's may be several: `zh.toml` and every `*.zh.toml` beside it are one."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(folder: str, name: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    paths = [path for path in (files(__package__) / folder).iterdir() if f".{path.name}".endswith(f".{name}.toml")]
    for path in sorted(paths, key=lambda path: (path.name != f"{name}.toml", path.name)):
        for key, value in tomllib.loads(path.read_text("utf-8")).items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    return merged
