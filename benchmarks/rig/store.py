"""An invented elder with as many memories as benchmarks.recall needs. Import it once Django is loaded."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Model

from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Consent, Elder, Family, Organisation, SourceKind, Span, Speaker
from core.sources import conversations
from core.work import jobs
from memory import keys
from memory.models import Key, Memory
from memory.search import indexing

SURNAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦许何吕张孔曹严华金魏陶姜"
GIVEN = "建国 秀兰 志刚 桂芳 德明 玉珍 永强 淑华 文斌 凤英 振海 丽娟 国栋 春梅 宝山 雪琴"
ROLES = "同事 邻居 同学 徒弟 表弟 外甥 战友 侄女"
PLACES = "重庆 杭州 沈阳 昆明 西安 厦门 武汉 青岛 兰州 洛阳 桂林 扬州 大同 包头 宜昌 绍兴 台南 花莲"
WORK = "纺织厂 邮局 供销社 医院 小学 铁路局 粮站 剧团 造船厂 图书馆 农场 照相馆"
DISHES = "红烧肉 饺子 桂花糕 阳春面 烤鸭 豆腐脑 粽子 糖醋鱼 小笼包 腊肠"
PASTIMES = "下象棋 钓鱼 打太极 唱京剧 练书法 养兰花 拉二胡 爬山 跳舞 织毛衣"
FRAMES = (
    ("family", "我{role}{name}在{place}的{work}上班", "{name}好久没从{place}回来了"),
    ("family", "{name}住在{place}，最爱{pastime}", "{place}的{name}还{pastime}吗"),
    ("event", "那年我跟{name}去{place}吃过{dish}", "又想起跟{name}在{place}吃{dish}了"),
    ("event", "{name}在{work}的时候教过我{pastime}", "{name}在{work}教过我什么来着"),
)


class Fact(NamedTuple):
    category: str
    text: str
    cue: str
    """Something that she might say, to which it is relevant."""


def facts(count: int) -> list[Fact]:
    chance, found = random.Random(0), dict[str, Fact]()
    while len(found) < count:
        lists = {"role": ROLES, "place": PLACES, "work": WORK, "dish": DISHES, "pastime": PASTIMES}
        slots = {name: chance.choice(words.split()) for name, words in lists.items()}
        slots["name"] = chance.choice(SURNAMES) + chance.choice(GIVEN.split())
        category, text, cue = (part.format(**slots) for part in chance.choice(FRAMES))
        found[text] = Fact(category, text, cue)
    return list(found.values())


def new_elder() -> Scope:
    organisation = Organisation.objects.create(name="Benchmark", throwaway=True)
    family = Family.objects.create(organisation=organisation)
    elder = Elder.objects.create(organisation=organisation, family=family, name="Benchmark")
    # With no consent to outside providers, the built-in embedder serves, whatever is configured.
    agreed = set(Consent.Kind.values) - {Consent.Kind.PROVIDERS}
    Consent.objects.bulk_create(Consent(elder=elder, kind=kind, basis=Consent.Basis.OWN) for kind in agreed)
    return access_elder(COMPANION, elder.pk, Purpose.EXTRACT)


@transaction.atomic
def said(scope: Scope, text: str) -> Span:
    turn = conversations.add_turn(conversations.begin(scope, SourceKind.CALL), Speaker.ELDER, text)
    return conversations.cite(scope, turn, 0, len(text))


def index(scope: Scope) -> None:
    jobs.run(jobs.enqueue(indexing.JOB, scope.elder).pk)


def add(scope: Scope, more: Sequence[Fact]) -> None:
    """Stored in bulk, then read and embedded by the real job."""
    span, now = said(scope, "从前的事"), clock.now()
    memories = Memory.objects.bulk_create(
        Memory(elder=scope.elder, type="general", category=f.category, content=f.text, said_at=now - timedelta(hours=n))
        for n, f in enumerate(more)
    )
    Memory.spans.through.objects.bulk_create(Memory.spans.through(memory=memory, span=span) for memory in memories)
    _analyse()
    with ThreadPoolExecutor(1) as beside:
        keyed = beside.submit(_give_keys, memories)
        index(scope)
        keyed.result()
    _analyse()


def _give_keys(memories: Sequence[Memory]) -> None:
    try:
        keys.index(memories)
    finally:
        connection.close()


def multiply(scope: Scope, times: int) -> None:
    """Copies of every memory, with its terms and its vector. An exact scan costs the same whatever the vectors are."""
    copies = f"generate_series(2, {times:d}) AS copy"
    with transaction.atomic(), connection.cursor() as cursor:
        for model in Memory, Key:
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({_columns(model)}) SELECT {_columns(model, copied=True)}"
                f" FROM {model._meta.db_table}, {copies} WHERE elder_id = %s",
                [scope.elder.pk],
            )
        cursor.execute(
            "UPDATE search_entry new SET (edition, terms, embedder, width, vectors)"
            " = (old.edition, old.terms, old.embedder, old.width, old.vectors)"
            f" FROM search_entry old, {copies}"
            " WHERE old.layer = 'memory' AND old.edition > 0 AND new.row_id = md5(old.row_id::text || copy)::uuid"
        )
    _analyse()


def _columns(model: type[Model], copied: bool = False) -> str:
    names = (str(field.column) for field in model._meta.concrete_fields)
    return ", ".join(
        f"md5({n}::text || copy)::uuid" if copied and n in ("id", "memory_id") else f'"{n}"' for n in names
    )


def _analyse() -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
