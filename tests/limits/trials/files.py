"""Transcripts, recordings, rosters and replay files."""

import io
import tempfile
import wave
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.exceptions import ValidationError

from companion.imports import life, lines
from companion.imports.audio.sound import decoding
from companion.imports.audio.sound.faults import Fault, Unusable
from companion.imports.readers import reading, word
from core.models import Organisation
from core.roster import drafts
from core.roster.reader import files, shapes
from core.roster.reader import reading as rosters
from opsconfig.replay import cases
from tests.limits.home import words
from tests.limits.table import GB, trial
from tests.roster.files import as_text, as_xlsx

LINE = "答：我十九岁进的机床厂，在修理车间。\n".encode()
OPENING, CLOSING = b"<d><p><t>I grew up by the river.</t></p>", b"</d>"


def is_read(read, cause):
    try:
        read()
    except lines.Unreadable as refusal:
        assert cause in refusal.args
        return False
    except shapes.Unreadable as refusal:
        assert refusal.remark.code == cause
        return False
    return True


def zipped(parts, packing=ZIP_DEFLATED, onto=b""):
    with ZipFile(file := io.BytesIO(onto), "a", packing, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def with_a_list_of(size, package):
    """Empty files are added until the ZIP's directory has this size."""
    room = size - sum(46 + len(name.encode()) for name in ZipFile(io.BytesIO(package)).namelist())
    count, rest = divmod(room, 46 + 200)
    return zipped({f"{n:0{200 + rest * (n == 0)}}": b"" for n in range(count)}, 0, package)


def docx(xml):
    return zipped({"word/document.xml": xml})


@trial("companion.imports.readers.reading.LARGEST", memory=2 * GB, cpu_seconds=60)
def transcript(home, size):
    try:
        life.receive(home.scope, io.BytesIO((LINE * (size // len(LINE))).ljust(size)), "访谈.txt")
    except ValidationError as refusal:
        assert refusal.code == "too_large"
        return False
    return True


@trial("companion.imports.readers.reading.MOST_ROWS", memory=GB, cpu_seconds=90)
def rows(home, count):
    return is_read(lambda: reading.read(LINE + "\u2028".encode() * (count - 1)), "too_many_lines")


@trial("companion.imports.readers.word.DEEPEST")
def nesting(home, depth):
    return is_read(
        lambda: reading.read(docx(OPENING + b"<a>" * (depth - 1) + b"</a>" * (depth - 1) + CLOSING)), "damaged"
    )


@trial("companion.imports.readers.word.UNPACKED", memory=2 * GB, cpu_seconds=60)
def unpacked_document(home, size):
    return is_read(lambda: reading.read(docx((OPENING + CLOSING).ljust(size))), "zip_bomb")


@trial("companion.imports.readers.word.HARMLESS")
def densely_packed_document(home, size):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", (OPENING + CLOSING).ljust(size))
    assert size > word.BEST_PACKING * file.tell()
    return is_read(lambda: reading.read(file.getvalue()), "zip_bomb")


@trial("core.media.zips.DOCUMENT_LIST_BYTES")
def parts(home, size):
    document = is_read(lambda: reading.read(with_a_list_of(size, docx(OPENING + CLOSING))), "archive")
    assert is_read(lambda: files.load(with_a_list_of(size, as_xlsx([["name"], ["Ann"]]))), "other_kind") is document
    return document


@trial("companion.imports.audio.sound.decoding.MOST_HOURS", memory=2 * GB, cpu_seconds=90)
def hours(home, seconds):
    with tempfile.TemporaryFile() as file:
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(b"\x80" * 8000 * seconds)
        try:
            assert round(decoding.seconds(file)) == seconds
        except Unusable as refusal:
            assert refusal.fault == Fault.TOO_LONG
            return False
    return True


def far_cell(count):
    return as_xlsx([["name"], ["Ann"]], change=lambda book: book.active.cell(count // 200, 200, "x"))


def padded_workbook(size):
    book = as_xlsx([["name"], ["Ann"]])
    return zipped(
        {"pad": bytes(size - sum(part.file_size for part in ZipFile(io.BytesIO(book)).infolist()))}, onto=book
    )


def wide_rows(size):
    row = b"Ann," + b"x" * 1995 + b"\n"
    return (b"name,notes\n" + row * (size // len(row) - 1)).ljust(size, b"\n")


def layouts(count):
    return as_xlsx(
        {f"{n}": [["姓名", "出生日期", *["备注"] * n, "床号"], ["王桂兰", "1940-03-05"]] for n in range(count)}
    )


def roster(make, cause):
    return lambda home, amount: is_read(lambda: rosters.read(files.load(make(amount)), rosters.Choices()), cause)


for constant, (make, cause) in {
    "shapes.MOST_MEGABYTES": (wide_rows, "too_large"),
    "shapes.MOST_UNPACKED_MEGABYTES": (padded_workbook, "unpacks_too_large"),
    "shapes.MOST_ROWS": (lambda count: b"name\n" + b"Ann\n" * (count - 1), "too_many_rows"),
    "shapes.MOST_COLUMNS": (lambda count: b"name,dob" + b",x" * (count - 2), "too_many_columns"),
    "shapes.MOST_SHEETS": (
        lambda count: as_xlsx({f"{n}": [["name"], ["Ann"]] for n in range(count)}),
        "too_many_sheets",
    ),
    "shapes.MOST_CELLS": (far_cell, "far_cell"),
    "reading.MOST_LAYOUTS": (layouts, "too_many_layouts"),
}.items():
    step = 200 if "CELLS" in constant else 1
    trial(f"core.roster.reader.{constant}", step=step, memory=GB, cpu_seconds=60)(roster(make, cause))


def drafted(home, residents):
    Organisation.objects.update(kind=Organisation.Kind.CARE_HOME)
    matron = home.daughter.memberships.get()
    return matron, drafts.begin(matron, io.BytesIO(as_text([["姓名", "病区"], *residents])), "名册.csv")


@trial("core.roster.enrolling.MOST_NEW_WARDS")
def new_wards(home, count):
    matron, draft = drafted(home, [[f"王{chr(0x5000 + number)}", f"{number}区"] for number in range(count)])
    return home.takes("POST", f"organisations/{matron.organisation_id}/rosters/{draft.pk}/import", {})


@trial("core.roster.drafts.MOST_DRAFTS")
def waiting_rosters(home, count):
    matron, *_ = [drafted(home, [["王桂兰", "二楼"]])[0] for _ in range(count)]
    return drafts.rosters(matron).count() == count


def replayed(content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "cases.jsonl")).write_bytes(content)
        try:
            return all(isinstance(case, cases.Case) for case in cases.read(path))
        except cases.UnreadableFile:
            return False


def case(text):
    step = f'{{"at": "2026-03-01T09:00", "transcript": [{{"id": "1", "role": "elder", "text": "{text}"}}]}}'
    return f'{{"id": 1, "steps": [{step}]}}'.encode()


trial("opsconfig.replay.cases.MAX_FILE_BYTES", memory=2 * GB)(lambda _, size: replayed(case("好").ljust(size)))
trial("opsconfig.replay.cases.MAX_TURN_CHARACTERS")(lambda _, length: replayed(case(words(length))))
