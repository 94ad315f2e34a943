"""How long the built-in engine takes over a 30-minute call, and how much memory, as her history grows.

python -m benchmarks.extraction [--minutes 30] [--calls 100 1000]
"""

import argparse
import random
import resource
import sys
import time
from collections.abc import Iterator

from benchmarks.rig.database import fresh_database

CHARACTERS_A_MINUTE = 180
"""Hers alone: about all that an unhurried speaker can say."""
PEOPLE = ("我师傅", "我二姐", "隔壁老周", "我们队长", "我表哥", "一个老乡", "我婆婆", "车间主任")
PLACES = ("码头", "供销社", "县城", "林场", "火车站", "粮站", "河边", "砖窑", "礼堂", "果园")
THINGS = ("缝纫机", "自行车", "收音机", "棉袄", "手电筒", "算盘", "风筝", "二胡", "暖水瓶", "木箱子", "手表", "渔网")
LINES = (
    "我{age}岁那年跟{person}去{place}，把{thing}弄丢了，找了{number}天也没找着。",
    "后来是{person}在{place}看见了那个{thing}，走了{number}里地给我送回来的。",
    "那时候{place}还没有{thing}，{person}攒了{number}个月的工资才买上。",
    "我每天{number}点去{place}走一走，回来擦擦我的{thing}。",
    "嗯，{person}前两天来电话，说{place}的{thing}涨了{number}块钱。",
)


def call_of(minutes: float, seed: int) -> Iterator[str]:
    chance, said = random.Random(seed), 0
    while said < minutes * CHARACTERS_A_MINUTE:
        slots = {"person": PEOPLE, "place": PLACES, "thing": THINGS, "age": range(8, 60), "number": range(2, 10)}
        line = chance.choice(LINES).format(**{name: chance.choice(values) for name, values in slots.items()})
        said += len(line)
        yield line


def measure(minutes: float, histories: list[int]) -> None:
    from benchmarks.history import elder_with
    from companion.calling import intake
    from core.access import COMPANION, Purpose, access_elder
    from core.models import Elder, Job, Speaker
    from core.work import jobs

    def extract(elder: Elder, lines: Iterator[str]) -> float:
        turns = [
            intake.UploadedLine(speaker, text)
            for line in lines
            for speaker, text in ((Speaker.ELDER, line), (Speaker.COMPANION, "嗯，我听着。"))
        ]
        call = intake.save_transcript(access_elder(COMPANION, elder.pk, Purpose.EXTRACT), turns)
        job, began = Job.objects.get(kind=intake.EXTRACT, target_id=call.pk), time.perf_counter()
        jobs.handlers[job.kind](job)
        return time.perf_counter() - began

    print(f"A first short call, which loads the models and lexicons: {extract(elder_with(0), call_of(8, 0)):.1f} s")
    print(f"{'calls':>6}{'seconds':>9}{'peak, MB':>10}")
    for calls in histories:
        # Other words each time, so that no cache flatters the longer history.
        seconds = extract(elder_with(calls), call_of(minutes, seed=calls))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{calls:6}{seconds:9.1f}{peak:10.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--calls", type=int, nargs="+", default=[100, 1000])
    options = parser.parse_args()
    with fresh_database():
        measure(options.minutes, options.calls)


if __name__ == "__main__":
    main()
