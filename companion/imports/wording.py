"""An import's particulars, in words for people."""

from django.utils.translation import gettext_lazy as _

from companion.imports.lines import ASKER

LAYOUTS = {
    "memoir": _("A memoir"),
    "dialogue": _("An interview"),
    "timed": _("A transcript with times"),
    "srt": _("SRT subtitles"),
    "vtt": _("VTT subtitles"),
    "line": _("A LINE chat"),
    "chat": _("A chat"),
}
ENCODINGS = [
    ("utf-8", "UTF-8"),
    ("gb18030", _("GB18030 (Simplified Chinese)")),
    ("cp950", _("Big5 (Traditional Chinese)")),
    ("big5hkscs", _("Big5-HKSCS (Hong Kong)")),
    ("utf-16-le", "UTF-16 LE"),
    ("utf-16-be", "UTF-16 BE"),
    ("cp1252", "Windows-1252"),
    ("mac_roman", "Mac Roman"),
]


def speaker(label: str) -> str:
    return str({"": _("No name given"), ASKER: _("Someone else’s questions or notes")}.get(label, label))
