"""What fuzzing and the trials of the limits have found. Each slow case took from several seconds to hours."""

import io
from zipfile import ZIP_BZIP2, ZIP_LZMA

import pytest
from django.utils import translation

from companion.imports import lines
from companion.imports.readers import reading
from companion.replies.hearing.intents import detect
from companion.safety.detection.detector import is_emergency
from core.archive import TABLES, loading
from core.roster.reader import files, shapes
from memory.times import find_times
from tests.fuzzing.mutating import within
from tests.fuzzing.parsers import DAYS, STOP_SECONDS
from tests.imports import samples
from tests.limits.trials.files import zipped


@pytest.mark.parametrize("gap", " \t")
def test_a_long_gap_in_a_transcript(gap):
    text = samples.rows("{who}：{text}\n").replace("修理", f"修{gap * 200_000}理")
    with within(STOP_SECONDS):
        assert reading.read(text.encode()).lines[-1].text == samples.A2


def test_a_long_run_of_digits_in_a_roster():
    with within(STOP_SECONDS):
        (sheet,) = files.load(f"姓名,备注\n王桂兰,{'1' * 45_000}号\n".encode())
    assert sheet.lines[1][1][0] == "王桂兰"


@pytest.mark.parametrize("run", ["别再提不想说", "啊", "我", "，", "十"])
def test_a_recogniser_that_loops_does_not_hold_up_an_emergency(run):
    assert is_emergency("救命") and detect("你好", "zh-Hans")
    looped = run * (10_000 // len(run))
    with within(STOP_SECONDS):
        detect(f"{looped}别提了", "zh-Hans")
        assert is_emergency(f"{looped}。我摔倒了，起不来了")


def test_many_lunar_dates_and_one_beyond_the_calendar():
    with within(STOP_SECONDS):
        *near, far = find_times("去年中秋，前年冬至，" * 900 + "民国9999年中秋", DAYS[2])
    assert {f"{mention.since:%F}" for mention in near} == {"2025-10-06", "2024-12-21"} and far.since is None


@pytest.mark.parametrize("packing", [ZIP_BZIP2, ZIP_LZMA])
def test_a_packing_that_python_cannot_bound_is_not_unpacked(packing):
    with pytest.raises(lines.Unreadable, match="archive"):
        reading.read(zipped({"word/document.xml": "<d><p><t>Hello</t></p></d>"}, packing))
    with pytest.raises(shapes.Unreadable, match="other_kind"):
        files.load(zipped({"xl/workbook.xml": "<workbook/>"}, packing))
    with translation.override("en"), pytest.raises(loading.Refused, match="unusual method"):
        loading._opened(io.BytesIO(zipped({TABLES: "{}"}, packing)))
