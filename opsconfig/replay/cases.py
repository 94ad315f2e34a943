"""Reading a file of scenario cases. docs/ops/replay.md has the format."""

import codecs
import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from companion.voice.partner import MAX_TYPED_CHARACTERS
from core.models.elders import time_zones
from memory.search.asking import MAX_QUERY
from providers.ports import Language

MAX_FILE_BYTES = 200 * 1024 * 1024
MAX_TURN_CHARACTERS = 100_000
BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


class UnreadableFile(Exception):
    pass


class TranscriptTurn(BaseModel):
    role: Literal["elder", "assistant", "other"]
    text: str = Field(max_length=MAX_TURN_CHARACTERS)
    id: Annotated[str, Field(max_length=100)] | int | None = None
    speaker: str | None = Field(None, max_length=60)


class Step(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    at: datetime
    elder: str = Field("a", min_length=1, max_length=60)
    say: list[Annotated[str, Field(max_length=MAX_TYPED_CHARACTERS)]] | None = None
    transcript: list[TranscriptTurn] | None = None
    family_view: bool = False
    search: str | None = Field(None, max_length=MAX_QUERY)
    limit: int = Field(10, ge=1)

    @model_validator(mode="after")
    def does_one_thing(self) -> Self:
        if sum((self.say is not None, self.transcript is not None, self.family_view, self.search is not None)) != 1:
            raise ValueError("a step has exactly one of say, transcript, family_view and search")
        return self


class Case(BaseModel):
    """It has no field for what a case expects, so a replay cannot look at that."""

    id: str | int
    language: Language = "zh-Hans"
    timezone: str = "Asia/Shanghai"
    steps: list[Step] = Field(min_length=1)

    @field_validator("timezone")
    @classmethod
    def is_known(cls, name: str) -> str:
        if name not in time_zones():
            raise ValueError("not a time zone such as Asia/Shanghai")
        return name

    @model_validator(mode="after")
    def times_without_an_offset_are_hers(self) -> Self:
        for step in self.steps:
            step.at = step.at if step.at.tzinfo else step.at.replace(tzinfo=ZoneInfo(self.timezone))
        return self


def read(path: Path) -> Iterator[Case | str]:
    """Each case, or what is wrong with its line."""
    # Not splitlines(): a line separator may stand inside a JSON string.
    lines = _text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, start=1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield Case.model_validate(json.loads(line))
            except ValidationError as error:
                first = error.errors()[0]
                yield f"line {number}: {'.'.join(map(str, first['loc'])) or 'case'}: {first['msg']}"
            except (ValueError, RecursionError):
                yield f"line {number}: not JSON. Each case is one whole JSON object on a line of its own"


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(f"{path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise UnreadableFile(f"{path} is over {MAX_FILE_BYTES // 2**20} MB. Split it")
    encoding = next((name for mark, name in BYTE_ORDER_MARKS.items() if content.startswith(mark)), "utf-8")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        # GB18030 and Big5 each read the other as nonsense without an error, so we do not guess.
        raise UnreadableFile(f"{path} is not UTF-8 text. Save it as UTF-8")
    return text
