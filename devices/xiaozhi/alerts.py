"""What the screen says when something has gone wrong. The firmware adds a sound."""

from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from companion.voice.line import Ending, Notice

_MISSED = _("Something went wrong and I did not get that. Please tell me again.")
_TRY_LATER = _("Something went wrong. Please wake me again in a moment.")
# Each with the face to show. Ordinary endings have none.
_ALERTS = {
    Notice.NOT_UNDERSTOOD: (_("I did not catch that. Please say it again."), "confused"),
    Notice.RECOGNITION_FAILED: (_MISSED, "sad"),
    Notice.NOT_SAVED: (_MISSED, "sad"),
    Notice.BUSY: (_MISSED, "sad"),
    Notice.CANNOT_LISTEN: (_TRY_LATER, "sad"),
    Notice.REPLY_FAILED: (_("I heard you, but could not answer just now. Please go on."), "sad"),
    Ending.OVERLOADED: (_TRY_LATER, "sad"),
    Ending.FAILED: (_TRY_LATER, "sad"),
    Ending.RESTARTING: (_("I need a moment’s rest. Wake me again, and we will carry on."), "neutral"),
    Ending.REVOKED: (_("This device’s pairing has changed. If it shows a code, give that to your family."), "neutral"),
}


def alert(reason: Notice | Ending, language: str) -> dict[str, str] | None:
    if reason not in _ALERTS:
        return None
    message, face = _ALERTS[reason]
    with translation.override(language.lower()):
        return {"status": gettext("Weilu"), "message": str(message), "emotion": face}
