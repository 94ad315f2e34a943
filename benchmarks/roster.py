"""How long a care home's roster takes to read, to import, to import again and to undo.

python -m benchmarks.roster [--rows 1000 10000]
"""

import argparse
import io
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

import openpyxl

from benchmarks.rig.database import fresh_database

SURNAMES, GIVEN = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高", "桂兰秀英玉珍德明建国淑芬文华春梅志强永福金凤"
A_WARD = 50


def workbook(rows: int) -> bytes:
    chance, book = random.Random(rows), openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("花名册")
    sheet.append(["序号", "姓名", "性别", "出生日期", "身份证号", "护理区", "床号", "联系人", "联系电话"])
    for number in range(rows):
        name, contact = (chance.choice(SURNAMES) + "".join(chance.sample(GIVEN, 2)) for _each in range(2))
        born = date(1928, 1, 1) + timedelta(days=chance.randrange(9000))
        place = [f"{number // A_WARD + 1}区", number % A_WARD + 1]
        sheet.append([number + 1, name, "女", born, f"000000{born:%Y%m%d}0000", *place, contact, f"138{number:08}"])
    book.save(file := io.BytesIO())
    return file.getvalue()


@contextmanager
def timed() -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{time.perf_counter() - began:9.1f}", end="", flush=True)


def measure(rows: int) -> None:
    from core.models import Membership, Organisation, User
    from core.roster import drafts, enrolling, undoing

    home = Organisation.objects.create(name="Benchmark", kind=Organisation.Kind.CARE_HOME, throwaway=True)
    user = User.objects.create_user(f"{home.pk}@example.org")
    matron, data = Membership.objects.create(organisation=home, user=user, is_owner=True), workbook(rows)
    print(f"{rows:7}", end="")
    with timed():
        roster = drafts.begin(matron, io.BytesIO(data), "roster.xlsx")
        drafts.preview(roster)
    with timed():
        added = enrolling.enrol(matron, roster.pk).added
    with timed():
        again = enrolling.enrol(matron, drafts.begin(matron, io.BytesIO(data), "roster.xlsx").pk).added
    with timed():
        removed = undoing.undo(matron, roster.pk).removed
    print(f"   added {added}, then {again}; removed {removed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000])
    sizes = parser.parse_args().rows
    with fresh_database():
        print(f"{'rows':>7}{'preview':>9}{'import':>9}{'again':>9}{'undo':>9}   (seconds)")
        for rows in sizes:
            measure(rows)


if __name__ == "__main__":
    main()
