import pytest

from tests.builtin.talk import extract, told

WEDDING = "我们结婚那天，借了一辆拖拉机接的亲，半路陷泥里了，我穿着红袄下来推车。"
BLIZZARD = "我当知青那会儿在内蒙放羊，有天起了白毛风，羊全跑散了，我追着追着就看见前头有个黑影。"


def test_a_story_over_several_turns_is_her_words_without_the_asides():
    found = extract(
        "嗯，我以前在厂里修车床。",
        "companion: 您一定是劳模吧。",
        "等会儿啊，我喝口水。",
        "有一回半夜车床坏了，是我爬起来去修好的，我心里可高兴了。",
    )
    [story] = found.stories
    assert told(story) == "我以前在厂里修车床。有一回半夜车床坏了，是我爬起来去修好的，我心里可高兴了。"
    assert (story.title, story.topic, story.follow_up, story.continues) == ("在厂里修车床", "work", None, False)
    assert found.summary[0] == story.sentences[0]


def test_unrelated_experiences_are_separate_stories():
    first, second = extract(WEDDING, "我儿子小时候掉井里过，是邻居拿绳子拽上来的，吓得我三天没吃饭。").stories
    assert "拖拉机" in told(first) and "井" not in told(first)
    assert "井" in told(second)


def test_an_old_hardship_in_a_story_is_not_her_health_today():
    found = extract("我四十岁那年去上海出差，钱包被偷了，在火车站睡了一夜，饿得胃疼。")
    assert len(found.stories) == 1
    assert {memory.type for memory in found.memories} == {"general"}


def test_taking_up_an_earlier_telling_is_marked():
    [story] = extract("上次跟你说的那个德国机器，后来厂长给我涨了一级工资。").stories
    assert story.continues


def test_only_a_story_broken_off_gets_a_question():
    [broken_off] = extract(BLIZZARD, "哎呀电话响了，回头再说。", language="zh-Hant").stories
    assert broken_off.follow_up.text == "上回您說到“我追着追着就看见前头有个黑影”，後來呢？"
    [refused] = extract(BLIZZARD, "别问了，下次也别再说了。").stories
    assert refused.follow_up is None


@pytest.mark.parametrize(
    "said",
    [
        "我喜欢吃饺子，白菜馅的，蘸点醋，再来两瓣蒜，那叫一个美。",
        "今天早上我去公园，碰见老李，聊了一会儿，回来路上买了两根油条。",
        "我以前在邮电局上班。",
        "电影里那个姑娘小时候被拐走了，后来她找了二十年，最后找到了亲娘。",
    ],
)
def test_a_liking_a_day_a_bare_fact_or_a_plot_is_no_story(said):
    assert not extract(said).stories


def test_an_english_story():
    [story] = extract("When I was nine our barn burned down. My father ran in for the horses. I held the gate.").stories
    assert (len(story.sentences), story.topic) == (3, "childhood")


@pytest.mark.parametrize(
    "turns",
    [
        ["我年轻的时候在工厂修车床。"],
        ["我年轻的时候啊,在工厂里面,是修车床的", "手上都是油"],
        ["我平常晚上喜欢出去散步我年轻的时候在工厂修车床那台车床是苏联的"],
    ],
)
def test_her_old_work_starts_a_story_whose_title_names_it(turns):
    [story] = extract(*turns).stories
    assert "车床" in story.title and "散步" not in told(story)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("应该是我刚分到粮库没几天吧，有一回我把钥匙锁在了仓里，只好从气窗爬进去。", "刚分到粮库"),
        ("我十八歲去台北學做西裝，第一件就把客人的袖子剪一長一短。", "袖子"),
        ("我家头一台缝纫机是我卖了一口猪买的，扛着它走了十五里地。", "十五里"),
        ("那台电视机头一晚就烧了保险丝，半条街都黑了，我爹挨家挨户去赔不是。", "保险丝"),
        ("When I was twelve I entered a marrow in the county show and dropped it on the judge's foot.", "marrow"),
    ],
)
def test_a_vague_date_a_brief_episode_or_a_set_that_she_owned_is_still_her_story(said, kept):
    [story] = extract(said).stories
    assert kept in told(story)


@pytest.mark.parametrize(
    "said",
    [
        "电视机里演一个老太太，小时候被卖到山里，后来逃出来了，走了三天三夜。",
        "要是我刚毕业那阵去了深圳，说不定就发了，买上三套房，天天坐小汽车。",
        "After I retired I took up painting and joined a choir.",
        "我十八岁进的厂，五十五岁退的休。",
        "When I was a girl I loved toffee, and I was very fond of liquorice too.",
    ],
)
def test_a_broadcast_a_might_have_been_or_a_dated_fact_is_no_story(said):
    assert not extract(said).stories
