"""Whatever the layout and the encoding, the same words from the same mouths; or a refusal that names its cause."""

import io
import random
import zipfile
from contextlib import suppress
from datetime import datetime

import pytest

from companion.imports.lines import ASKER, Unreadable
from companion.imports.readers.reading import read
from providers.text import in_script
from tests.imports.samples import A1, A2, LINE_PHONE, Q1, Q2, TIMED, TINGWU, UNTIMED, cues, word

EVERY = TIMED | UNTIMED


def said(text, **options):
    return [
        (line.label, line.text) for line in read(text if isinstance(text, bytes) else text.encode(), **options).lines
    ]


def is_the_interview(found):
    asker, teller, *later = (line.label for line in found.lines)
    return [line.text for line in found.lines] == [Q1, A1, Q2, A2] and asker != teller and later == [asker, teller]


def zipped(**entries):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def document(xml):
    return zipped(**{"word/document.xml": xml})


@pytest.mark.parametrize("layout", EVERY)
def test_each_layout_gives_the_same_interview(layout):
    text = EVERY[layout]
    for data in (text.encode(), text.replace("\n", "\r\n").encode("utf-16"), f"\n\n{text}\n\n".encode("gb18030")):
        found = read(data)
        assert is_the_interview(found), found
        assert layout in UNTIMED or [line.start_ms for line in found.lines] == [2000, 5000, 70_000, 3_615_000]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "utf-16-be", "gb18030", "big5", "big5hkscs"])
def test_two_short_lines_are_enough_to_tell_the_encoding(encoding):
    answer = "我哥哥叫陳堃。" if encoding != "big5" else "在臺南。"
    assert said(f"問：後來呢？\n答：{answer}".encode(encoding)) == [("問", "後來呢？"), ("答", answer)]


def test_traditional_headings_are_known_too():
    found = read(in_script(TIMED["feishu"], "zh-Hant").encode("big5"))
    assert [line.label for line in found.lines] == ["說話人 1", "說話人 2"] * 2


@pytest.mark.parametrize(
    ("layout", "recorded"),
    [
        ("tingwu", datetime(2019, 8, 14, 17, 24)),
        ("feishu", datetime(2019, 6, 15, 23, 32)),
        ("feishu in English", datetime(2019, 6, 15, 23, 32)),
        ("questions and answers", datetime(2019, 5, 3, 12)),
        ("line phone", datetime(2022, 3, 31, 9, 46)),
        ("otter", None),
    ],
)
def test_the_date_is_the_one_that_the_file_gives(layout, recorded):
    assert read(EVERY[layout].encode()).recorded == recorded


def test_word_paragraphs_and_tables():
    particulars = [["访谈时间", "2019年5月3日"], ["地点", "沈阳"]]
    spoken = [["小芳", Q1], ["奶奶", A1], ["小芳", Q2], ["奶奶", A2]]
    for data in (
        word(*TINGWU.splitlines()),
        word("访谈", particulars, spoken),
        word(
            [
                ["序号", "说话人", "时间", "内容"],
                *([str(n), who, f"0:0{n}", text] for n, (who, text) in enumerate(spoken)),
            ]
        ),
        word([["问题", "回答"], [Q1, A1], [Q2, A2]]),
        word([[f"{who}\n00:0{n}", text] for n, (who, text) in enumerate(spoken)]),
    ):
        assert is_the_interview(read(data))


def test_words_deleted_in_word_stay_deleted():
    xml = "<d><p><r><t>我生在</t></r><del><r><t>上海</t></r></del>"
    xml += "<ins><r><t>宁波。</t></r></ins><instrText>PAGE</instrText></p></d>"
    assert said(document(xml)) == [("", "我生在宁波。")]


def test_speech_that_looks_like_a_label_stays_speech():
    told = ["我每天起得早，", "那天早上 6:30", "我妈说：快走。", "第一：不能迟到。", "规矩只有一条：听话。"]
    assert said("\n".join(["发言人1 00:01", Q1, "发言人2 00:05", *told, "发言人1 00:30", Q2]))[1] == (
        "发言人2",
        "\n".join(told),
    )
    assert said("\n".join([f"问：{Q1}", f"答：{A1}", *told[2:], f"问：{Q2}"]))[1] == ("答", "\n".join([A1, *told[2:]]))


def test_someone_who_speaks_once_is_not_taken_for_her():
    assert said(f"{UNTIMED['names']}二舅：我那年在部队。")[-1] == ("二舅", "我那年在部队。")
    assert said(f"{TINGWU}二舅   1:02:00\n我那年在部队。")[-1] == ("二舅", "我那年在部队。")


@pytest.mark.parametrize("label", ["林秀英的大女儿", "我女儿", "整理者", "Rose's daughter", "Unidentified male"])
def test_someone_who_is_only_described_is_not_taken_for_her(label):
    assert said(f"问：{Q1}\n答：{A1}\n{label}：我在上海出生。\n问：{Q2}\n答：{A2}\n（整理：张三）")[1:] == [
        ("答", A1),
        (label, "我在上海出生。"),
        ("问", Q2),
        ("答", A2),
    ]


def test_an_odd_name_between_two_times_is_a_speaker():
    text = f"小芳 00:01\n{Q1}\n奶奶 00:05\n{A1}\n我的iPhone 00:19\n我在北京。\n奶奶 00:25\n{A2}"
    assert said(text)[1:3] == [("奶奶", A1), ("我的iPhone", "我在北京。")]


def test_words_bracketed_into_her_turn_are_not_hers():
    told = "住在苏州（问：我也是（笑）。），平江路（原名：十泉里）。（女儿插话：我在上海出生。）"
    assert said(f"问：{Q1}\n答：{told}")[1:] == [
        ("答", "住在苏州"),
        ("问", "我也是（笑）。"),
        ("答", "平江路（原名：十泉里）。"),
        (ASKER, "我在上海出生。"),
    ]
    assert said("MB: Where?\nRL: In Leeds. [MB: So was I.] Yes.")[1:] == [
        ("RL", "In Leeds."),
        ("MB", "So was I."),
        ("RL", "Yes."),
    ]
    assert said("我跟着他（丈夫：陈德）去了沈阳。（编者注：我核对过。）") == [
        ("", "我跟着他（丈夫：陈德）去了沈阳。"),
        (ASKER, "我核对过。"),
    ]


def test_anothers_paragraph_in_her_turn_or_her_memoir_is_not_hers():
    assert said(f"编者按：我住在深圳。\n\n{A1}") == [(ASKER, "我住在深圳。"), ("", A1)]
    assert said(f"发言人1 00:01\n{Q1}\n发言人2 00:05\n{A1}\n女儿：我住在深圳。\n{A2}")[1:] == [
        ("发言人2", A1),
        (ASKER, "我住在深圳。"),
        ("发言人2", A2),
    ]


def test_a_dash_in_subtitles_ends_the_named_speakers_turn():
    texts = ["MEI: Where?", "ROSE: In Leeds.", "Near the mill.", "- I live in Boston.", "MEI: Right.", "ROSE: Yes."]
    srt = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(texts, start=1))
    assert said(srt)[1:3] == [("ROSE", "In Leeds. Near the mill."), ("", "I live in Boston.")]


def test_a_memoir_keeps_its_colons_and_loses_its_headings():
    paragraphs = [
        "1940年3月5日，我生在宁波。",
        "母亲说：“你要念书。”",
        "父亲：一个不爱说话的人。",
        "母亲说：“别怕。”",
        "火车 6:30 开。",
    ]
    found = read("\n".join(["我的一生", "第一章 童年", *paragraphs]).encode())
    assert (found.layout, found.recorded, found.left_out) == ("memoir", None, ["我的一生", "第一章 童年"])
    assert [(line.label, line.text) for line in found.lines] == [("", text) for text in paragraphs]


def test_a_first_line_without_its_full_stop_is_no_title():
    assert said(f"我叫林秀英\n{A1}") == [("", "我叫林秀英"), ("", A1)]


def test_wrapped_lines_are_joined_and_a_prompt_is_not_hers():
    wrapped = "I grew up on a farm outside Leeds, where my father kept sheep and my mother\nKath kept the books."
    assert said(f"Where did you grow up?\n\n{wrapped}") == [
        (ASKER, "Where did you grow up?"),
        ("", wrapped.replace("\n", " ")),
    ]


def test_a_misread_can_be_overruled():
    assert {label for label, _text in said(UNTIMED["names"], as_memoir=True)} == {""}
    assert said("問：好\n答：好".encode("big5"), encoding="gb18030") != said("問：好\n答：好".encode("big5"))


def test_cues_of_one_speaker_are_merged_up_to_a_pause():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Mei>I was born\nin Leeds</v>\n\n00:02.100 --> 00:04.000\n"
    text += "<v Mei>in\n1940 &amp; left.\n\n"
    lines = read(f"{text}00:20.000 --> 00:21.000\n<v Mei>I was\n\n00:21.000 --> 00:22.000\n19\n".encode()).lines
    assert [(line.label, line.text, line.start_ms, line.end_ms) for line in lines] == [
        ("Mei", "I was born in Leeds in 1940 & left.", 1000, 4000),
        ("Mei", "I was", 20_000, 21_000),
        ("", "19", 21_000, 22_000),
    ]


def test_line_messages_keep_their_times_and_lose_stickers():
    rest = '上午12:05\t奶奶\t"第一行\n\n2022/04/02（六）\n他說""好"""\n下午12:06\t奶奶\t[貼圖]\n'
    rest += "下午01:00\t\t小芳已收回訊息\n\n2022/04/01（五）\n下午12:30\t奶奶\t吃過了\n"
    assert [(line.at, line.text) for line in read((LINE_PHONE + rest).encode()).lines] == [
        (datetime(2022, 3, 31, 0, 5), '第一行\n\n2022/04/02（六）\n他說"好"'),
        (datetime(2022, 4, 1, 12, 30), "吃過了"),
    ]


REFUSED = {
    "empty": [b" \n\n", b"WEBVTT\n", word("")],
    "pdf": [b"%PDF-1.7\n"],
    "photo": [b"\xff\xd8\xff\xe0", b"\x00\x00\x00\x18ftypheic"],
    "old_word": [b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le")],
    "encrypted": [b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")],
    "spreadsheet": [zipped(**{"xl/workbook.xml": ""}), "姓名,性别,房间\n林秀英,女,301\n王德明,男,302".encode()],
    "archive": [zipped(a="b")],
    "other_document": [rb"{\rtf1 hello}", b"<!DOCTYPE html><p>hello"],
    "data": [b'{"speaker": "Mei"}'],
    "damaged": [
        word(A1)[:2000],
        document("<d><p>"),
        document('<!DOCTYPE d [<!ENTITY a "b">]><d/>'),
        TINGWU.encode()[:-6],
    ],
    "zip_bomb": [document(b" " * 30_000_000)],
    "only_pictures": [document("<d><p><drawing/></p></d>")],
    "not_text": [random.Random(1).randbytes(4000)],
    "lost_characters": [TINGWU.encode("ascii", "replace")],
    "bad_time": [cues("1\n{at}\n{text}\n\n").replace("01:00:15.000", "one").encode()],
    "unclear_date": [b"[01/02/2022, 09:46] Mei: Hello\n[01/02/2022, 09:47] Gran: Hello"],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    for data in REFUSED[cause]:
        with pytest.raises(Unreadable) as refusal:
            read(data)
        assert refusal.value.cause == cause


def test_a_mangled_file_is_read_or_refused():
    chance, read_well = random.Random(7), 0
    pieces = ["", "\n", "\t", ":", '"', " ", ",", "99", "[", "-->", "（", "<v "]
    for text in [*EVERY.values()] * 15:
        for _ in range(4):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randrange(8) :]
        with suppress(Unreadable):
            read_well += all(line.text for line in read(text.encode()).lines)
    assert read_well > 12 * len(EVERY)
