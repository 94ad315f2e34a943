"""The devices that a release reaches. They belong to a package above this one, which hands them over as it loads."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db.models import Count, QuerySet

from opsconfig.models import AgentBundle
from opsconfig.releases import Plan

sources: list[Callable[[], QuerySet[Any]]] = []


def devices() -> QuerySet[Any]:
    """Those that are paired, or that belong to a ward."""
    return sources[0]()


def reach(plan: Plan) -> Counter[AgentBundle | None]:
    """How many devices run each bundle."""
    return Counter(map(plan.bundle_for, devices().values_list("pk", "group_id", "elder_id", named=True).iterator()))


def firmware() -> list[dict[str, Any]]:
    hardware = devices().exclude(firmware="").values("board", "firmware")
    return list(hardware.annotate(devices=Count("pk")).order_by("board", "firmware"))
