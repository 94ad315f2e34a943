"""An invented roster, saved as care homes save theirs."""

import csv
import io
from html import escape

import openpyxl
import xlwt

ROWS = [
    ["松鹤苑在住老人花名册"],
    ["填报单位：松鹤苑", "", "", "日期：2026年3月1日"],
    [],
    ["序号", "姓  名", "性别", "出生年月", "身份证号码", "病区", "床号", "紧急联系人", "联系电话", "备注"],
    [1, "王桂兰", "女", "1940年3月5日", "110101194003051234", "二楼", 201, "王小明", "13812345678/13912345678", ""],
    [2, "李　明", "男", 1938.11, "11010119381123123X", "二楼", 202, "李芳", 13700001111, "证件 A123456789 已复印"],
    [],
    [3, "王桂兰", "女", 1945.7, "", "三楼", 301, "赵军", "010-62345678 13600002222", ""],
    ["合计", "3人"],
    ["制表人：小周"],
]
READ = [
    ("王桂兰", "1940-03-05", "二楼", "201", ["13812345678", "13912345678"]),
    ("李明", "1938-11", "二楼", "202", ["13700001111"]),
    ("王桂兰", "1945-07", "三楼", "301", ["010-62345678", "13600002222"]),
]
ID_NUMBERS = "110101|A123456789"


def as_text(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(sheets, merged=(), change=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    if change:
        change(book)
    return _saved(book)


def as_xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell)
    return _saved(book)


def as_html(rows):
    body = "".join(f"<tr>{''.join(f'<td>{escape(str(cell))}</td>' for cell in row)}</tr>" for row in rows)
    return f"<html><body><table>{body}</table></body></html>".encode("gb18030")


def as_excel_xml(rows):
    cells = ("".join(f"<Cell><Data>{cell}</Data></Cell>" for cell in row) for row in rows)
    table = "".join(f"<Row>{row}</Row>" for row in cells)
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    sheet = f"<Worksheet><Table>{table}</Table></Worksheet>"
    return f'<?xml version="1.0"?><Workbook xmlns="{namespace}">{sheet}</Workbook>'.encode()


def _saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
