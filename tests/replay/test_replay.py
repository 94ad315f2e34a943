import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from core.models import Conversation, Elder, Organisation, User
from tests.support.factories import ElderFactory, caregiver

MORNING, NEXT_DAY = "2026-05-04T09:00:00+08:00", "2026-05-05T19:00:00+08:00"
TEA = {"id": "tea", "steps": [{"at": MORNING, "say": ["我最爱喝铁观音。"]}]}

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def replay(tmp_path):
    def run(content):
        path, run.out, run.err = tmp_path / "cases.jsonl", StringIO(), StringIO()
        path.write_bytes(content if isinstance(content, bytes) else lines(*content).encode())
        call_command("replay", path, stdout=run.out, stderr=run.err)
        return [json.loads(line) for line in run.out.getvalue().splitlines()]

    return run


def lines(*cases):
    return "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases)


def test_each_kind_of_step_gives_its_result(replay):
    upload = [
        {"role": "other", "speaker": "看護", "text": "我老家在雲林。", "id": 1},
        {"role": "assistant", "text": "您可以學游泳。"},
        {"role": "elder", "text": "我每天早上都去公園打太極拳。", "id": 3},
    ]
    steps = [
        {"at": MORNING, "transcript": upload},
        {"at": MORNING, "elder": "b", "say": ["我最愛吃鳳梨酥。"]},
        {"at": NEXT_DAY, "say": ["今天沒有去打太極拳。"]},
        {"at": NEXT_DAY, "elder": "b", "family_view": True},
        {"at": NEXT_DAY, "search": "太極", "limit": 3},
    ]
    [result] = replay([{"id": "all", "language": "zh-Hant", "timezone": "Asia/Taipei", "steps": steps}])

    uploaded, _, call, family, search = result["steps"]
    habit = result["memories"][0]
    assert uploaded == {} and "3" in search["hits"][:2]
    assert (habit["elder"], habit["about"]) == ("a", "self") and habit["quotes"][0] in upload[2]["text"]
    assert call["brief"] == {"facts": [habit["content"]], "lead": None}
    assert call["turns"][0]["recalled"] == [habit["content"]] and call["turns"][0]["reply"]
    assert "我最愛吃鳳梨酥。" in family["family"] and "太極" not in str(family)
    assert "雲林" not in str(result["memories"]) and "游泳" not in str(result["memories"])


def test_it_leaves_nothing_and_touches_no_real_elder(replay):
    caregiver(ElderFactory(name="a"))
    replay([TEA])
    assert [model.objects.count() for model in (Organisation, Elder, User, Conversation)] == [1, 1, 1, 0]


def test_memories_are_those_current_on_the_last_steps_clock(replay):
    plan = {"at": MORNING, "say": ["我明天要去银行换存折。"]}
    later = {"at": "2026-05-09T09:00:00", "family_view": True}
    soon, over = replay([{"id": 1, "steps": [plan]}, {"id": 2, "steps": [plan, later]}])
    assert (len(soon["memories"]), len(over["memories"])) == (1, 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(replay, encoding):
    saved = ("\n" + lines(TEA) + "  \n").replace("\n", "\r\n").encode(encoding)
    assert replay(saved)[0]["memories"] == replay([TEA])[0]["memories"] != []


@pytest.mark.parametrize(
    ("content", "cause"), [(lines(TEA).encode("gb18030"), "Save it as UTF-8"), (b"\n", "holds no case")]
)
def test_an_unreadable_file_names_the_cause(replay, content, cause):
    with pytest.raises(CommandError, match=cause):
        replay(content)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": "cut', "not JSON"),
        (lines(TEA | {"timezone": "Beijing"}), "timezone"),
        (lines(TEA | {"steps": [{"at": MORNING}]}), "exactly one of"),
        (lines(TEA | {"steps": [{"at": MORNING, "say": ["啊" * 2001]}]}), "at most 2000"),
    ],
    ids=["cut short", "unknown zone", "empty step", "too long"],
)
def test_a_bad_line_is_named_and_the_others_still_run(replay, bad, cause):
    with pytest.raises(CommandError, match="1 of 2"):
        replay((bad.strip() + "\n" + lines(TEA)).encode())
    assert "line 1" in replay.err.getvalue() and cause in replay.err.getvalue()
    assert json.loads(replay.out.getvalue())["id"] == "tea"
