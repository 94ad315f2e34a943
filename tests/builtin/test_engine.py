from hypothesis import given, settings
from hypothesis import strategies as st

from companion.builtin.classifiers import classifiers
from companion.builtin.examples import digest, read_examples
from companion.builtin.extractor import BuiltinExtractor
from companion.extraction.proposals import HIDDEN
from companion.grounding.gate import check
from providers.registry import local_embedder
from tests.builtin.talk import dialogue, extract

PIECES = st.one_of(
    st.sampled_from([example.text for example in read_examples()]),
    st.sampled_from(["，", "。", "？", " ", ". ", "███", "嗯", "那个", "说错了，", "不是", "\n", "İ", "😀"]),
)
TURNS = st.tuples(st.sampled_from(["", "", "companion: ", "other: "]), st.lists(PIECES, max_size=6).map("".join))


def test_the_weights_were_trained_from_todays_examples():
    assert classifiers().digest == digest(), "Run `weilu train`."
    assert classifiers().embedder_id == local_embedder().id


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(TURNS.map("".join), max_size=4))
def test_every_quote_is_of_her_own_readable_words(turns):
    talk = dialogue(*turns)
    found = BuiltinExtractor().extract(talk)
    statements = [memory.statement for memory in found.memories] + list(found.summary)
    for story in found.stories:
        statements += [*story.sentences, *(element.statement for element in story.elements)]
    for statement in statements:
        assert statement.quotes and HIDDEN not in statement.text
        for quote in statement.quotes:
            line = talk.lines[quote.line - 1]
            assert line.speaker == "elder" and 0 <= quote.start < quote.end <= len(line.text)
            assert HIDDEN not in line.text[quote.start : quote.end]


def test_a_fact_after_a_very_long_turn_is_still_found():
    found = extract("那个嗯妈妈哈哈一二三" * 2000, "a" * 20_000, "我喜欢养月季。")
    assert found.memories[-1].statement.text == "我喜欢养月季"


def test_an_ordinary_call_passes_the_gate_unchanged():
    talk = dialogue(
        "嗯，我平常早上喜欢去河边遛弯。",
        "companion: 您孙女叫什么名字？",
        "妞妞。",
        "楼上赵阿姨摔断了腿，住院了。我就是有点咳嗽。",
        "我年轻的时候在机床厂修车床，有一次一台车床坏了，我修了三天三夜才修好。",
    )
    found = BuiltinExtractor().extract(talk)
    assert len(found.memories) == 5 and len(found.stories) == 1
    assert check(found, talk) == (found, [])
