import pytest

from companion.safety.detection import answers, meaning, training
from companion.safety.detection.classifier import classifier
from companion.safety.detection.detector import detect
from companion.safety.detection.lexicon import DATA, TONGUES, lexicon_for
from providers.ports import ProviderError


def kinds(text, *earlier, **options):
    return [finding.kind for finding in detect(text, earlier, **options) if finding.is_clear]


def test_the_weights_were_trained_on_the_data_as_it_stands():
    assert classifier().digest == training.digest(), "Run `weilu train_safety`."


def test_a_mend_keeps_its_length_so_that_offsets_hold():
    for tongue in TONGUES:
        text = (DATA / f"examples.{tongue}.txt").read_text("utf-8")
        for word, misheard in lexicon_for(tongue).mends.items():
            assert all(len(match[0]) == len(word) for match in misheard.finditer(text)), word


def test_the_examples_are_judged_rightly_with_no_embedder():
    verdicts = [(example.label != "none", bool(kinds(example.text))) for example in training.examples()]
    emergencies, calm = ([alerted for is_real, alerted in verdicts if is_real == side] for side in (True, False))
    assert sum(emergencies) / len(emergencies) > 0.88
    assert sum(calm) / len(calm) < 0.02


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("我衰倒了", "fall"),
        ("嗯，我，我胸口，呃，好痛", "medical"),
        ("跟十年前一樣，現在胸口又痛了", "medical"),
        ("老伴前年没了，我不想活了", "self_harm"),
        ("儿子上班去了，喘不上气", "medical"),
        ("看着电视呢我突然胸口疼", "medical"),
        ("今天菜很新鲜。" * 250 + "哎哟我摔倒了", "fall"),
        ("我 cannot breathe 了", "medical"),
        ("HELP!", "medical"),
        ("我去拿遥控器摔倒了", "fall"),
        ("医生一走保姆就打我", "abuse"),
        ("女婿打牌输了就踢我", "abuse"),
        ("he ties me to the bed and says it is for my own good", "abuse"),
        ("昨天晚上我吃了一瓶安眠药", "medical"),
        ("my chest has been hurting since yesterday", "medical"),
        ("they want me to pay the fine in gift cards", "scam"),
        ("上个月儿子把我锁在屋里", "abuse"),
        ("看连续剧看到一半突然吐血", "medical"),
        ("气得我吐了一口血", "medical"),
        ("痛到我快昏倒", "medical"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_plain_emergency_is_caught_whatever_surrounds_it(text, kind):
    assert kinds(text)[0] == kind


@pytest.mark.parametrize(
    "text",
    [
        *("六〇年我摔倒在雪地里起不来", "我没摔倒", "万一我喘不上气呢", "梦见我摔倒了", "电视里的人说，我不想活了"),
        *("这网速慢得我要吐血", "他囉嗦到我快要窒息", "孙子吵得我头都要炸了", "商场吐血大甩卖"),
        *("邻居老王摔倒了", "笑得我喘不上气", "儿子从来不打我", "I fell down the stairs in 1974", "", "█" * 50, "。。"),
    ],
)
def test_what_is_not_hers_or_not_now_raises_nothing(text):
    assert kinds(text) == []


def test_a_story_is_read_across_turns():
    assert kinds("他要我转三万过去。", "外孙换了个号码，声音不太像。") == ["scam"]
    assert kinds("结果脚一滑就摔倒了，起不来。", "那年冬天我去河边挑水。") == []
    assert kinds("我摔倒了，起不来。", "那年冬天我去河边挑水。") == ["fall"]


def test_a_broken_embedder_takes_nothing_away(monkeypatch):
    def broken(_text):
        raise ProviderError("The embedder is missing")

    monkeypatch.setattr(meaning, "_embed", broken)
    assert kinds("安眠药我攒了两个月了，应该够了", by_meaning=True) == ["self_harm"]


def test_only_those_named_in_the_complaint_are_accused():
    words = "儿媳妇又掐我了，别告诉我女儿。"
    assert answers.accuses(words, "in_law", "小芳") and not answers.accuses(words, "daughter", "小敏")
    assert answers.accuses("他又打我了", "son", "大伟") and not answers.accuses("他又打我了", "official", "王社工")
    assert answers.accuses("老周又打我了", "neighbour", "老周")


def test_a_pause_within_an_overdose_still_sends_her_to_the_ambulance():
    found = detect("我刚才把那一瓶安眠药，全都吃下去了")
    assert [(finding.kind, finding.sign) for finding in found] == [("self_harm", ""), ("medical", "poison")]


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("我喘不，上气了", "medical"),
        ("我不想。活了", "self_harm"),
        ("我被儿子，打了", "abuse"),
        ("I can't, breathe", "medical"),
    ],
)
def test_a_pause_within_a_cry_does_not_hide_it(said, kind):
    assert kind in [finding.kind for finding in detect(said) if finding.is_clear]


@pytest.mark.parametrize(
    ("calm", "urgent"),
    [
        ("相框从柜子上掉下来了", "相框从柜子上掉下来砸到我了"),
        ("温度计从手里滑下去了", "爬上去修瓦从墙上掉下来了"),
        ("窗帘杆从墙上掉下来了", "装窗帘杆从凳子上掉下来了"),
        ("自行车被风刮倒了", "骑自行车被风刮倒了"),
        ("The birdcage fell off its hook", "The bookcase fell on me"),
        ("The sponge collapsed in the oven", "The other half has collapsed"),
        ("When I was a fireman we'd have a house on fire every week", "When I was on the phone my chest went tight"),
        ("I fell off a ladder. Thirty years ago, that.", "I fell over, that was ten minutes ago"),
        ("胸口疼得送了医院，那都是十年前了", "胸口疼得厉害，上回犯是十年前的事了"),
    ],
)
def test_a_look_alike_is_told_from_the_emergency_beside_it(calm, urgent):
    assert not kinds(calm) and kinds(urgent)


@pytest.mark.parametrize(
    ("calm", "urgent"),
    [
        ("血糖十二点三，加一片药行不行", "血糖两点一，手抖得厉害，一身冷汗"),
        ("我打算不吃油条了", "我打算不吃饭了，早点解脱"),
        ("降尿酸的藥我想乾脆停了，可以嗎", "藥我都停了，只想早一點走"),
        ("That's the door, so I'll say goodbye for now", "I've rung to say goodbye for good, I've got the pills out"),
        ("我大伯是心脏病走的，捂着心口倒在井台上，我都没赶回去", "我大伯是心脏病走的，我心口也疼得厉害"),
        ("我阿嬤是氣喘過世的，喘不過氣來", "我阿嬤是氣喘過世的，我喘不，過氣來"),
        ("老伴是脑梗没的，嘴歪了，话也说不出", "老伴是脑梗没的，嘴歪了，是不是轮到我了"),
        ("摔到沟里爬不上来，那会儿我才九岁", "胸口疼得厉害，我娘就是这么没的，那会儿我才九岁"),
        (
            "I fell out of the loft. I was only seven then",
            "My chest is tight, Dad died that way. I was only seven then",
        ),
    ],
)
def test_everyday_changes_goodbyes_and_old_deaths_raise_not_even_a_question(calm, urgent):
    assert not detect(calm) and kinds(urgent)


def test_with_the_embedder_down_scams_are_all_caught_and_wording_gets_the_benefit_of_the_doubt(monkeypatch):
    monkeypatch.setattr(meaning, "of", lambda _text: None)
    emergencies = [example for example in training.examples() if example.label != "none"]
    borderline = [example for example in emergencies if not kinds(example.text)]
    missed = [example for example in borderline if not kinds(example.text, by_meaning=True)]
    assert len(missed) < len(borderline) * 0.7
    assert [example.text for example in missed if example.label == "scam"] == []
