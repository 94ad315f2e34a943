"""The occasions under which stories are gathered, from lexicons/*.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from django.utils.translation import pgettext_lazy

from providers.text import fold

LABELS = {
    "war": pgettext_lazy("family event", "Wartime"),
    "famine": pgettext_lazy("family event", "The hungry years"),
    "cultural_revolution": pgettext_lazy("family event", "The Cultural Revolution"),
    "sent_down": pgettext_lazy("family event", "Sent to the countryside"),
    "flood": pgettext_lazy("family event", "Floods and storms"),
    "earthquake": pgettext_lazy("family event", "Earthquakes"),
    "wedding": pgettext_lazy("family event", "Courting and weddings"),
    "birth": pgettext_lazy("family event", "A child is born"),
    "moving": pgettext_lazy("family event", "Moving house and leaving home"),
    "service": pgettext_lazy("family event", "In the forces"),
    "school": pgettext_lazy("family event", "Schooldays"),
    "work": pgettext_lazy("family event", "Making a living"),
    "festival": pgettext_lazy("family event", "New Year and festivals"),
}
TITLE_WEIGHT = 3


def event_of(title: str, text: str) -> str:
    """The one that the story names most, its title above all. Empty if it names none."""
    title, text = fold(title), fold(text)
    scores = {name: TITLE_WEIGHT * len(cue.findall(title)) + len(cue.findall(text)) for name, cue in _cues().items()}
    best = max(scores, key=lambda name: scores[name])
    return best if scores[best] else ""


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    folder = files("stories.family") / "lexicons"
    chinese, english = (tomllib.loads((folder / name).read_text(encoding="utf-8")) for name in ("zh.toml", "en.toml"))
    return {name: re.compile(rf"{chinese[name]}|\b(?:{english[name]})\b") for name in LABELS}
