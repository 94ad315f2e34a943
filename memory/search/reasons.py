"""Why something was found, in words for people."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from memory.ranking.query import Found, Sign
from providers.ports import Language
from providers.text import in_script

LABELS = {
    Sign.KEYWORDS: _("Shares a word"),
    Sign.MEANING: _("Close in meaning"),
    Sign.GRAPH: _("Another name for the same person"),
    Sign.TIME: _("From the time mentioned"),
    Sign.TOPIC: _("On a related topic"),
    Sign.KIND: _("The kind of thing asked for"),
    Sign.LINK: _("About the same person or thing"),
    Sign.CONTEXT: _("Said next to a match"),
    Sign.SPEAKER: _("Said by the person named"),
    Sign.VIKING: _("Found by Viking"),
}


class Reason(NamedTuple):
    sign: Sign
    label: str
    score: float
    through: str


def reasons(found: Found, language: Language) -> list[Reason]:
    """Strongest first."""
    through = in_script(found.through, language)
    return [
        Reason(sign, str(LABELS[sign]), round(score, 2), through if sign is Sign.LINK else "")
        for sign, score in sorted(found.signs.items(), key=lambda item: -item[1])
    ]
