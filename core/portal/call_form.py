"""How Weilu listens and speaks, in a caregiver's terms."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from core.models.elders import MOST_STEPS

WAITS_MS = (1200, 1500, 1800, 2500, 3500, 5000)
LOUDNESS = (
    _("Quietest"),
    _("Quieter"),
    _("A little quieter"),
    _("Usual"),
    _("A little louder"),
    _("Louder"),
    _("Loudest"),
)
PACE = (_("Slowest"), _("Slower"), _("A little slower"), _("Usual"), _("A little faster"), _("Faster"), _("Fastest"))


class CallForm(forms.Form):
    hold_to_talk = forms.BooleanField(
        label=_("Hold the button to talk"),
        help_text=_("On a tablet, Weilu then listens only while the button is held. It suits a noisy room."),
        required=False,
    )
    loudness = forms.TypedChoiceField(
        label=_("Loudness"),
        help_text=_("They can also just say “louder”."),
        choices=list(enumerate(LOUDNESS, -MOST_STEPS)),
        coerce=int,
    )
    pace = forms.TypedChoiceField(
        label=_("Speaking pace"),
        help_text=_("They can also just say “slower”."),
        choices=list(enumerate(PACE, -MOST_STEPS)),
        coerce=int,
    )

    def __init__(self, data: QueryDict | None, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        # The API can set a wait that is not among ours.
        waits = sorted({*WAITS_MS, initial["end_of_turn_ms"] or WAITS_MS[0]})
        self.fields["end_of_turn_ms"] = forms.TypedChoiceField(
            label=_("How long to wait before replying"),
            help_text=_("If Weilu cuts in while they are still remembering, choose a longer wait."),
            choices=[
                ("", _("Usual")),
                *((ms, _("%(seconds)s seconds") % {"seconds": f"{ms / 1000:g}"}) for ms in waits),
            ],
            coerce=int,
            empty_value=None,
            required=False,
        )
        self.order_fields(["end_of_turn_ms"])
