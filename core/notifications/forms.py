from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.access import Scope
from core.models import User
from core.notifications import contacts
from core.notifications.models import Relation


class ContactForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=40, help_text=_("As they know this person. Weilu says it aloud.")
    )
    relation = forms.ChoiceField(label=_("Who this is to them"), choices=Relation.choices)
    language = forms.ChoiceField(label=_("Language of the messages"), choices=settings.LANGUAGES)
    for_emergencies = forms.BooleanField(
        label=_("Emergency contact"),
        required=False,
        initial=True,
        help_text=_("Told of falls, medical emergencies, self-harm and scams."),
    )
    for_safeguarding = forms.BooleanField(
        label=_("Safeguarding contact"),
        required=False,
        help_text=_("Alone told if they speak of being mistreated. Best someone who does not look after them daily."),
    )
    user = forms.ModelChoiceField[User](
        None,
        label=_("This contact's Weilu account"),
        required=False,
        empty_label=_("No account"),
        help_text=_("It lets a safeguarding contact see those alerts here too."),
    )

    def __init__(self, scope: Scope, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        accounts: Any = self.fields["user"]
        accounts.queryset = contacts.possible_users(scope)
