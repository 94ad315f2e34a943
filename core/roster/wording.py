"""The reader's findings, in the user's language."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.roster.reader import shapes
from core.roster.reader.shapes import DateOrder, Outcome, Remark, Role

LIMITS = {
    "megabytes": shapes.MOST_MEGABYTES,
    "unpacked": shapes.MOST_UNPACKED_MEGABYTES,
    "rows": f"{shapes.MOST_ROWS:,}",
    "columns": shapes.MOST_COLUMNS,
    "sheets": shapes.MOST_SHEETS,
}
REFUSALS = {
    "empty": _("There is nothing in this file."),
    "too_large": _("A roster may be %(megabytes)d MB at most. Save it without its pictures, or as CSV."),
    "unpacks_too_large": _("This file unpacks to more than %(unpacked)d MB. Save the list as CSV."),
    "too_heavy": _("This workbook takes too much memory or time to open. It may be damaged. Save the list as CSV."),
    "too_many_rows": _("A roster may have %(rows)s rows at most. Split it in two."),
    "too_many_columns": _("A roster may have %(columns)d columns at most. Copy the list to a new sheet."),
    "too_many_sheets": _("A roster may have %(sheets)d sheets at most. Split it in two."),
    "too_many_layouts": _("This file has more than %(value)s different rows of headings. Copy the list to a new file."),
    "far_cell": _(
        "A sheet has values as far out as cell %(value)s. Delete the stray ones, or copy the list to a new sheet."
    ),
    "damaged": _("This file is damaged or cut short. Open it in a spreadsheet program and save it again."),
    "password": _("This workbook has a password. Save a copy without one."),
    "open_quote": _("Row %(value)s opens a quotation mark that is never closed. Mend it and try again."),
    "no_table": _("This is a web page with no table in it. Save the list as xlsx or CSV."),
    "pdf": _("This is a PDF. A roster must be xlsx, xls or CSV."),
    "picture": _("This is a picture. A roster must be xlsx, xls or CSV."),
    "document": _("This is a Word document. Paste its table into a spreadsheet, and save that."),
    "other_kind": _("This is not a spreadsheet, or its text is damaged. A roster must be xlsx, xls or CSV."),
}
REMARKS = {
    "sheet_left_out": _("The sheet “%(value)s” is left out."),
    "no_name_column": _("No column of names was recognised. Choose which column holds the names."),
    "no_birth_column": _("No column of birth dates was recognised. Weilu works none out from an age or an ID number."),
    "ids_dropped": _("ID numbers were dropped as the file was read. They are kept nowhere."),
    "order_dmy": _("Dates are read with the day first, as the column or its heading shows."),
    "order_mdy": _("Dates are read with the month first, as the column or its heading shows."),
    "order_ymd": _("Dates are read with the year first, as the column or its heading shows."),
    "order_minguo": _("Short years are read as Minguo years, as the column or its heading shows."),
    "title": _("Above the headings."),
    "ward_title": _("Names the ward of the rows below it."),
    "footer": _("A total or a footnote."),
    "no_name": _("The row has no resident’s name."),
    "gone": _("The roster says that they have left or died."),
    "shifted": _("The row has more or fewer cells than there are headings. Look for a stray separator."),
    "bad_name": _("This does not look like one person’s name."),
    "name_alone": _("The row holds only this. Check that it is a name."),
    "no_ward": _("The ward’s cell is empty."),
    "too_long": _("“%(value)s” is too long for its column."),
    "bad_birth": _("“%(value)s” is not a date of birth from 1910 to 2010."),
    "which_year": _("“%(value)s” could be in more than one year. Choose how dates are written."),
    "day_or_month": _(
        "“%(value)s” could be day first or month first, so only the year is kept. Choose how dates are written."
    ),
    "january_or_october": _("“%(value)s” could be January or October, so only the year is kept."),
    "lunar": _("“%(value)s” is a lunar date, so only the year is kept."),
    "serial": _("“%(value)s” is read as Excel’s number for a day."),
    "bad_phone": _("Not all of “%(value)s” could be read as phone numbers."),
    "lost_zero": _("“%(value)s” may have lost a 0 at its start."),
    "repeat": _("The same person as row %(value)s."),
    "indistinct": _("Nothing tells this row from row %(value)s. For two people, add a date of birth or a room."),
    "namesake": _("Another resident has this name. They are kept as two people."),
    "taken_for_known": _(
        "Taken for the resident of this name who is here already. For another person, give a full date of birth."
    ),
    "which_resident": _("Someone of this name is here already, and more than one row could be that person."),
    "born_otherwise": _("Someone of this name is in this room already, with another date of birth."),
}
ROLES = {
    Role.UNUSED: _("Do not import"),
    Role.NAME: _("Name"),
    Role.SURNAME: _("Surname"),
    Role.BIRTH: _("Date of birth"),
    Role.WARD: _("Ward"),
    Role.ROOM: _("Room or bed"),
    Role.ADDRESS: _("Form of address"),
    Role.DIALECT: _("They speak"),
    Role.CONTACT: _("Contact’s name"),
    Role.RELATION: _("Contact’s relationship"),
    Role.PHONE: _("Contact’s phone"),
    Role.STATUS: _("Whether they have left"),
    Role.LEFT_ON: _("Date of leaving"),
}
DATE_ORDERS = {
    "": _("As the file shows"),
    DateOrder.DAY_FIRST: _("Day first: 25/3/1940"),
    DateOrder.MONTH_FIRST: _("Month first: 3/25/1940"),
    DateOrder.YEAR_FIRST: _("Year first: 40/3/25"),
    DateOrder.MINGUO: _("Minguo year first: 29/3/25"),
}
OUTCOMES = {
    Outcome.NEW: pgettext_lazy("roster row", "New"),
    Outcome.KNOWN: pgettext_lazy("roster row", "Already here"),
    Outcome.ERROR: pgettext_lazy("roster row", "Error"),
    Outcome.SKIPPED: pgettext_lazy("roster row", "Passed over"),
}


def refusal(found: Remark) -> str:
    return str(REFUSALS[found.code]) % (LIMITS | {"value": found.value})


def remark(found: Remark) -> str:
    return str(REMARKS[found.code]) % {"value": found.value}
