"""Puts templates, static files and compiled translations into the wheel, where `config.home.assets` looks."""

import runpy
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AssetsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self.compiled = Path(tempfile.mkdtemp(prefix="weilu-locale-"))
        runpy.run_path(str(root / "config/cli/catalogues.py"))["compile_catalogues"](root / "locale", self.compiled)
        if version == "editable":
            return
        folders = {"templates": root / "templates", "static": root / "static", "locale": self.compiled}
        for name, folder in folders.items():
            if folder.is_dir():
                build_data["force_include"][str(folder)] = f"config/assets/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.compiled)
