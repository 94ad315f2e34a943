"""What the family says of a photo."""

from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from core.access import Scope
from memory.graph import reading as graph
from stories import reading as stories
from stories.album.models import MAX_CAPTION, MAX_WHEN


class DescriptionForm(forms.Form):
    caption = forms.CharField(
        label=_("Caption"),
        help_text=_("Who is in it, and where. The book prints it under the photo."),
        required=False,
        max_length=MAX_CAPTION,
        widget=forms.Textarea({"rows": 2}),
    )
    when = forms.CharField(
        label=_("When it was taken"),
        help_text=_("In your own words, such as “spring 1962” or “about the seventies”."),
        required=False,
        max_length=MAX_WHEN,
    )
    story_ids = forms.MultipleChoiceField(
        label=_("Stories that it belongs to"), required=False, widget=forms.CheckboxSelectMultiple
    )
    person_ids = forms.MultipleChoiceField(label=_("People in it"), required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, scope: Scope, people: list[graph.Node], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._offer("story_ids", list(stories.threads(scope).values_list("pk", "title")))
        self._offer("person_ids", [(person.id, person.name) for person in people])

    def _offer(self, name: str, choices: list[tuple[Any, str]]) -> None:
        """What is ticked already comes first."""
        field, ticked = self.fields[name], set(map(str, self.initial.get(name, ())))
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = sorted(choices, key=lambda choice: str(choice[0]) not in ticked)

    def clean_story_ids(self) -> list[UUID]:
        return list(map(UUID, self.cleaned_data["story_ids"]))

    def clean_person_ids(self) -> list[UUID]:
        return list(map(UUID, self.cleaned_data["person_ids"]))
