from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.models import Elder
from stories.books.models import MAX_DEDICATION, MAX_TITLE, STAGES


class Cover(forms.Form):
    title = forms.CharField(label=pgettext_lazy("book", "Title"), max_length=MAX_TITLE, required=False)
    subtitle = forms.CharField(label=pgettext_lazy("book", "Subtitle"), max_length=MAX_TITLE, required=False)
    dedication = forms.CharField(
        label=pgettext_lazy("book", "Dedication"),
        max_length=MAX_DEDICATION,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("A few lines on a page of their own, before the contents."),
    )
    script = forms.ChoiceField(
        label=_("Language of the book"),
        choices=Elder.Script.choices,
        widget=forms.RadioSelect,
        help_text=_(
            "Stories are never translated. Chinese is converted to the script that you choose, so check the names."
        ),
    )
    with_album = forms.BooleanField(label=_("Also print the photos that belong to no story"), required=False)
    cover_id = forms.UUIDField(required=False)


class Renaming(forms.Form):
    title = forms.CharField(label=_("Name of the chapter"), max_length=MAX_TITLE, required=False)


class Placing(forms.Form):
    stage = forms.ChoiceField(label=_("Chapter"), choices=STAGES)
    polished = forms.BooleanField(
        label=_("Print the wording polished by AI"),
        required=False,
        help_text=_("The book says beside it that an AI wrote it."),
    )
    left_out = forms.BooleanField(
        label=_("Leave this story out of the book"), required=False, help_text=_("It stays among their stories.")
    )


class Moving(forms.Form):
    """A button of the contents. It names what it leads to, so that pressing it twice does no more."""

    position = forms.IntegerField(min_value=1, max_value=10_000, required=False)
    revision = forms.IntegerField(min_value=1, max_value=10**6, required=False)
