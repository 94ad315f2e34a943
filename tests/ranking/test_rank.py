import numpy as np
import pytest

from memory.ranking import Candidate, rank
from providers.registry import local_embedder

MEMORIES = {
    "walks": ("我平常晚上喜欢出去散步", "habit"),
    "tai chi": ("我每天早上打太极拳", "habit"),
    "meeting": ("我每周三开会", "habit"),
    "keep free": ("Keep Wednesday free", "plan"),
    "daughter": ("我闺女在苏州当护士", "family"),
    "son": ("我儿子叫卫东", "family"),
    "son's wife": ("我儿媳妇是湖南人", "family"),
    "carer": ("照顾我的阿姨姓陈", "family"),
    "pork": ("我最爱吃红烧肉", "preference"),
    "lathes": ("我以前在厂里修车床", "profile"),
    "flute": ("我会吹笛子", "profile"),
    "allergy": ("我对头孢过敏", "discomfort"),
    "distance": ("我家离车站两公里", "profile"),
    "dahlias": ("I planted dahlias by the gate", "event"),
}


def narrow(vector):
    """As an embedder would give it for which even unrelated texts score 0.75."""
    return np.append(vector * 0.5, np.sqrt(0.75)).astype(np.float32)


@pytest.fixture(scope="module", params=[lambda vector: vector, narrow, lambda _: None], ids=["local", "narrow", "down"])
def recall(request):
    embedder, scaled = local_embedder(), request.param
    vectors = embedder.embed([text for text, _ in MEMORIES.values()])
    candidates = [Candidate(key, *MEMORIES[key], scaled(vector)) for key, vector in zip(MEMORIES, vectors, strict=True)]
    return lambda query: rank(query, scaled(embedder.embed([query])[0]), candidates)


def test_the_best_memory_comes_first(recall):
    expected = {
        "今天晚上不知道要做什么": "walks",
        "晚飯後好無聊": "walks",
        "我女兒好久沒回來了": "daughter",
        "卫东说要寄东西来": "son",
        "护工今天请假": "carer",
        "中午吃点什么好": "pork",
        "又想起那台車床了": "lathes",
        "晚会让大家出个节目": "flute",
        "大夫要给我挂水": "allergy",
        "The dahlia has flowered": "dahlias",
    }
    assert {query: recall(query)[:1] for query in expected} == {query: [key] for query, key in expected.items()}


@pytest.mark.parametrize(
    "query",
    [
        "Anything on this week?",
        "这礼拜我有什么事吗",
        "我是要上哪儿来着",
        "這幾天有些什麼事",
        "我约了谁来着",
        "Who is it I'm supposed to see",
        "總覺得有件什麼事",
        "Isn't there something I'm meant to do",
    ],
)
def test_asking_about_the_week_brings_plans_and_weekly_habits(recall, query):
    assert set(recall(query)) == {"meeting", "keep free"}


def test_a_sons_wife_is_not_a_son(recall):
    assert recall("我儿子最近怎么样")[0] == "son"
    assert recall("我媳婦要來")[0] == "son's wife"


def test_nothing_is_recalled_when_nothing_is_relevant(recall):
    idle = ["", "嗯", "好的好的", "晚上好", "一公里等于多少米", "遥控器找不到了", "你是机器人吗", "Thank you"]
    idle += ["他在门口等谁呢", "你有点什么事吗"]
    assert {query: found for query in idle if (found := recall(query))} == {}


def test_meaning_alone_finds_a_memory_in_another_language():
    texts = ["我怕打雷", "我属马", "我是绍兴人", "我不吃香菜", "我有两个孩子"]
    *vectors, query = local_embedder().embed([*texts, "Thunder frightens me"])
    candidates = [Candidate(text, text, "profile", vector) for text, vector in zip(texts, vectors, strict=True)]
    assert rank("Thunder frightens me", query, candidates) == ["我怕打雷"]


def test_rain_brings_what_she_does_on_rainy_days():
    candidates = [Candidate(text, text, "habit", None) for text in ("下雨天我就在屋里叠元宝", "我顿顿离不了醋")]
    assert rank("这雨一直不停", None, candidates) == ["下雨天我就在屋里叠元宝"]


def test_it_keeps_to_the_limit_and_ignores_vectors_that_cannot_be_compared():
    candidates = [Candidate(str(n), "我喜欢钓鱼", "habit", np.ones(n + 1, np.float32)) for n in range(6)]
    assert rank("想去钓鱼", np.ones(99, np.float32), candidates, limit=2) == ["0", "1"]
    assert rank("想去钓鱼", None, []) == []
