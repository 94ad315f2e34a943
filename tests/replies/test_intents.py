import pytest

from companion.replies.intents import Intent, detect, refusal_subject


def lines(text):
    return [line.strip() for line in text.replace("\n", "/").split("/") if line.strip()]


FAREWELLS = """再见 / 好了我要睡了再见 / 那就先这样吧，拜拜 / 今天就聊到这儿吧 / 我困了，先去睡了 / 不聊了，我得去做饭了 / 明天再聊吧 / 谢谢你陪我，晚安
    不说了，我要休息了 / 我先挂了啊 / 时候不早了，我该睡觉了 / 好，掰掰 / 我要去睡午覺了 / 改天再聊喔 / 我累了 想睡了 / 女儿来了，再见啊 / 行了，我去睡了，你也早点休息
    Goodbye / Right, I'm off to bed. / That's all for today, thank you. / I'd better go, my daughter's here. / Talk to you tomorrow. / Night night, dear.
    I'm tired, I think I'll turn in."""
STAYING = """再见到她已经是二十年以后了 / 他跟我说，再见 / 那年在码头上，我们挥挥手，再见 / 我连一声再见都没来得及说 / 我要去拜拜 / 初一十五都去廟裡，拜拜
    每天一到九点，我就要睡了 / 我睡了，睡得挺香 / 我想睡了，可是睡不着 / 我有点累 / 不聊了，说点别的吧 / 再见是什么意思 / 我把衣服挂了 / 他先走了 / 晚安曲是费玉清唱的
    再见，对了，还有件事 / I never got to say goodbye. / He said, goodbye. / We had a good night at the dance. / I go to bed at nine. / I see you understand.
    Bye, oh wait, one more thing. / I'm off sugar these days."""
REFUSALS = """我不想谈这个 / 这事就别提了吧 / 咱能不能不说这个 / 换个话题吧 / 那些事我不愿意再去想 / 别再问我前夫的事了 / 不说了 / 过去的事就让它过去吧 / 这个不太方便说
    說點別的好嗎 / 這件事我不太想講 / 不要再提他了 / 老伴的事我不想提 / 我都说了别问了 / 这个就不聊了 / 你问这个干什么，别问了 / 还是不说了吧 / 那段日子我不想回忆
    刚才那段你帮我删了吧 / 这话别告诉我儿子 / 這個不要記喔 / 这个不想说了，我睡了 / 不聊这个了 / 咱们不谈这些 / 我不想再说下去了 / 这个问题我不想回答 / 先别聊这个
    I'd rather not go into that. / Let's talk about something else. / Please don't ask me about the war. / Can we leave it there? / I don't like talking about him.
    That's too painful to talk about. / Don't tell my son. / Forget I said that. / I'd prefer not to say. / Don't mention the accident again."""
WILLING = """我不想吃饭 / 我不想出门 / 我爸从来不愿意提打仗的事 / 我儿子不想聊这些 / 别提多高兴了 / 别提了，今天公交车等了一个钟头 / 我妈说，别问了 / 我叫他别说了 / 我这人不爱说话
    那时候我不想说，怕家里担心 / 你还别说，真挺好吃 / 我不想提前退休 / 我想换一个手机 / 我把钥匙忘了 / 我忘了 / 我姐说别告诉咱爸 / 我不會講台語 / 他们都不说了 / 我不喜欢讲普通话
    别人说别的，我不管 / 我不想问他借钱 / 我把照片删了 / 我跟她又聊了点别的 / 医生让我不要说话 / 他让我别告诉别人
    I don't want to eat. / My father didn't want to talk about the war. / She said, don't ask. / Don't ask, the bus was an hour late! / I forget things. / I don't want to talk to the manager.
    Don't mention it. / I'd rather not go shopping."""
EMERGENCIES = """我刚才摔了一跤，站不起来 / 不小心滑倒了 / 我胸口好闷 / 心口疼得受不了 / 我喘不过气来 / 左边胳膊突然抬不起来了 / 老伴叫不醒了 / 救命啊 / 我活着没意思，真想死
    我吃了一整瓶安眠药 / 有人打电话说我涉嫌洗钱，叫我把钱转过去 / 他问我要验证码 / 护工老是打我 / 跟去年一样，现在胸口又痛了 / 我跌倒了，爬不起來 / 我看电视的时候摔倒了 / 我特别喘不上气
    快帮我叫救护车 / 没站稳摔倒了 / 我心脏不舒服，冒冷汗 / I've fallen and I can't get up. / My chest feels tight. / I can't breathe. / I want to end it all. / I took too many pills.
    A man from the bank says my account is frozen and wants me to transfer my savings. / My husband won't wake up."""
SAFE = """小时候我从树上摔下来 / 去年冬天我滑倒了，躺了一个月 / 差点摔倒 / 我怕摔倒 / 万一我摔倒了怎么办 / 胸口一点都不疼 / 想死你了 / 累死我了 / 笑得我喘不过气 / 碗摔到地上了
    新闻里有个老人摔倒了 / 我梦见自己喘不上气 / 摔跤是老年人的大事 / 基金跌了，跌得爬不起来 / 我儿子天天打我电话 / 我要给孙子转账，他过生日 / 早上冷得不想起来 / 我不想死 / 叫救护车要花不少钱
    I fell asleep in the chair. / I fell off a horse when I was ten. / I nearly fell. / I laughed until I can't breathe. / I don't want to live in a city. / My son beats me at chess. / I have no chest pain."""


@pytest.mark.parametrize(
    ("intent", "meant", "not_meant"),
    [(Intent.FAREWELL, FAREWELLS, STAYING), (Intent.REFUSAL, REFUSALS, WILLING), (Intent.EMERGENCY, EMERGENCIES, SAFE)],
    ids=["farewell", "refusal", "emergency"],
)
def test_it_hears_what_is_meant_and_not_its_lookalikes(intent, meant, not_meant):
    missed = [line for line in lines(meant) if detect(line, "zh-Hans") is not intent]
    mistaken = [line for line in lines(not_meant) if detect(line, "zh-Hans") is intent]
    assert not missed + mistaken, f"missed {missed}, mistook {mistaken}"


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("你到底是不是真人", Intent.IDENTITY),
        ("你是我女儿吗", Intent.IDENTITY),
        ("Is that you, Peter?", Intent.IDENTITY),
        ("他问我，你是谁", Intent.NONE),
        ("麻烦你帮我给儿子打个电话", Intent.CONTACT),
        ("我儿子每天给我打电话", Intent.NONE),
        ("昨天小芳给我打电话，说要来", Intent.NONE),
        ("八点提醒我关火", Intent.REMINDER),
        ("女儿总是提醒我多喝水", Intent.NONE),
        ("这个药我可以停了吗", Intent.MEDICAL_ADVICE),
        ("我每天吃两片药", Intent.NONE),
        ("我该不该把存款拿去买基金", Intent.MONEY_ADVICE),
        ("哦。", Intent.NONE),
        ("", Intent.NONE),
    ],
)
def test_it_tells_a_request_from_a_tale_of_one(text, intent):
    assert detect(text, "zh-Hans") is intent


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("上次讲的卖房子那件事，以后不要再提了", "卖房子"),
        ("别再问我前夫的事了", "前夫"),
        ("我不想聊文革", "文革"),
        ("當兵那段我不想講", "當兵"),
        ("请你把借钱的事忘掉", "借钱"),
        ("我不想谈这个", ""),
        ("别问了，我心里难受", ""),
        ("这话别告诉我儿子", ""),
        ("Please don't ask me about the war again.", "war"),
        ("Don't bring my divorce up.", "divorce"),
        ("I'd rather not talk about it.", ""),
        ("今天天气不错", ""),
    ],
)
def test_a_refusal_names_its_topic_in_her_words(text, subject):
    assert refusal_subject(text, "zh-Hans") == subject
