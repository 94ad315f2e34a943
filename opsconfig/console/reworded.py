"""Django's strings that its Chinese catalogues lack, or word as Taiwan does not. Ours are consulted first."""

from django.utils.translation import gettext_noop, ngettext_lazy

STRINGS = (
    gettext_noop("Select this object for an action - {}"),
    gettext_noop("Filter"),
    gettext_noop("Error:"),
    gettext_noop("The groups this user belongs to. A user will get all permissions granted to each of their groups."),
    gettext_noop("Designates that this user has all permissions without explicitly assigning them."),
    ngettext_lazy(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
)
