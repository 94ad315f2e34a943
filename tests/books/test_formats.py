"""What the three files hold, read back with other people's readers."""

import io
import json
import re
from zipfile import ZIP_STORED, ZipFile

import docx
import pypdfium2
import pytest
import zxingcpp
from django.core.management import CommandError, call_command
from lxml import etree
from PIL import Image

from core import consents
from core.access import COMPANION, Purpose, access_elder
from core.models import Elder
from core.sources.retraction import Passage, retract, seal
from providers.machine import programs, typesetter
from stories import approval
from stories.books import arranging
from stories.books.models import Edition
from tests.books.conftest import text_of
from tests.support.factories import told

MARKUP = '#read("/etc/hostname") #image("book.json") $x$ *粗* <b>&amp; {{ book }} @one \\ ]]>'
AIGC_FIELDS = [
    "Label",
    "ContentProducer",
    "ProduceID",
    "ReservedCode1",
    "ContentPropagator",
    "PropagateID",
    "ReservedCode2",
]


def labels(shelf):
    """The AIGC metadata of each file, or None."""
    epub, word = (ZipFile(io.BytesIO(shelf.file(name))) for name in ("epub", "docx"))
    custom = word.read("docProps/custom.xml") if "docProps/custom.xml" in word.namelist() else b"<none/>"
    found = [
        pypdfium2.PdfDocument(shelf.file("pdf")).get_metadata_value("AIGC"),
        etree.fromstring(epub.read("book/package.opf")).xpath("string(//*[@name='AIGC']/@content)"),
        etree.fromstring(custom).xpath("string(//*[@name='AIGC'])"),
    ]
    return [json.loads(label) if label else None for label in found]


def test_a_whole_book_holds_what_was_confirmed_and_nothing_hidden(shelf, mother):
    Elder.objects.update(birth_year=1943)
    lathe = shelf.story("进厂", '我十九岁进厂,周师傅说:"听!"', "我偷偷藏过一封信。", "我丢过一只手表。", voiced=True)
    shelf.story("赶集", "我八岁那年跟爷爷去赶集，他给我买了个孙悟空。", MARKUP)
    withheld = shelf.story("初恋", "我喜欢过一个邮递员。")
    told(mother, "草稿", "我还没讲完的事。")
    shelf.photo("车间合影", lathe), shelf.photo("邮局门口", withheld), shelf.photo("老房子")
    _said, letter, watch = shelf.turns(lathe)
    seal(shelf.scope, [Passage(letter, 0, len(letter.text))])
    retract(shelf.scope, [Passage(watch, 0, len(watch.text))], erase=True)
    approval.withhold(access_elder(COMPANION, mother.pk, Purpose.CONVERSE), withheld.pk)
    shelf.reword(lathe, "改了还没确认。")
    shelf.post("book_cover", title="炉边", dedication="献给妈妈\r\n八十岁生日", script="zh-Hans", with_album="on")
    shelf.make()

    for text in shelf.texts():
        printed = ["炉边", "献给妈妈", "目录", "第一章", "童年", "车间合影", "老房子", "1943年", "故事里的人"]
        assert not [words for words in [*printed, "我十九岁进厂，周师傅说：“听！”"] if words not in text]
        assert "#read(“/etc/hostname”)#image(“book.json”)$x$*粗*<b>&amp;{{book}}@one" in text
        assert text.index("跟爷爷去赶集") < text.index("周师傅说")
        hidden = ["一封信", "手表", "初恋", "邮递员", "邮局", "草稿", "没讲完", "没确认", "AI"]
        assert not [words for words in hidden if words in text]
    assert labels(shelf) == [None] * 3

    pdf = pypdfium2.PdfDocument(shelf.file("pdf"))
    assert len(pdf) % 2 == 0 and len(pdf) == Edition.objects.get().page_count
    assert [round(side / 72 * 25.4) for side in pdf[0].get_size()] == [148, 210]
    assert b"+NotoS" in shelf.file("pdf") and b"/FontFile" in shelf.file("pdf")
    page = shelf.get("book").text
    assert len(re.findall('<img src="[^"]*/book/pages/', page)) == len(pdf) - 1
    assert Image.open(io.BytesIO(shelf.get("book_page", 1).content)).format == "JPEG"

    epub = ZipFile(io.BytesIO(shelf.file("epub")))
    assert (epub.infolist()[0].filename, epub.infolist()[0].compress_type) == ("mimetype", ZIP_STORED)
    listed = etree.fromstring(epub.read("book/package.opf")).xpath("//*[local-name()='item']/@href")
    assert {f"book/{name}" for name in [*listed, "package.opf"]} == {n for n in epub.namelist() if n[:5] == "book/"}
    paragraphs = docx.Document(io.BytesIO(shelf.file("docx"))).paragraphs
    assert [one.text for one in paragraphs if one.style.name == "Heading 2"] == ["赶集", "进厂"]
    assert [one.text for one in paragraphs if one.style.name == "Heading 3"][-2:] == ["爷爷", "周师傅"]


def test_large_print_in_the_other_script_labels_ai_and_its_code_plays(shelf, client):
    heard = shelf.story("电视机", "我四十二岁那年，家里买了“飞跃”电视机。", voiced=True)
    smoothed = shelf.story("过年", "我小时候过年，那个，吃年糕。")
    shelf.polish(smoothed, "小时候过年，总要吃年糕。")
    shelf.post("book_story", smoothed.pk, stage="childhood", polished="on")
    arranging.describe(shelf.scope, script="zh-Hant")
    shelf.make(large_print="on")

    for text in shelf.texts():
        assert "目錄" in text and "家裡買了「飛躍」電視機。" in text and heard.title not in text
        assert "AI生成：本篇由人工智慧根據口述潤飾。小時候過年，總要吃年糕。" in text and text.count("AI生成") == 1
    first, *others = labels(shelf)
    assert list(first) == AIGC_FIELDS and first["Label"] == "1" and others == [first, first]
    pdf = pypdfium2.PdfDocument(shelf.file("pdf"))
    assert round(pdf[0].get_width() / 72 * 25.4) == 210
    (page,) = [page for page in pdf if "聽原音" in page.get_textpage().get_text_range()]
    (code,) = zxingcpp.read_barcodes(page.render(scale=2).to_pil())
    client.logout()
    assert "电视机" in client.get(code.text).text


@pytest.mark.parametrize(("character", "code"), [("𪚥", "U+2A6A5"), ("\ue123", "U+E123")])
def test_a_missing_glyph_names_the_character_and_its_story(shelf, character, code):
    shelf.story("赶集", "我八岁那年去赶集。")
    rare = shelf.story("小名", f"我的小名叫阿{character}。")
    shelf.make()
    page = shelf.get("book").text
    assert f"“小名”里的“{character}”（{code}）" in page and shelf.get("download_book", "pdf").status_code == 404

    approval.withhold(access_elder(COMPANION, shelf.elder.pk, Purpose.CONVERSE), rare.pk)
    shelf.work()
    assert Edition.objects.values_list("character", "place").get() == ("", "")


def test_a_failed_download_is_said_plainly_and_can_be_tried_again(shelf, monkeypatch, tmp_path):
    shown = []

    def offline(report):
        report("  9 of 18 MB")
        shown.append(shelf.get("book_progress").text)
        raise programs.NotInstalled("Could not download the typesetter Typst.")

    monkeypatch.setattr(typesetter, "require", offline)
    shelf.story("赶集", "我八岁那年去赶集。")
    shelf.make()
    page = shelf.get("book").text
    assert 'value="50"' in shown[0]
    assert "没能下载" in page and "制作成书" in page and not shelf.get("book_progress").text.strip()
    with pytest.raises(CommandError, match="Could not download the typesetter"):
        call_command("book", elder=str(shelf.elder.pk), out=tmp_path / "book.pdf")


def test_the_command_writes_the_format_that_the_ending_names(shelf, mother, tmp_path):
    def book(name):
        call_command("book", "--elder", "demo", "--out", str(tmp_path / name), stdout=io.StringIO())
        return text_of(name.split(".")[-1].lower(), (tmp_path / name).read_bytes())

    with pytest.raises(CommandError, match="No elder has that id"):
        book("book.pdf")
    Elder.objects.update(handle="demo", script="en", name="Peggy")
    told(mother, "A draft", "Not yet read.")
    with pytest.raises(CommandError, match="no confirmed story"):
        book("book.pdf")
    shelf.story("The fair", 'When I was eight, Mr. Dvořák said, "Don\'t run"')
    for name, refusal in [("book.txt", "must end in"), ("nowhere/book.pdf", "Cannot write")]:
        with pytest.raises(CommandError, match=refusal):
            book(name)
    for name in ("book.PDF", "book.epub", "book.docx"):
        text = book(name)
        assert "TheStoriesofPeggy" in text and "Mr.Dvořáksaid,“Don’trun”" in text
    consents.withdraw(shelf.scope, "family")
    with pytest.raises(CommandError, match="consent"):
        book("late.pdf")
    assert {path.name for path in tmp_path.iterdir()} == {"book.PDF", "book.epub", "book.docx"}
