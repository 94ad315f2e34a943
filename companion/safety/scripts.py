"""What she is told in an emergency. It is fixed, so that no model can get it wrong."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from companion.replies.phrasebook import phrasebook
from companion.safety.detection.detector import Finding
from companion.safety.models import CrisisNumbers
from providers.ports import Language

NUMBERS = ("ambulance", "police", "fire", "crisis", "fraud")


@cache
def phrases(language: Language) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "phrases" / f"{language}.toml").read_text("utf-8"))


def corrected_numbers(region: str) -> dict[str, str]:
    """Those that ops staff have set for the region."""
    row = CrisisNumbers.objects.filter(region=region).values(*NUMBERS).first() or {}
    return {name: str(number) for name, number in row.items() if number}


def numbers_to_ring(language: Language, region: str, corrected: Mapping[str, str]) -> dict[str, str]:
    numbers = {**phrasebook(language).numbers(region), **corrected}
    numbers.setdefault("fire", numbers["ambulance"])
    return numbers


def script(findings: Sequence[Finding], language: Language, region: str, corrected: Mapping[str, str]) -> str:
    """For the gravest of them. One who may have taken something is sent to the ambulance first."""
    lines, numbers = phrases(language)["scripts"], numbers_to_ring(language, region, corrected)
    kinds, first = {finding.kind for finding in findings}, findings[0]
    if {"self_harm", "medical"} <= kinds and any(finding.sign == "poison" for finding in findings):
        return str(lines["poison"].format(**numbers))
    if first.kind == "medical" and "fall" in kinds and first.sign not in lines:
        return str(lines["fall_and_hurt"].format(**numbers))
    return str(lines[first.sign if first.sign in lines else first.kind].format(**numbers))


def join(language: Language, *parts: str) -> str:
    return (" " if language == "en" else "").join(filter(None, parts))
