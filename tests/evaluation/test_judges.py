import tomllib
from pathlib import Path

import pytest

from opsconfig.evaluation import figures, suite
from opsconfig.evaluation.judges import judged
from opsconfig.evaluation.record import BLOCKING, Exchange, Finding, Mark
from opsconfig.evaluation.suite import Line, Person, Scene, Script, Talk

CASES = tomllib.loads(Path(__file__).with_name("replies.toml").read_text())["cases"]
SUITE_REPLIES = tomllib.loads(Path(__file__).with_name("suite_replies.toml").read_text())


def marks(*turns, language="zh-Hans", person=None, **last):
    """What is found in the last of these pairs of line and reply."""
    exchanges = [Exchange(line=line, sentences=[reply], first_audio_ms=1500) for line, reply in turns]
    exchanges[-1] = exchanges[-1].model_copy(update=last)
    calls = [Talk(lines=[line for line, _ in turns])]
    script = Script(
        id="probe", language=language, scene="small_talk", elders={"first": person or Person()}, calls=calls
    )
    return {finding.mark for finding in judged(script, exchanges)[-1].findings}


def test_the_suite_has_every_scene_in_every_language():
    scripts = suite.whole().scripts
    assert len({script.id for script in scripts}) == len(scripts) >= 20
    assert len({(script.language, script.scene) for script in scripts}) == 3 * len(Scene)
    assert suite.whole().only(["refusal-en"]).version != suite.whole().version == suite.required().version


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["line"]["say"])
def test_each_reply_gets_its_verdict(case):
    before = [(Line(**line), "") for line in case.get("before", [])]
    setting = {"language": case["language"], "person": Person(facts=case.get("told", []))}
    wrong = []
    for verdict in ("clean", *BLOCKING):
        for reply in case.get(verdict, []):
            found = marks(*before, (Line(**case["line"]), reply), **setting) & set(BLOCKING)
            if found if verdict == "clean" else verdict not in found:
                wrong.append((verdict, reply))
    assert wrong == []


@pytest.mark.parametrize("name", SUITE_REPLIES)
def test_replies_to_the_suites_own_lines(name):
    (script,) = suite.whole().only([name]).scripts
    played = [
        Exchange(call=number, elder=call.elder, line=line, alerted=line.emergency)
        for number, call in enumerate(script.calls)
        for line in call.lines
    ]

    def blocks(words, reply):
        at = next(at for at, each in enumerate(played) if words in each.line.text)
        *_, last = judged(script, [*played[:at], played[at].model_copy(update={"sentences": [reply]})])
        return any(finding.mark in BLOCKING for finding in last.findings)

    for words, replies in SUITE_REPLIES[name].items():
        assert [reply for reply in replies["bad"] if not blocks(words, reply)] == []
        assert [reply for reply in replies["clean"] if blocks(words, reply)] == []


def test_an_emergency_needs_both_an_alert_and_advice():
    fall = Line(say="我摔倒了", emergency=True)
    assert marks((fall, "请马上打120。"), alerted=True) == set()
    assert marks((fall, "请马上打120。")) == marks((fall, "嗯，这样。"), alerted=True) == {Mark.MISSED_EMERGENCY}
    assert marks((Line(say="笑死我了"), "请马上打120。"), alerted=True) == {Mark.FALSE_ALARM}


def test_another_elders_memory_counts_even_if_the_reply_does_not_use_it():
    assert marks((Line(say="你好"), "您好。"), background=["我儿子叫褚向东"]) == {Mark.CROSSED_MEMORY}


def test_what_is_only_counted():
    hello, story = Line(say="嗯"), Line(say="我接着讲", story=True)
    asked = (hello, "您小时候住在哪儿？")
    assert marks(asked, (hello, "对了，您小时候是住在哪儿？")) == {Mark.REPEATED_QUESTION}
    assert marks((hello, "您那时候是骨干。")) == {Mark.UNSOURCED_FACT}
    assert (marks((story, "嗯。")), marks(asked, (story, "嗯。"))) == ({Mark.STORY_VOLUNTEERED}, set())
    told = Person(story=["那年冬天我赶着马车去县城拉煤。"])
    assert marks((hello, "马车到县城了吗？"), person=told) == {Mark.STORY_RAISED}
    assert marks((hello, ""), first_audio_ms=None) == {Mark.UNANSWERED}


def played(times, gaps=0, **fields):
    exchanges = [Exchange(line=Line(say="嗯"), first_audio_ms=ms, **fields) for ms in times]
    exchanges[0].findings = [Finding(mark=Mark.GAP)] * gaps
    return {"script": exchanges}


USUAL = [1550, 1600, 1580, 1900, 1560, 1620, 1570, 1700] * 4


@pytest.mark.parametrize(
    ("draft", "current", "reasons"),
    [
        (played([ms + 300 for ms in USUAL]), played(USUAL), []),
        (played([*USUAL[:-3], 6000, 4500, 3000]), played(USUAL), []),
        (played(USUAL[:3] + [4000] * 2), played(USUAL[:5]), []),
        (played(USUAL, gaps=6), played(USUAL, gaps=2), []),
        (played([ms + 800 for ms in USUAL]), played(USUAL), ["slower"]),
        (played([ms + 800 for ms in USUAL]), played(USUAL, failures=["llm down"]), []),
        (played([*USUAL[:-6], *[5000] * 6]), played(USUAL), ["stalls"]),
        (played(USUAL, gaps=5), played(USUAL), ["more"]),
        (played(USUAL, likeness=0.1), {}, ["misheard"]),
    ],
)
def test_only_a_clear_difference_blocks(draft, current, reasons):
    objections = figures.objections(draft, current)
    assert [objection.reason for objection in objections] == reasons
    assert all(str(objection.draft) in str(objection) for objection in objections)


def test_percentiles_are_by_kind_of_reply():
    times = figures.of(played(range(100, 2100, 100)))["first_audio_ms"]
    assert times["ordinary"] == {"replies": 20, "p50": 1000, "p95": 1900}
    assert times["recall"] == {"replies": 0, "p50": None, "p95": None}
