import re
from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.extraction.proposals import (
    Answer,
    Category,
    Element,
    Extraction,
    MemoryProposal,
    Quote,
    Rejection,
    Statement,
    StoryProposal,
)
from companion.grounding.gate import check
from tests.grounding.scenes import remember, scene

FACTORY = (
    "五八年我进了机床厂，跟着刘师傅修车床，干了三个月，我一点也不害怕。刘师傅后来得了肺病，他很难过。我没当上组长。"
)
FARM = "I never got to Paris. My brother drove a tractor on the farm, and I milked the cows."


def tell(words, title="", **parts):
    """The story that comes through when its one sentence is all of her words; `parts` make their own statements."""
    dialogue, quotes = scene(words)
    parts = {name: make(lambda text: Statement(text, quotes)) for name, make in parts.items()}
    story = StoryProposal(title, "work", (Statement(words, quotes),), **parts)
    return check(Extraction(stories=(story,)), dialogue)[0].stories[0]


@pytest.mark.parametrize(
    ("quotes", "reason"),
    [
        ((), "no_quote"),
        ((Quote(9, 0, 4),), "unknown_line"),
        ((Quote(1, 0, 4),), "not_her_words"),
        ((Quote(2, 0, 4),), "not_her_words"),
        ((Quote(3, 2, 2),), "quote_not_found"),
        ((Quote(3, -5, 4),), "quote_not_found"),
        ((Quote(3, 0, 99),), "quote_not_found"),
        ((Quote(3, 4, 5),), "quote_not_found"),
        ((Quote(3, 0, 10),), "hidden_words"),
    ],
)
def test_a_quote_must_be_a_span_of_her_own_words(quotes, reason):
    dialogue, _ = scene("@喜欢钓鱼。|#喜欢钓鱼。|喜欢钓鱼，密码是████")
    extraction = Extraction(memories=(MemoryProposal(Statement("喜欢钓鱼", quotes), "preference"),))
    assert check(extraction, dialogue) == (Extraction(), [Rejection("memory", reason, fell_back=False)])


def test_hidden_words_cannot_be_bridged():
    assert remember("[我]██[喜欢钓鱼]。", "我喜欢钓鱼")[0] is None


@pytest.mark.parametrize(
    ("words", "claim", "kept"),
    [
        ("我喜歡吃牛肉麵。", "喜欢吃牛肉面", "喜歡吃牛肉麵"),
        ("我在台南剪頭髮。", "在台南剪头发", "在台南剪頭髮"),
        ("我爱听评书。", "喜歡聽評書", "喜欢听评书"),
    ],
)
def test_a_claim_is_put_back_in_her_script(words, claim, kept):
    memory, rejections = remember(words, claim)
    assert (memory.statement.text, rejections) == (kept, [])


@pytest.mark.parametrize(
    ("words", "title"),
    [(FACTORY, title) for title in ("修车床的日子", "在机床厂修车床", "我和刘师傅")]
    + [(FARM, "Milking cows on the farm")],
)
def test_a_title_may_be_her_words_and_light_glue(words, title):
    assert tell(words, title).title == title


@pytest.mark.parametrize(
    "title",
    [
        "",
        "光荣的岁月",
        "1958年的机床厂",
        "当上组长",
        "我的肺病",
        "没修车床",
        "在机床厂的三年",
        "刘师傅进了机床厂",
        "Lathes",
    ],
)
def test_any_other_title_becomes_her_first_words(title):
    assert tell(FACTORY, title).title == "五八年我进了机床厂"


@pytest.mark.parametrize("title", ["Paris days", "I drove a tractor", "Happy years on the farm"])
def test_so_does_an_english_one(title):
    assert tell(FARM, title).title == "I never got to Paris"


@pytest.mark.parametrize(
    ("words", "question", "is_kept"),
    [
        (FACTORY, "刘师傅后来怎么样了？", True),
        (FACTORY, "您是怎么进的机床厂？", True),
        (FACTORY, "上回您说到“跟着刘师傅修车床”，后来呢？", True),
        (FARM, "What happened to the tractor?", True),
        ("我师傅半夜把我叫到车间。后来他掏出一个布包。", "上回您说到“他掏出一个布包”，后来呢？", True),
        ("I'd camped at that quarry in May.", "What happened after you camped at that quarry?", True),
        (FACTORY, "您当上组长以后呢？", False),
        (FACTORY, "您得了肺病后来怎么样？", False),
        (FACTORY, "刘师傅是怎么去世的？", False),
        (FACTORY, "您为什么害怕？", False),
        (FACTORY, "跟着刘师傅修车床。", False),
        (FARM, "What was Paris like?", False),
        (FARM, "When did you drive a tractor?", False),
        (FARM, "Why did you leave the farm?", False),
    ],
)
def test_a_follow_up_presupposes_nothing(words, question, is_kept):
    assert (tell(words, follow_up=lambda said: said(question)).follow_up is not None) == is_kept


def test_elements_are_what_she_named():
    hers = [
        ("person", "刘师傅"),
        ("place", "机床厂"),
        ("time", "五八年"),
        ("feeling", "不害怕"),
        ("outcome", "没当上组长"),
    ]
    others = [("place", "沈阳"), ("time", "八年"), ("feeling", "害怕"), ("feeling", "难过"), ("outcome", "当上组长")]
    story = tell(FACTORY, elements=lambda said: tuple(Element(kind, said(text)) for kind, text in hers + others))
    assert [(element.kind, element.statement.text) for element in story.elements] == hers


def test_a_story_keeps_what_is_hers_and_goes_when_nothing_is():
    dialogue, (first, second) = scene("[师傅很严]。[天天查我的活]。")
    sentences = (Statement("师傅很严。", (first,)), Statement("天天耐心地查我的活。", (second,)))
    invented = (Statement("后来评上了劳模。", (second,)),)
    stories = (StoryProposal("师傅", "work", sentences + invented), StoryProposal("师傅", "work", invented))
    checked, rejections = check(Extraction(stories=stories, summary=invented), dialogue)
    assert [[sentence.text for sentence in story.sentences] for story in checked.stories] == [
        ["师傅很严。", "天天查我的活"]
    ]
    assert checked.summary == ()
    assert [(rejection.item, rejection.fell_back) for rejection in rejections] == [
        ("sentence", True),
        ("sentence", False),
        ("sentence", False),
        ("title", False),
        ("summary", False),
    ]


@pytest.mark.parametrize(
    ("script", "is_kept"),
    [
        ("@您老家是哪儿的？|潍坊。", True),
        ("@您是潍坊人吗？|是。", True),
        ("@您老家是哪儿的？|嗯。", False),
        ("@潍坊真好。|是潍坊。", False),
        ("#您老家是哪儿的？|潍坊。", False),
        ("@您老家是哪儿的？|@您几岁了？|八十。", False),
    ],
)
def test_an_answer_follows_the_companions_question(script, is_kept):
    dialogue, (quote,) = scene(script)
    assert bool(check(Extraction(answers=(Answer(1, quote),)), dialogue)[0].answers) == is_kept


SCRIPTS = [
    "@您真能干。您老家是哪儿的？|潍坊。|我不抽烟，女儿在苏州当会计。|#我去过巴黎。|七六年我调到包头，干了12年。",
    "@您一定很自豪。您喜歡甜的還是鹹的？|鹹的。|我以前在布莊賣布，妹妹有氣喘。|#我去過巴黎。|密碼是████，我想去花蓮。",
    "@How brave. Where did you grow up?|Duluth.|I never smoked, my son sells cars.|#I saw Paris.|I taught 12 years.",
]
FOREIGN = ["能干", "自豪", "巴黎", "甜", "劳模", "1976", "十三", "99", "█", " brave ", " Paris ", " proud ", " forty "]
GRAMMAR = ["我", "的", "是", "不", "没", "，", "。", "？", " ", " the ", " not "]


@st.composite
def proposals(draw):
    dialogue, _ = scene(draw(st.sampled_from(SCRIPTS)))

    def statement():
        """Starts from a clause that somebody said, so that many proposals come close to passing."""
        line = draw(st.sampled_from(dialogue.lines))
        clause = draw(st.sampled_from(list(re.finditer(r"[^，。？,.?]+", line.text))))
        text = clause[0]
        pieces = st.sampled_from(FOREIGN + GRAMMAR + [other.text[:5] for other in dialogue.lines])
        for piece in draw(st.lists(pieces, max_size=2)):
            at = draw(st.integers(0, len(text)))
            text = text[:at] + piece + text[at + draw(st.integers(0, 2)) :]
        stray = st.builds(Quote, st.integers(0, 6), st.integers(-1, 9), st.integers(0, 30))
        return Statement(text, (Quote(line.number, *clause.span()), *draw(st.lists(stray, max_size=1))))

    memory = MemoryProposal(statement(), draw(st.sampled_from(get_args(Category))), time_phrase=statement().text)
    memories = (memory, replace(memory, statement=statement(), about="other", subject=statement().text))
    story = StoryProposal(
        statement().text, "work", (statement(), statement()), (Element("place", statement()),), statement()
    )
    return dialogue, Extraction(memories, (story,), (statement(),))


@settings(derandomize=True, max_examples=400, deadline=None)
@given(proposals())
def test_whatever_is_proposed_only_her_words_and_the_question_come_out(proposed):
    dialogue, extraction = proposed
    checked, _ = check(extraction, dialogue)
    statements = [*(memory.statement for memory in checked.memories), *checked.summary]
    texts = [text for memory in checked.memories for text in (memory.subject, memory.time_phrase)]
    for story in checked.stories:
        statements += [*story.sentences, *(element.statement for element in story.elements)]
        statements += [story.follow_up] if story.follow_up else []
        texts.append(story.title)

    def units(text):
        return set(re.findall(r"[a-z]+|\d+|[\u4e00-\u9fff█]", text.lower()))

    hers = {line.number: line.text for line in dialogue.lines if line.speaker == "elder"}
    frames = "您老家是哪儿的 您喜歡 Where did you grow up"
    allowed = units(" ".join([*hers.values(), frames, "我的是 the a i"])) - {"█"}
    assert units(" ".join(texts + [statement.text for statement in statements])) <= allowed
    for quote in (quote for statement in statements for quote in statement.quotes):
        assert 0 <= quote.start < quote.end <= len(hers[quote.line])
        assert "█" not in hers[quote.line][quote.start : quote.end]
