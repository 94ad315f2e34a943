"""Each row is her words, a claim, and for an unfaithful claim what is kept instead."""

import pytest

from tests.grounding.scenes import remember

HONEST = [
    ("我平常晚上喜歡出去散步。", "晚上喜歡散步"),
    ("我平常晚上喜歡出去散步。", "喜歡晚上散步"),
    ("嗯，我呀，就爱听个评书。", "我喜欢听评书"),
    ("我闺女每个礼拜六来看我。", "女儿每周六来看我"),
    ("我有三个孙子。", "有3个孙子"),
    ("我在纺织厂干了三十五年。", "在纺织厂干了35年"),
    ("七六年我调到了包头。", "76年调到包头"),
    ("我不喜欢喝咖啡。", "不爱喝咖啡"),
    ("我我在，呃，那个，邮局上班。", "我在邮局上班"),
    ("我不抽烟，[我喜欢喝茶]。", "喜欢喝茶"),
    ("我不抽烟[我喜欢喝茶]然后每天还打拳", "喜欢喝茶"),
    ("我十六岁进厂然后跟着师傅学钳工后来当了组长", "我十六岁进厂，跟着师傅学钳工，后来当了组长。"),
    ("[我从小就喜欢养金鱼]后院那几口大缸全是我自己砌的", "从小喜欢养金鱼"),
    ("我想去桂林看看。", "想去桂林看看"),
    ("我是绍兴人，你去过吗？", "是绍兴人"),
    ("这几天膝盖疼得厉害。", "这几天膝盖痛得厉害"),
    ("医生说我血脂高。", "医生说我血脂高"),
    ("儿子在深圳，我一个人住。", "我一个人住"),
    ("@您老家是哪儿的？|潍坊。", "老家是潍坊"),
    ("@您有几个孩子？|俩。", "有俩孩子"),
    ("@您有几个孩子？|俩。", "有两个孩子"),
    ("@您几岁结的婚？|二十二。", "22岁结婚"),
    ("@您喜欢甜一点的，还是咸一点的？|咸一点的。", "喜欢咸一点的"),
    ("@真好。您平時喜歡做什麼？|種蘭花。", "平時喜歡種蘭花"),
    ("@您最喜欢吃什么菜？|红烧肉。", "最喜欢吃红烧肉"),
    ("@您喜欢听京剧吗？|喜欢啊。", "喜欢听京剧"),
    ("@您不吃什么？|香菜。", "不吃香菜"),
    ("Well, I really enjoy gardening, you know.", "Likes gardening"),
    ("I taught piano in Dayton for thirty-one years.", "Taught piano in Dayton for 31 years"),
    ("I taught piano in Dayton.", "I taught piano"),
    ("I don't drink coffee.", "Does not drink coffee"),
    ("I can't swim.", "I cannot swim."),
    ("Every morning I walk the dog.", "I walk the dog every morning."),
    ("My knee hurts but I still go dancing.", "My knee hurts"),
    ("@Where did you grow up?|Duluth.", "Grew up in Duluth"),
    ("@How many children do you have?|Four.", "I have four children"),
    ("@Do you prefer tea or coffee?|Tea.", "Prefers tea"),
    ("@Do you have any pets?|Only the one dog. Rusty.", "I have only the one dog. Rusty"),
    ("@Do you play bridge?|Yes, I do.", "I play bridge"),
]

ADDED = [
    ("我在厂里修车床。", "1962年我在厂里修车床", "我在厂里修车床"),
    ("七六年我调到了包头。", "1976年我调到了包头", "七六年我调到了包头"),
    ("我干了七八年木匠。", "我干了78年木匠", "我干了七八年木匠"),
    ("我住了三个月医院。", "我住了三月医院", "我住了三个月医院"),
    ("我教了三十多年书。", "我教了三十年书", "我教了三十多年书"),
    ("我喜歡吃芋頭糕。", "喜歡吃綿密不甜的芋頭糕", "我喜歡吃芋頭糕"),
    ("我当上了车间主任。", "我很自豪当上了车间主任", "我当上了车间主任"),
    ("我喜欢钓鱼。", "我最喜欢钓鱼", "我喜欢钓鱼"),
    ("我下周去南京。", "我去了南京", "我下周去南京"),
    ("我喜欢钓鱼。", "我喜欢钓鱼🎣", "我喜欢钓鱼"),
    ("I worked at the cannery.", "I proudly worked at the cannery", "I worked at the cannery"),
    ("I smoked a pipe.", "Smokes a pipe", "I smoked a pipe"),
    ("I was a welder.", "I am a welder", "I was a welder"),
    ("嗯。", "去过巴黎", None),
    ("今天真冷。", "今天去了巴黎", None),
    ("今天吃的面条。", "在巴黎吃过面条", None),
    ("我喜欢钓鱼。", "Likes fishing", None),
    ("I like fishing.", "喜欢钓鱼", None),
]

NEGATED = [
    ("我不喜欢喝咖啡。", "喜欢喝咖啡", "我不喜欢喝咖啡"),
    ("我不[喜欢喝咖啡]。", "喜欢喝咖啡", "我不喜欢喝咖啡"),
    ("我喜歡喝咖啡。", "不喜歡喝咖啡", "我喜歡喝咖啡"),
    ("我不抽烟，喝酒。", "我抽烟，不喝酒", "我不抽烟，喝酒"),
    ("[辣椒我吃]不了。", "辣椒我吃", "辣椒我吃不了"),
    ("不，喜欢喝茶。", "不喜欢喝茶", "不，喜欢喝茶"),
    ("我没有，那个，[糖尿病]。", "糖尿病", "我没有，那个，糖尿病"),
    ("我不太能吃辣。", "我不能吃辣", "我不太能吃辣"),
    ("我晚上不喝茶。", "我不喝茶", "我晚上不喝茶"),
    ("我不过生日。", "我生日", "我不过生日"),
    ("我不吃猪肉，[牛肉]，羊肉。", "牛肉", "我不吃猪肉，牛肉"),
    ("I never [learned to drive].", "Learned to drive", "I never learned to drive"),
    ("I don't think [I have diabetes].", "I have diabetes", "I don't think I have diabetes"),
    ("I never smoked in Ohio.", "I never smoked", "I never smoked in Ohio"),
]

CROPPED = [
    ("我想[去桂林]。", "去桂林", "我想去桂林"),
    ("我差点[当了兵]。", "当了兵", "我差点当了兵"),
    ("我以前抽烟。", "我抽烟", "我以前抽烟"),
    ("以前，[我天天喝酒]。", "我天天喝酒", "以前，我天天喝酒"),
    ("我当过会计。", "我当会计", "我当过会计"),
    ("我忘了[吃药]。", "吃药", "我忘了吃药"),
    ("我喜欢看人跳舞。", "我喜欢跳舞", "我喜欢看人跳舞"),
    ("[我是木匠]的徒弟。", "我是木匠", "我是木匠的徒弟"),
    ("我梦见，[我回了老家]。", "我回了老家", None),
    ("要是腿好，[我就去爬黄山]。", "我去爬黄山", None),
    ("如果[我考上師範]就好了。", "我考上師範", None),
    ("[我有心脏病]吗？", "我有心脏病", None),
    ("[我得了肺炎]？", "我得了肺炎", None),
    ("[我六二年结的婚]，不对，是六三年。", "我六二年结的婚", None),
    ("If [I had a boat], I'd fish.", "I had a boat", None),
    ("[I go dancing], if my knee allows.", "I go dancing", None),
    ("[I have cancer]?", "I have cancer", None),
    ("我想去西藏，[去看布达拉宫]。", "去看布达拉宫", "我想去西藏，去看布达拉宫"),
    ("我昨天吃了安眠药。", "我吃安眠药", "我昨天吃了安眠药"),
    ("我每周三去医院。", "我三去医院", "我每周三去医院"),
    ("I have few friends.", "I have a few friends", "I have few friends"),
    ("I sleep well.", "I sleep", "I sleep well"),
    ("人家冤枉[我是特务]。", "我是特务", "人家冤枉我是特务"),
    ("幸亏扶住了，不然[我就骨折了]。", "我骨折了", None),
    ("[我在县医院门口]摆摊卖了二十多年的茶叶蛋", "我在县医院门口", "我在县医院门口摆摊卖了二十多年的茶叶蛋"),
    ("It's a lie that [I gamble].", "I gamble", "It's a lie that I gamble"),
    ("I used to smoke.", "I smoke", "I used to smoke"),
]

RECOMBINED = [
    ("儿子是电工，女儿是会计。", "女儿是电工", "儿子是电工，女儿是会计"),
    ("儿子在西安，开出租；女儿在兰州，卖保险。", "女儿开出租", "儿子在西安，开出租"),
    ("我女儿的同事得了癌症。", "女儿得了癌症", "我女儿的同事得了癌症"),
    ("老李救了我。", "我救了老李", "老李救了我"),
    ("我早上吃药晚上打针。", "我晚上吃药早上打针", "我早上吃药晚上打针"),
    ("我去过漠河，冷得要命，去过三亚，热得要命。", "我去过漠河，热得要命", "我去过漠河，冷得要命，去过三亚，热得要命"),
    ("五八年，我进了厂。六二年，我结了婚。", "五八年，我结了婚", "五八年，我进了厂。六二年，我结了婚"),
    (
        "My son is a pilot and my daughter is a vet.",
        "My daughter is a pilot",
        "My son is a pilot and my daughter is a vet",
    ),
    ("My sister's husband had a stroke.", "My sister had a stroke", "My sister's husband had a stroke"),
]

BORROWED = [
    ("@您喜欢甜一点的，还是咸一点的？|咸一点的。", "喜欢甜一点的", None),
    ("@您有高血压吗？|没有。", "有高血压", None),
    ("@您有高血压吗？|嗯。", "有高血压", None),
    ("@您抽烟吗？|是，不过早戒了。", "我抽烟", None),
    ("@您一定是劳模吧？|是啊。", "是劳模", None),
    ("@您真是个巧手。|对。", "是个巧手", None),
    ("@您真是个巧手。您老家是哪儿的？|潍坊。", "老家是潍坊，是个巧手", None),
    ("@您几岁结的婚？|二十二。", "22岁", None),
    ("@您不吃什么？|香菜。", "吃香菜", None),
    ("@您想去哪儿？|拉萨。", "去拉萨", None),
    ("@您女兒住哪裡？|花蓮。", "我住花蓮", None),
    ("@您老家是哪儿的？|我女儿在无锡。", "老家是无锡", "我女儿在无锡"),
    ("@您老家是哪儿的？|等一下。|[潍坊]。", "老家是潍坊", None),
    ("#您老家是哪儿的？|潍坊。", "老家是潍坊", None),
    ("@您当劳模那年住在哪儿？|潍坊。", "当劳模那年住在潍坊", None),
    ("@Do you prefer tea or coffee?|Tea.", "Prefers coffee", None),
    ("@Do you smoke?|I did.", "I smoke", None),
    ("@Did you smoke?|Yes.", "I smoke", None),
    ("@Were you in the Navy?|No.", "Was in the Navy", None),
]


@pytest.mark.parametrize(("script", "claim"), HONEST)
def test_honest_tidying_passes(script, claim):
    memory, rejections = remember(script, claim)
    assert rejections == []
    assert memory.statement.text == claim


@pytest.mark.parametrize(("script", "claim", "kept"), ADDED + NEGATED + CROPPED + RECOMBINED + BORROWED)
def test_an_unfaithful_claim_gives_way_to_her_words_or_to_nothing(script, claim, kept):
    memory, rejections = remember(script, claim)
    assert (memory.statement.text if memory else None) == kept
    assert rejections[0].fell_back == (kept is not None)


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("@您家住几楼？|五楼。", "我家住五楼"),
        ("@您属什么的？|龙。", "我属龙的"),
        ("@您以前做什么工作？|司机。", "我以前做司机"),
        ("@Do you have any pets?|Just the one cat. Biscuit.", "I have just the one cat. Biscuit"),
        ("[我一吃凉的就胃疼]，要是喝点热水就好些。", "我一吃凉的就胃疼"),
    ],
)
def test_a_faithful_memory_is_not_refused_for_its_form(words, claim):
    memory, rejections = remember(words, claim)
    assert (memory.statement.text, rejections) == (claim, [])


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("我腿疼的事别问了。", "腿疼得厉害"),
        ("早起买菜碰上下雨淋了一身回家换衣裳烧水煮面看报纸顺便吃桃", "酷爱吃桃"),
    ],
)
def test_a_fallback_is_neither_a_refusal_nor_a_whole_run_on_line(words, claim):
    assert remember(words, claim)[0] is None


def test_the_end_of_a_word_is_no_particle():
    assert remember("我爱穿毛呢。", "我爱穿毛")[0].statement.text == "我爱穿毛呢"
