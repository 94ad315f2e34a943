"""What is read from rosters as people keep them."""

import io
import random
import re
from contextlib import suppress
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl.styles import Font

from core.roster import wording
from core.roster.reader import files, shapes
from core.roster.reader.contacts import phones
from core.roster.reader.reading import Choices, read
from tests.roster.files import ID_NUMBERS, READ, ROWS, as_excel_xml, as_html, as_text, as_xls, as_xlsx


def reading(data, **choices):
    found = read(files.load(data.encode() if isinstance(data, str) else data), Choices(**choices))
    assert all(wording.remark(remark) for holder in (found, *found.entries) for remark in holder.remarks)
    return found


def residents(data, *fields, **choices):
    new = [entry for entry in reading(data, **choices).entries if entry.outcome == "new"]
    return [tuple(getattr(entry, field) for field in fields) for entry in new]


def outcomes(data, **choices):
    return [
        (one.row, one.outcome, *(remark.code for remark in one.remarks)) for one in reading(data, **choices).entries
    ]


def births(*cells, heading="DOB", **choices):
    found = reading(
        as_text([["Name", heading], *([f"Ann {chr(65 + n)}", cell] for n, cell in enumerate(cells))]), **choices
    )
    return [" ".join([entry.born, *(remark.code for remark in entry.remarks)]).strip() for entry in found.entries]


SAVED = {
    "xlsx": lambda: as_xlsx(ROWS, ["A1:J1"]),
    "xls": lambda: as_xls(ROWS),
    "html": lambda: as_html(ROWS),
    "xml": lambda: as_excel_xml(ROWS),
    "gbk": lambda: as_text(ROWS, ",", "gbk"),
    "unicode text": lambda: as_text(ROWS, "\t", "utf-16"),
    "semicolons": lambda: b"sep=;\n" + as_text(ROWS, ";"),
    "bars": lambda: as_text(ROWS, "|", "utf-8-sig"),
    "full-width commas": lambda: as_text(ROWS, "，"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_every_way_of_saving_reads_alike_and_holds_no_id_number(kind):
    sheets = files.load(SAVED[kind]())
    entries = read(sheets, Choices()).entries
    new = [entry for entry in entries if entry.outcome == "new"]
    assert [(one.name, one.born, one.ward, one.room, one.contacts[0].phones) for one in new] == READ
    assert [entry.row for entry in new] == [5, 6, 8] and {entry.outcome for entry in entries} == {"new", "skipped"}
    assert not re.search(ID_NUMBERS, repr(sheets))


def test_a_taiwanese_roster_in_big5():
    text = "住民姓名,出生日期(民國),身分證字號,樓層,慣用語言,關係,聯絡人,電話\n"
    text += "陳林阿滿,29/03/05,A223456789,3F,台語,女兒,陳淑芬,912345678"
    (entry,) = reading(text.encode("cp950")).entries
    assert (entry.name, entry.born, entry.ward, entry.dialect) == ("陳林阿滿", "1940-03-05", "3F", "minnan")
    assert entry.contacts == [shapes.Contact("陳淑芬", "女兒", ["912345678"])]
    assert [remark.code for remark in entry.remarks] == ["lost_zero"]


def test_an_english_roster():
    text = "Surname,First name,Known as,D.O.B.,NHS No.,Unit,Address\n"
    text += "Ward,Mary,Molly,5th March 1940,943 476 5919,Oak,1 High St\nTotal: 1"
    assert residents(text, "name", "address", "born", "ward") == [("Mary Ward", "Molly", "1940-03-05", "Oak")]
    assert "943" not in repr(files.load(text.encode()))
    assert residents("姓名 出生日期 房间\n王芳 1940.3 201", "name", "born", "room") == [("王芳", "1940-03", "201")]
    assert residents("Name\nAnn Lee\nMary Ward", "name") == [("Ann Lee",), ("Mary Ward",)]


def test_dates_of_birth():
    whole = "1940-03-05|1940/3/5|1940.3.5|19400305|1940年3月5日|一九四〇年三月五日|民國29年3月5日"
    whole += "|民29.3.5|029/03/05|0290305|１９４０．３．５"
    whole += "|March 5, 1940|05-Mar-40|Tue, 5 Mar 1940|1940-03-05T00:00:00|1940/3/5 上午12:00|1940-03-05(86岁)"
    for cell in whole.split("|"):
        assert births(cell) == ["1940-03-05"], cell
    assert births("1940.3", "194003", "3/1940", "1940年3月", "Mar-40", "民国29年3月") == ["1940-03"] * 6
    assert births("1940", "1,940", "1940.0", "1940年", "民國二十九年") == ["1940"] * 5
    assert births("1940.10", "1940.1", "1940.01") == ["1940-10", "1940 january_or_october", "1940-01"]
    assert births("14675", "1940年农历三月初五", "不详", "N/A") == ["1940-03-05 serial", "1940 lunar", "", ""]
    assert set(births("1940-02-30", "2029-03-05", "1905-04-23", "about 80", "1940.13", "99999999")) == {"bad_birth"}


def test_the_order_of_day_and_month_is_never_guessed():
    assert births("05/03/1940", "04/04/1941") == ["1940 day_or_month", "1941-04-04"]
    assert births("05/03/1940", "25/03/1941") == ["1940-03-05", "1941-03-25"]
    assert births("05/03/1940", "03/25/1941") == ["1940-05-03", "1941-03-25"]
    assert births("05/03/1940", "03/25/1941", "25/03/1942") == ["1940 day_or_month", "1941-03-25", "1942-03-25"]
    assert births("05/03/1940", date_order="mdy") == births("05/03/1940", heading="DOB (mm/dd/yyyy)") == ["1940-05-03"]
    assert births("25/03/1940", date_order="mdy") == ["bad_birth"]
    assert births("29/03/05", "29年3月5日", "290305") == ["which_year"] * 3
    assert births("29/03/05", "290305", "29", date_order="minguo") == ["1940-03-05", "1940-03-05", "1940"]
    assert shapes.Remark("order_dmy") in reading("Name,DOB\nAnn,25/03/1941").remarks


def test_cells_that_a_spreadsheet_holds_as_dates_and_numbers():
    cells = [date(1940, 3, 5), datetime(1940, 3, 5, 8), 14675, 1940.10, 1940]
    book = as_xlsx(
        [["姓名", "出生日期"], *([f"王{name}", cell] for name, cell in zip("甲乙丙丁戊", cells, strict=True))]
    )
    assert residents(book, "born") == [("1940-03-05",)] * 3 + [("1940",)] * 2


def test_phones():
    for cell, numbers in {
        "138 1234 5678": ["138 1234 5678"],
        "138 1234 5678 139 1234 5678": ["138 1234 5678", "139 1234 5678"],
        "儿子13812345678,女儿+86 139 1234 5678": ["13812345678", "+86 139 1234 5678"],
        "(02)2345-6789#12、0912-345-678": ["(02)2345-6789#12", "0912-345-678"],
        "13812345678\n13912345678": ["13812345678", "13912345678"],
    }.items():
        assert phones(cell) == (numbers, True)
    assert phones("1.38E+10") == phones("12345") == ([], False)


def test_id_numbers_go_wherever_they_stand():
    numbers = (
        "110101194003051234|110101 19400305 123X|110101400305123|1.10101E+17|110101********1234|A123456(7)|078-05-1120"
    )
    numbers += "|1101 0119 4003 0512 34|E12345678|护照号 12345678|１１０１０１１９４００３０５１２３４"
    for number in numbers.split("|"):
        sheets = files.load(as_text([[f"名单 {number}"], ["姓名", "备注", "电话"], [f"王芳{number}", number, number]]))
        assert not re.search(r"\d{3}", repr(sheets)), number


def test_sheets_merged_cells_and_two_rows_of_headings():
    headings = [["楼层", "姓名", "紧急联系人", "", "床号"], ["", "", "姓名", "电话"]]
    first = [*headings, ["二楼", "王芳", "王军", 13812345678, 1], ["", "", "王红", 13912345678], ["", "李明"]]
    sheets = {
        "在住": first,
        "三楼": [["姓名"], ["张秀英"]],
        "已退住": [["姓名"], ["赵福"]],
        "员工": [["姓名"], ["小周"]],
    }
    book = as_xlsx(sheets | {"说明": [["每月更新"]]}, ["A1:A2", "B1:B2", "C1:D1", "A3:A5", "B3:B4", "E3:E4"])
    assert residents(book, "name", "ward") == [("王芳", "二楼"), ("李明", "二楼"), ("张秀英", "三楼")]
    assert [contact.name for contact in reading(book).entries[0].contacts] == ["王军", "王红"]
    assert residents(book, "name", sheets=[3]) == [("赵福",)]


def test_blocks_side_by_side_repeated_headings_and_ward_titles():
    text = "一楼\n床号,姓名,,床号,姓名\n1,王芳,,3,李明\n2,空床,,4,王小楼\n二楼\n床号,姓名,,床号,姓名\n5,张英,,6,赵福"
    assert sorted(residents(text, "room", "name", "ward")) == [
        *(("1", "王芳", "一楼"), ("3", "李明", "一楼"), ("4", "王小楼", "一楼")),
        *(("5", "张英", "二楼"), ("6", "赵福", "二楼")),
    ]


def test_errors_come_by_row():
    text = "Name,DOB,Status\nSmith, John,1940,in\n,1941,in\nAnn & Bob,1942\nCy,1943,Discharged\n"
    text += "Di,1944-01-02\nDi,1944-01-02\nEd\nEd"
    assert outcomes(text) == [
        *((2, "error", "shifted"), (3, "error", "no_name"), (4, "error", "bad_name"), (5, "skipped", "gone")),
        *((6, "new"), (7, "skipped", "repeat"), (8, "new", "name_alone"), (9, "error", "name_alone", "indistinct")),
    ]


def test_no_resident_is_taken_for_a_footer():
    text = "No,Phone,Name,Next of kin,Room\n#N/A,020 7946 0018,Sum Yee Wong,Tom,12.0\nTotal,,1"
    assert residents(text, "name", "room", "contacts") == [
        ("Sum Yee Wong", "12", [shapes.Contact("Tom", "", ["020 7946 0018"])])
    ]


def test_no_resident_is_taken_for_a_row_of_headings():
    assert residents("姓名,楼层,床位\n王芳,1楼,2床\n李明,1楼,3床", "name", "ward") == [("王芳", "1楼"), ("李明", "1楼")]
    text = "Name,Type,Ward,Room\nAnn Lee,Resident,Ward 2,Room 4\nBob Wu,Resident,Ward 2,Room 5"
    assert residents(text, "name") == [("Ann Lee",), ("Bob Wu",)]
    assert residents("姓名,付费,送养\n王芳,医保,家属\n李明,医保,家属", "name") == [("王芳",), ("李明",)]


def test_a_mangled_file_is_read_or_refused():
    chance, original = random.Random(7), as_text(ROWS).decode()
    for _each in range(150):
        letters = list(original)
        for _change in range(12):
            letters[chance.randrange(len(letters))] = chance.choice([*',"\n\t./-09²十年民(', "", "姓名", "1940"])
        with suppress(shapes.Unreadable):
            new = [entry for entry in reading("".join(letters)).entries if entry.outcome == "new"]
            assert all(entry.name and re.fullmatch(r"(\d{4}(-\d\d){0,2})?", entry.born) for entry in new)


def test_unknown_headings_are_mapped_and_not_guessed():
    text = "甲栏,乙栏\n王芳,1940"
    assert reading(text).remarks == [shapes.Remark("no_name_column")]
    assert residents(text, "name", "born", columns={"A": "name", "B": "birth"}, first_row=2) == [("王芳", "1940")]


def test_formatting_far_from_the_list_does_no_harm():
    book = as_xlsx(ROWS, change=lambda book: setattr(book.active["XFD9000"], "font", Font(bold=True)))
    assert len(residents(book, "name")) == 3


def zipped(name, content):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return file.getvalue()


REFUSED = [
    ("empty", lambda: b" \n,,\n"),
    ("too_large", lambda: bytes(20 * shapes.MEGABYTE + 1)),
    ("too_many_rows", lambda: b"name\n" + b"Ann\n" * 20_000),
    ("too_many_columns", lambda: b"name,dob" + b",x" * 200),
    ("unpacks_too_large", lambda: zipped("xl/workbook.xml", bytes(200 * shapes.MEGABYTE + 1))),
    ("far_cell", lambda: as_xlsx(ROWS, change=lambda book: book.active.cell(1_048_576, 16_384, "x"))),
    ("damaged", lambda: as_xlsx(ROWS)[:-200]),
    ("damaged", lambda: as_xls(ROWS)[:1500]),
    ("damaged", lambda: as_html(ROWS)[:-60]),
    ("open_quote", lambda: b'name,dob\n"Ann,1940\nBob,1941\n'),
    ("open_quote", lambda: b'name,dob,room\n"Ann,1940,1\nBob,1941,2\n"Cy",1942,3\n'),
    ("document", lambda: zipped("word/document.xml", "<w/>")),
    ("pdf", lambda: b"%PDF-1.7"),
    ("picture", lambda: b"\xff\xd8\xff\xe0"),
    ("no_table", lambda: b"<!doctype html><p>Please sign in"),
    ("other_kind", lambda: bytes(range(256))),
]


@pytest.mark.parametrize(("code", "made"), REFUSED, ids=[code for code, _made in REFUSED])
def test_a_refusal_names_its_cause(code, made):
    with pytest.raises(shapes.Unreadable) as refused:
        files.load(made())
    assert refused.value.remark.code == code and "%" not in wording.refusal(refused.value.remark)
