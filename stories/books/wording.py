"""The book's own words, in the active language."""

import json
from collections.abc import Sequence
from datetime import date
from uuid import UUID

from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from stories.books.manuscript import Story

PRODUCER = "Weilu"


def headings(name: str) -> dict[str, str]:
    return {
        "cover": pgettext("book", "Cover"),
        "dedication": pgettext("book", "Dedication"),
        "contents": pgettext("book", "Contents"),
        "album": pgettext("book", "From the Album"),
        "timeline": pgettext("book", "Through the Years"),
        "people": pgettext("book", "People in These Stories"),
        "about": pgettext("book", "About This Book"),
        "photo": pgettext("book", "Photo"),
        "told_by": pgettext("book", "As told by %(name)s") % {"name": name},
        "listen": pgettext("book", "Scan to hear\nit told"),
        "play": pgettext("book", "Hear it told"),
        "ai": pgettext("book", "AI-generated: an AI reworded this story from what was said."),
    }


def chapter_number(number: int) -> str:
    return [
        pgettext("book", "Chapter One"),
        pgettext("book", "Chapter Two"),
        pgettext("book", "Chapter Three"),
        pgettext("book", "Chapter Four"),
        pgettext("book", "Chapter Five"),
        pgettext("book", "Chapter Six"),
    ][number - 1]


def edited_by(names: Sequence[str]) -> str:
    listed = pgettext("between names", ", ").join(names)
    return pgettext("book", "(Some wording by %(names)s)") % {"names": listed} if names else ""


def birth(year: int) -> tuple[str, str]:
    return pgettext("book", "%(year)d") % {"year": year}, pgettext("book", "Born")


def colophon(name: str, stories: Sequence[Story], today: date) -> list[str]:
    lines = [_("%(name)s told these stories, and the family read and confirmed each one.") % {"name": name}]
    if any(story.link for story in stories):
        lines.append(_("Scan the code beside a story to hear %(name)s tell it.") % {"name": name})
    if any(story.ai_written for story in stories):
        lines.append(_("This book has AI-generated passages. Each is labelled where it begins."))
    return [*lines, f"{_('Weilu')} · {formats.date_format(today, 'YEAR_MONTH_FORMAT')}"]


def aigc(book_id: UUID) -> str:
    """The fields of GB 45438-2025. Label 1 says that the content is generated, not merely suspected to be."""
    fields = {"Label": "1", "ContentProducer": PRODUCER, "ProduceID": str(book_id), "ReservedCode1": ""}
    return json.dumps(fields | {"ContentPropagator": PRODUCER, "PropagateID": str(book_id), "ReservedCode2": ""})
