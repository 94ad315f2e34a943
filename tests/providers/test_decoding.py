import random

import pytest

from providers.decoding import NotText, decode_text

SIMPLIFIED = ["姓名\n王芳", "name,born\n刘䶮,1940", "我小时候住在乡下，家里养了两头牛。", "A区,3F\n张秀英"]
TRADITIONAL = ["姓名\n陳淑芬", "name,born\n陳美,1940", "我小時候住在鄉下，家裡養了兩頭牛。", "許功蓋\t民國29年"]
WESTERN = ["Name\nRenée O’Brien\nJosé Muñoz", "I’m here. It’s “fine” – café", "name\nZoë Müller"]
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")


@pytest.mark.parametrize(
    ("texts", "encodings"),
    [
        (SIMPLIFIED, ("gb18030", *UNICODE)),
        (TRADITIONAL, ("cp950", "gb18030", *UNICODE)),
        (["姓名\n王堃\n陳淑芬"], ("big5hkscs",)),
        (WESTERN, ("cp1252", *UNICODE)),
    ],
)
def test_a_few_words_are_enough(texts: list[str], encodings: tuple[str, ...]) -> None:
    for encoding in encodings:
        assert [decode_text(text.encode(encoding)) for text in texts] == texts, encoding


def test_chinese_after_a_long_stretch_of_ascii() -> None:
    text = "00:01,1940\n" * 5000 + "陳淑芬住在台南"
    assert decode_text(text.encode("cp950")) == text


def test_every_line_ending_becomes_one() -> None:
    assert decode_text(b"a\r\nb\rc\n\x1a") == "a\nb\nc\n"


def test_binary_and_damaged_files_are_refused() -> None:
    noise = random.Random(1)
    cut_short = ("我小时候住在乡下，家里养了两头牛".encode() * 2)[:-1]
    for data in (cut_short, b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", *(noise.randbytes(200) for _ in range(50))):
        with pytest.raises(NotText):
            decode_text(data)
