"""Each parser that we wrote, with good input to damage. A target may refuse in its own way, and in no other."""

import asyncio
import io
import json
import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from importlib.resources import files
from types import SimpleNamespace
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from companion.care import requests as reminders
from companion.grounding.secrets import find_secrets
from companion.hints.cues import notice
from companion.imports import lines
from companion.imports.readers import reading as transcripts
from companion.imports.readers import times as dates
from companion.safety.detection.detector import is_emergency
from core.roster.reader import files as roster_files
from core.roster.reader import reading as rosters
from core.roster.reader import shapes
from devices.browser import edge as browser
from devices.simulator import audio as packets
from devices.xiaozhi import wire as xiaozhi
from devices.xiaozhi.edge import XiaozhiEdge
from memory.search import periods
from memory.times import find_times
from providers.ports import Message, ProviderError
from providers.realtime.port import Opening
from providers.realtime.session import WIRES
from providers.realtime.settings import Vendor
from tests.fuzzing.mutating import mutated, mutations, scrambled, within
from tests.imports import samples
from tests.roster import files as roster_samples
from tests.support.realtime_servers import PEERS

ZONE = ZoneInfo("Asia/Shanghai")
DAYS = [datetime(*day, tzinfo=ZONE) for day in ((2028, 2, 29, 23, 59), (2026, 12, 31), (2026, 3, 12, 10))]
STOP_SECONDS = 3
"""Of CPU, on one input. Good input of the same size takes a hundredth of that."""


@dataclass(frozen=True)
class Target:
    read: Callable
    inputs: Callable[[], st.SearchStrategy]

    def fuzz(self, examples, number):
        @seed(number)
        @settings(
            max_examples=examples,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(self.inputs())
        def run(value):
            with within(STOP_SECONDS):
                self.read(value)

        run()


def sessions(frames):
    """The frames of a session, some damaged, as bytes or as JSON, and some out of turn."""

    def damaged(chance, frame):
        if isinstance(frame, str) and chance.random() < 0.6:
            return json.dumps(scrambled(chance, json.loads(frame)))
        return mutated(chance, [frame], 60_000)

    def session(chance):
        return [
            damaged(chance, frame) if roll < 0.2 else chance.choice(frames) if roll < 0.3 else frame
            for frame, roll in ((frame, chance.random()) for frame in frames)
        ]

    return st.randoms(use_true_random=True).map(session)


class Engine:
    def __getattr__(self, control):
        return lambda *arguments: None

    def audio(self, samples):
        assert np.isfinite(samples).all()


def device_session(new_edge, frames):
    async def session():
        edge = new_edge(lambda frame: None)
        edge.begin(Engine())
        for frame in frames:
            edge.receive(frame)

    asyncio.run(session())


def xiaozhi_frames(version):
    hello = {"type": "hello", "version": version, "transport": "websocket", "features": {"mcp": True, "aec": True}}
    commands = [hello | {"audio_params": {"format": "opus"}}, {"type": "listen", "state": "detect", "text": "你好"}]
    commands += [{"type": "listen", "state": "start", "mode": "auto"}, {"type": "mcp", "payload": {"id": 1}}]
    sound = [xiaozhi.framed(packet, version) for packet in packets.encode(np.sin(np.arange(4800, dtype="f") / 9) / 3)]
    return [*map(json.dumps, commands), *sound, '{"type": "listen", "state": "stop"}', '{"type": "abort"}']


def browser_frames():
    commands = [{"type": "voice", "available": True}, {"type": "listen", "mode": "manual"}]
    commands += [
        {"type": "text", "text": "你好"},
        {"type": "playing", "id": 1, "ms": 20.5},
        {"type": "played", "id": 1},
    ]
    return [*map(json.dumps, commands), bytes(range(256)), '{"type": "end_turn"}', '{"type": "interrupt"}']


def vendor_frames(provider):
    """What the loopback vendor says in a turn."""
    frames = []
    peer = PEERS[provider](SimpleNamespace(send=frames.append), [])
    peer.session = b"a-session"
    peer.hears("你好")
    peer.answers("您好。", 0.01)
    peer.fails()
    return frames


def vendor_session(provider, frames):
    vendor = Vendor(provider, "", "", "", "1.2.1.1", "", "", 1, 1)
    wire = WIRES[provider](vendor, Opening("", "zh-Hans", 1500), lambda message: None)
    wire.ready = True
    for frame in frames:
        with suppress(ProviderError):
            for event in wire.read(frame):
                wire.interrupt(getattr(event, "reply", ""), 100)


def transcript(value):
    with suppress(lines.Unreadable):
        for line in transcripts.read(value if isinstance(value, bytes) else value.encode()).lines:
            line.text.encode()
            assert line.start_ms is None or 0 <= line.start_ms <= dates.LONGEST_MS


def word_files():
    """Damaged as a ZIP, or within its XML."""
    whole = samples.word(f"问：{samples.Q1}", f"答：{samples.A1}", [["说话人", "内容"], ["奶奶", samples.A2]])
    with ZipFile(io.BytesIO(whole)) as package:
        xml = re.sub(r' xmlns:(?!w=)\w+="[^"]*"| mc:Ignorable="[^"]*"', "", package.read("word/document.xml").decode())

    def packed(text):
        with ZipFile(file := io.BytesIO(), "w") as package:
            package.writestr("word/document.xml", text)
        return file.getvalue()

    pieces = re.findall(r"<[^>]+>|[^<]+", xml)
    renamed = st.tuples(*[st.sampled_from(["p", "r", "t", "tc", "tr", "tbl", "del", "body", "br"])] * 2).map(
        lambda names: "".join(re.sub(rf"w:{names[0]}\b", f"w:{names[1]}", piece) for piece in pieces)
    )
    return mutations([packed(xml)], 1000) | (mutations([xml], 60_000) | renamed).map(packed)


def roster(value):
    with suppress(shapes.Unreadable):
        sheets = roster_files.load(value if isinstance(value, bytes) else value.encode())
        for entry in rosters.read(sheets, rosters.Choices()).entries:
            assert "\0" not in repr(entry).replace("\\x00", "\0")


def roster_texts():
    born = ["民國29年3月5日", "05/03/1940", "一九四〇年三月", "14675", "85岁", "5 Mar 1940", "19400305"]
    rows = roster_samples.ROWS + [[4, "陈阿妹", "女", day, "", "三楼", 302, "女儿 陈芳 0912-345-678"] for day in born]
    texts = [roster_samples.as_text(rows, separator).decode() for separator in ",\t;"]
    return [*texts, roster_samples.as_html(rows).decode("gb18030"), roster_samples.as_excel_xml(rows).decode()]


def time_phrase(text):
    for day, birth_year in zip(DAYS, (None, 1900, 1950), strict=True):
        end = 0
        for mention in find_times(text, day, birth_year):
            assert end <= mention.start < mention.end and text[mention.start : mention.end] == mention.phrase
            assert not (mention.since and mention.until) or mention.since <= mention.until
            end = mention.end
    periods.named_in(text, SimpleNamespace(zone=ZONE, birth_year=1940), DAYS[0])
    reminders.read(text, "zh-Hans", DAYS[0])
    dates.roughly(text)


@cache
def time_words(language):
    """Every literal word of the time lexicon, and numbers at their edges."""
    source = json.dumps(tomllib.loads((files("memory.times") / f"{language}.toml").read_text()), ensure_ascii=False)
    numbers = ["0", "00", "1", "13", "24", "29", "30", "31", "32", "60", "99", "999", "1900", "2099", "9999", "２", "٣"]
    if language == "zh":
        return sorted({*re.findall("[一-鿿]+", source), *re.findall("[一-鿿]", source)}), [
            *numbers,
            *"零〇两十百廿卅半几",
        ]
    return sorted(set(re.findall("[a-z]{2,}", source))), [*numbers, "31st", "0th", "ninety", "nineteen", ":", "'s"]


def time_texts():
    zh = "农历闰二月三十下午十二点半提醒我 民国38年腊月廿九 下个月31号 99年前 每周三"
    zh += " 三十多岁那年 去年冬至 二月二十九 2024-02-29"
    en = "on the 29th of February 1940 at 12:30 pm,ninety years ago,next Tuesday week,in my twenties"
    en += ",31/12/2099,last Easter"
    seeds = [*zh.split(), *en.split(","), "民國38年3月5日 下午 11:32", "Jun 15, 2019 11:32 PM"]

    def composed(chance):
        words, numbers = time_words(language := chance.choice(["zh", "en"]))
        parts = (chance.choice(numbers if chance.random() < 0.35 else words) for _ in range(chance.randint(2, 60)))
        return ("" if language == "zh" else " ").join(parts)

    def renumbered(chance):
        numbers = time_words("zh")[1]
        text = chance.choice(seeds)
        return re.sub(r"\d+|[一二三四五六七八九十廿]+", lambda found: chance.choice([found[0], *numbers[::2]]), text)

    chances = st.randoms(use_true_random=True)
    return mutations(seeds, 10_000) | chances.map(composed) | chances.map(renumbered)


def spoken_turn(text):
    """What reads each turn while her lock is held."""
    text = text[:10_000]
    assert all(0 <= start < end <= len(text) for start, end in find_secrets(text))
    is_emergency(text)
    notice(text, [Message("user", "我年轻的时候在纺织厂修机器，师傅姓周")], "zh-Hans")


SPOKEN = [
    *(
        "我那张卡的密码是四九二零八七，别告诉别人",
        "我摔倒了，起不来了，胸口疼",
        "麻将的事以后别再提了",
        "对了，就是这么回事儿",
    ),
    *(
        "my pin is 4 9 2 0, don't tell my son",
        "I've fallen and I can't get up",
        "I'd rather not talk about that, anyway",
    ),
]
TARGETS = {
    **{
        f"xiaozhi_{version}": Target(
            partial(device_session, partial(XiaozhiEdge, version=version, language="en")),
            lambda version=version: sessions(xiaozhi_frames(version)),
        )
        for version in xiaozhi.VERSIONS
    },
    "browser": Target(partial(device_session, browser.BrowserEdge), lambda: sessions(browser_frames())),
    **{name: Target(partial(vendor_session, name), lambda name=name: sessions(vendor_frames(name))) for name in WIRES},
    "transcripts": Target(transcript, lambda: mutations([*samples.TIMED.values(), *samples.UNTIMED.values()], 60_000)),
    "encodings": Target(
        transcript, lambda: mutations([samples.TINGWU.encode(name) for name in ("utf-16", "gb18030", "utf-8")], 1000)
    ),
    "word": Target(transcript, word_files),
    "rosters": Target(roster, lambda: mutations(roster_texts(), 60_000)),
    "times": Target(time_phrase, time_texts),
    "turns": Target(spoken_turn, lambda: mutations(SPOKEN, 10_000)),
}
