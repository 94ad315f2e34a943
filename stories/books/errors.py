"""Why a book was not made."""

from django.utils.translation import gettext as _

from stories.books.models import Edition

Fault = Edition.Fault


class NotMade(Exception):
    """Its own text holds none of her words, since it may be logged. `explain` words it for people."""

    def __init__(self, fault: Fault, detail: str = "", *, character: str = "", place: str = "") -> None:
        super().__init__(detail or fault.value)
        self.fault, self.character, self.place = fault, character, place


def explain(fault: str, character: str = "", place: str = "") -> str:
    if fault == Fault.GLYPH:
        return _(
            "No font here has the character “%(character)s” (%(code)s), which is in “%(place)s”. "
            "Change it there, or ask whoever runs Weilu to add a font that has it."
        ) % {"character": character, "code": " ".join(f"U+{ord(one):04X}" for one in character), "place": place}
    if fault == Fault.EMPTY:
        return _("There is no confirmed story to print yet. Read a story in the portal and confirm it first.")
    if fault == Fault.DOWNLOAD:
        return _("The typesetter and its fonts could not be downloaded. Check the server's network, then try again.")
    return _("Something went wrong while the pages were being set. Please try again.")
