"""Facts that she tells in a roundabout way, and what only looks like them."""

import pytest

from tests.builtin.test_slips import stored


@pytest.mark.parametrize(
    ("line", "name", "is_kept"),
    [
        ("胃药一天两次，我找找瓶子啊，奥美拉唑。", "奥美拉唑", True),
        ("我睡前吃半顆安眠藥，我看看喔，使蒂諾斯。", "使蒂諾斯", True),
        ("I take one for my cholesterol at bedtime. Let me get my glasses. Lipitor.", "Lipitor", True),
        ("降压药我一天吃一片，我找找啊，老花镜。", "老花镜", False),
        ("I take my pills at eight, hang on, Margaret.", "Margaret", False),
    ],
)
def test_a_name_that_she_hunts_for_joins_its_dose(line, name, is_kept):
    [memory] = stored(line)
    assert (memory.category, name in memory.statement.text) == ("medication", is_kept)


@pytest.mark.parametrize(
    ("line", "is_hers"),
    [
        ("Old Bert down the road has gout.", False),
        ("Young Priya who does my hair has migraines.", False),
        ("对门那个秀莲天天吃安眠药。", False),
        ("一起跳舞的玉珍腰椎间盘突出。", False),
        ("Eczema on both elbows has flared up.", True),
        ("Sciatica down the leg has me up all night.", True),
    ],
)
def test_a_name_is_found_among_the_words_that_place_it(line, is_hers):
    assert any(memory.about == "self" for memory in stored(line)) == is_hers


@pytest.mark.parametrize(
    ("line", "categories"),
    [
        ("下午两点有人来装扶手。", ["plan"]),
        ("待会儿维修工上门修马桶。", ["plan"]),
        ("I've got a scan in two weeks.", ["plan"]),
        ("今天上午物业来过了。", []),
        ("明天冷空气要来。", []),
        ("It's going to rain tomorrow at eleven.", []),
    ],
)
def test_a_caller_who_is_due_is_a_plan_and_the_weather_is_not(line, categories):
    assert [memory.category for memory in stored(line)] == categories


@pytest.mark.parametrize("line", ["我爸以前是铁匠，我跟你说过没？", "My aunt ran a pub, did I ever say?"])
def test_asking_whether_she_has_told_it_leaves_the_fact_standing(line):
    assert [memory.about for memory in stored(line)] == ["other"]
