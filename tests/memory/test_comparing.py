"""The comparison alone, over many wordings."""

from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from core.models import Elder
from memory import expiry
from memory.models import Memory
from memory.reconciling import signals
from memory.reconciling.comparing import Kind, Reason, compare

MONDAY = datetime(2026, 3, 2, 9, tzinfo=ZoneInfo("Asia/Shanghai"))


def pairs(wanted):
    section = ""
    for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif "|" in line and section == wanted:
            yield line.split(" | ")


def fact(content, category, said_at):
    change = signals.change_in(content)
    memory = Memory(elder=Elder(), content=content, category=category, said_at=said_at, change=change)
    memory.withdrawn = signals.contrast_in(content).wrong if change else ""
    expiry.place_in_time(memory, "", said_at, passing=category == "plan")
    return memory


def outcome(category, earlier, later, later_category=None):
    relation = compare(fact(earlier, category, MONDAY), fact(later, later_category or category, MONDAY + timedelta(1)))
    if relation is None:
        return "stands"
    return "repeats" if relation.kind == Kind.DUPLICATE or relation.reason == Reason.FULLER else "undoes"


@pytest.mark.parametrize("expected", ["undoes", "repeats", "stands"])
def test_a_later_fact(expected):
    found = [(outcome(*pair), *pair[1:3]) for pair in pairs(expected)]
    assert found and [wrong for wrong in found if wrong[0] != expected] == []
