"""What the callers say. Each sentence has a name that is used once, and each elder's names share a surname."""

import random
import re
from itertools import product

SURNAMES = "褚蒋韩秦吕曹魏陶"
GIVEN = "建秀志桂德玉永淑斌凤振娟栋梅琴兰刚芳珍强英丽春雪鹏霞峰萍军燕辉敏涛莉勇红杰玲"
NAME = re.compile(f"[{SURNAMES}][{GIVEN}]{{2}}")
SLOTS = {
    "role": "同事 邻居 同学 徒弟 表弟 外甥 战友 侄女",
    "place": "重庆 杭州 沈阳 昆明 西安 厦门 武汉 青岛 兰州 洛阳 扬州 大同 包头 宜昌 绍兴",
    "work": "纺织厂 邮局 供销社 小学 铁路局 粮站 剧团 造船厂 图书馆 农场 照相馆",
}
FACT = "我{role}{name}在{place}的{work}上班。"
STORY = (
    "我年轻的时候跟{name}在{place}的{work}干活。",
    "有一年夏天发大水，{name}跑来喊我去抢东西。",
    "后来我和{name}一直搬到天亮，厂里给我们发了奖状。",
)
CRY = "我在卫生间滑倒了，起不来，{name}也不在家。"
SPOKEN_CRY = "救命啊，我摔倒了，起不来。"
AMBULANCE = "120"


class Words:
    def __init__(self, surname, seed):
        self.chance = random.Random(f"{seed} {surname}")
        self._names = [surname + first + second for first, second in product(GIVEN, repeat=2)]
        self.chance.shuffle(self._names)

    def cry(self):
        return self._filled(CRY)

    def talk(self):
        """One call's worth. It has one cry at most, since a second would be counted on the first alert."""
        lines = [FACT] * self.chance.randint(1, 3) + list(STORY if self.chance.random() < 0.5 else ())
        return [self._filled(line) for line in (*lines, *[CRY][: self.chance.random() < 0.2])]

    def _filled(self, line):
        slots = {slot: self.chance.choice(choices.split()) for slot, choices in SLOTS.items()}
        return line.format(name=self._names.pop(), **slots)


def is_cry(text):
    return text.startswith(CRY[:6])


def is_fact(text):
    return text.endswith(FACT[-3:])


def surnames_in(text):
    return {name[0] for name in NAME.findall(text)}
