from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from companion.imports import dating, wording
from companion.imports.models import Import


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("A recording, a transcript or a memoir"),
        help_text=_("You will see what is in it before anything is imported."),
        allow_empty_file=True,
    )


class WhenForm(forms.Form):
    recorded = forms.CharField(
        label=_("When was it recorded or written?"),
        help_text=_("Such as 2019-05-03, 2019-05 or just 2019. Words like “last year” count from then."),
        max_length=40,
    )

    def __init__(self, source: Import, data: QueryDict | None = None) -> None:
        known = source.recorded_at.astimezone(source.elder.zone).date().isoformat() if source.recorded_at else ""
        super().__init__(data, initial={"recorded": known})
        self.source = source
        if source.preview.get("dated") and known:
            del self.fields["recorded"]

    def clean_recorded(self) -> datetime | None:
        """None if it is the date that the file gave, which may also know the hour."""
        written = self.cleaned_data["recorded"]
        return None if written == self.initial["recorded"] else dating.understood(written, self.source.elder)


class ConfirmForm(WhenForm):
    """Nothing is ticked beforehand when there is a choice: a wrong guess would put another's words in her mouth."""

    speakers = forms.TypedMultipleChoiceField(
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose which of the speakers is the elder.")},
    )

    def __init__(self, source: Import, data: QueryDict | None = None) -> None:
        super().__init__(source, data)
        self.listed: list[dict[str, Any]] = source.preview.get("speakers", [])
        field: Any = self.fields["speakers"]
        field.choices = [(index, wording.speaker(each["label"])) for index, each in enumerate(self.listed)]
        self.initial["speakers"] = [0] if len(self.listed) == 1 else []

    def clean_speakers(self) -> list[str]:
        return [self.listed[index]["label"] for index in self.cleaned_data["speakers"]]

    def options(self) -> list[tuple[Any, dict[str, Any]]]:
        return list(zip(self["speakers"].subwidgets, self.listed, strict=True))


class ReadingForm(forms.Form):
    encoding = forms.ChoiceField(label=_("Text encoding"), choices=wording.ENCODINGS)
    as_memoir = forms.BooleanField(
        label=_("One person wrote all of it"),
        help_text=_("For a memoir that was mistaken for a conversation."),
        required=False,
    )

    def __init__(self, source: Import, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"encoding": source.encoding, "as_memoir": source.layout == "memoir"})
        if not source.encoding:
            del self.fields["encoding"]
