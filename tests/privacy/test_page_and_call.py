"""Where her page and her calls meet."""

import io
import json
import zipfile

from companion.care import week
from companion.guide import family
from core.access import Purpose, access_elder
from core.archive import READABLE, TABLES, writing
from stories import reading as stories
from tests.portal.family import scope_of
from tests.privacy.conftest import Tablet
from tests.privacy.test_her_page import at
from tests.support.factories import ElderFactory
from tests.support.furnishings.guide import picture


def test_a_story_that_she_keeps_back_is_in_no_letter_and_travels_only_as_her_transcript(tablet, chat, mother, daughter):
    chat("一九六八年我下乡到北大荒，头一年冬天我们住在马棚里，后来我学会了开拖拉机。")
    scope = scope_of(daughter, mother)
    assert week.of(scope).opener
    tablet.press(at("my_story", stories.threads(scope).get().pk), word="withhold")
    assert week.of(scope).opener is None
    writing.write(scope, file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        tables, shown = json.loads(archive.read(TABLES))["tables"], json.loads(archive.read(READABLE))
    assert {label for label, rows in tables.items() if "马棚" in str(rows)} <= {"core.turn", "memory.memory"}
    assert shown["summaries"] == shown["stories"] == []


def test_her_page_shows_the_familys_photo_while_she_is_asked_about_it(tablet, ring, mother, daughter):
    question = family.send(access_elder(daughter, mother.pk, Purpose.EDIT), "小芳", photo=picture())
    line, address = ring(), at("talk-photo")
    assert tablet.get(address).status_code == 404
    line.say("你好")
    assert tablet.get(address, {"which": ""}).json() == {"id": str(question.pk)}
    assert tablet.get(address)["Content-Type"] == "image/jpeg"
    assert Tablet(ElderFactory()).get(address).status_code == 404
    line.hang_up()
    assert tablet.get(address).status_code == 404
