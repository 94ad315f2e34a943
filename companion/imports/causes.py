"""Why a file was not imported, in words for whoever brought it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from companion.imports.lines import Unreadable

WORDINGS: dict[str, StrOrPromise] = {
    "empty": _("There are no words in this file."),
    "too_large": _("This file is larger than %(megabytes)s MB. Split it into smaller files."),
    "too_many_lines": _("This file has more than %(most)s lines. Split it into smaller files."),
    "zip_bomb": _("This document would unpack to %(megabytes)s MB, as a zip bomb does, so it was not opened."),
    "only_pictures": _("This document holds only pictures. Weilu cannot read scans or handwriting."),
    "unclear_date": _("The date %(date)s on line %(line)s could mean two days. Write dates with the year first."),
    "damaged": _("This file is damaged or was cut short. Export or copy it again."),
    "encrypted": _("This document has a password. Save a copy without one."),
    "old_word": _("This is an old Word or WPS document (.doc or .wps). Open it and save it as .docx."),
    "other_document": _("This is a %(format)s document. Open it and save it as .docx or plain text."),
    "pdf": _("This is a PDF. Export the transcript as .docx or plain text instead."),
    "spreadsheet": _("This is a spreadsheet, not a transcript or a recording."),
    "photo": _("This is a picture, not a transcript or a recording. Add it to the photo album instead."),
    "archive": _("This is a compressed folder. Unpack it and bring in its files one by one."),
    "data": _("This is %(format)s data, not a transcript. Export the transcript as .docx or plain text."),
    "not_text": _("This file is neither text nor a recording that Weilu can read."),
    "wrong_encoding": _("This file cannot be read as %(encoding)s. Choose another encoding."),
    "lost_characters": _("The Chinese in this file was lost when it was saved. Export it again as UTF-8."),
    "bad_time": _("Line %(line)s has a time or date that cannot be read. Mend it and try again."),
    "duplicate": _("These words were imported before, so nothing was changed."),
    "abandoned": _("No one confirmed it within %(days)s days, so the file was deleted."),
    "no_consent": _("Nothing can be imported without the consent “Keep conversations”."),
    "not_shared": _("Nothing can be imported here without the consent “Share with family”."),
    "unexpected": _("Something went wrong while importing, and nothing was kept. Please try again."),
}
"""Other kinds add theirs."""


def word(cause: str, detail: Mapping[str, object]) -> str:
    return str(WORDINGS[cause]) % detail


@contextmanager
def worded() -> Iterator[None]:
    try:
        yield
    except Unreadable as refusal:
        raise ValidationError(word(refusal.cause, refusal.detail), code=refusal.cause) from None
