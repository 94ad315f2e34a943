"""Typst, and the fonts that it may use: Noto CJK, those built into it, and any in WEILU_BOOK_FONTS."""

import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from providers.machine import programs
from providers.machine.folders import cache_dir

TYPST = "0.15"
NOTO = "2.004"
SYSTEM_FONTS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
)
NOTO_FILES = ("NotoSerifCJK-Regular.ttc", "NotoSansCJK-Regular.ttc")
PATIENCE_SECONDS = 600
_MISSING = re.compile(r'the text `?"(.+?)"`? could not be displayed')


class MissingGlyph(Exception):
    def __init__(self, text: str) -> None:
        super().__init__("no font has one of the characters")
        self.text = text


class TypesettingFailed(Exception):
    pass


@dataclass(frozen=True)
class Typesetter:
    program: Path
    font_folders: list[Path]

    def compile(self, source: Path, output: str, *options: str) -> None:
        """It can read nothing outside the source's folder."""
        fonts = [f"--font-path={folder}" for folder in self.font_folders]
        command = [str(self.program), "compile", "--root=.", "--ignore-system-fonts", "--diagnostic-format=short"]
        try:
            done = subprocess.run(
                [*command, *fonts, *options, source.name, output],
                cwd=source.parent,
                env={},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise TypesettingFailed(f"Typst took more than {PATIENCE_SECONDS} s.") from None
        complaints = done.stderr.decode(errors="replace")
        if missing := _MISSING.search(complaints):
            raise MissingGlyph(re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), missing[1]))
        if done.returncode:
            # Only where it stopped: the rest of a complaint may quote the text.
            where = re.findall(r"^(\S+): error", complaints, re.MULTILINE)
            raise TypesettingFailed(f"Typst ended with status {done.returncode} {' '.join(where)}".strip() + ".")


def require(report: programs.Report) -> Typesetter:
    """Downloads what is missing. Raises `programs.NotInstalled`."""
    prefix = programs.require(_typst_prefix(), [f"typst {TYPST}.*"], "the typesetter Typst", report)
    folders = sorted(set(_system_folders())) or [
        programs.require(_noto_prefix(), [f"font-ttf-noto-cjk {NOTO}.*"], "the Noto CJK fonts", report) / "fonts"
    ]
    if extra := os.environ.get("WEILU_BOOK_FONTS"):
        folders.append(Path(extra).expanduser().absolute())
    return Typesetter(prefix / "bin" / "typst", folders)


def _system_folders() -> Iterator[Path]:
    for root in SYSTEM_FONTS:
        for name in NOTO_FILES:
            yield from (file.parent for file in Path(os.path.expanduser(root)).rglob(name))


def _typst_prefix() -> Path:
    return cache_dir().resolve() / "programs" / f"typst-{TYPST}"


def _noto_prefix() -> Path:
    return cache_dir().resolve() / "programs" / f"noto-cjk-{NOTO}"
