from dataclasses import replace

import pytest

from opsconfig.releases import persona_for
from tests.api.test_direct_hardware import post as post
from tests.companion.conftest import managing, model, mother, ring  # noqa: F401
from tests.realtime.conftest import vendor as vendor

STORY = ["我年轻的时候在纺织厂修机器。", "有一回半夜锅炉坏了，我和师傅修到天亮。"]
FINISHED, CHANGED, DECLINED = "这事儿就是这么个事儿。", "对了，我孙女下个月要结婚了。", "麻将的事以后别再提了。"


def guided(elder, *_device):
    persona = persona_for(elder)
    return replace(persona, switches=replace(persona.switches, in_call_guidance=True))


@pytest.fixture
def switched_on(monkeypatch):
    for module in "tests.companion.conftest", "devices.api.direct":
        monkeypatch.setattr(f"{module}.persona_for", guided)
