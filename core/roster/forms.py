"""Uploading a roster, and changing how it is read."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.models import Elder
from core.portal.elder_forms import ElderForm, zone_choices
from core.roster import drafts, wording
from core.roster.reader.reading import Column, Layout
from core.roster.reader.rows import LONGEST_PLACE


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("The roster"),
        widget=forms.FileInput({"accept": ".xlsx,.xls,.xlsm,.ods,.et,.csv,.tsv,.txt,.htm,.html,.xml"}),
    )


class ChoicesForm(forms.Form):
    date_order = forms.ChoiceField(
        label=_("How dates are written"), choices=wording.DATE_ORDERS.items(), required=False
    )
    ward = forms.CharField(label=_("Ward, for rows that name none"), max_length=LONGEST_PLACE, required=False)
    first_row = forms.IntegerField(label=_("Residents begin at row"), min_value=1, required=False)
    script = forms.ChoiceField(label=ElderForm.Meta.labels["script"], choices=Elder.Script.choices)
    dialect = forms.ChoiceField(label=ElderForm.Meta.labels["dialect"], choices=Elder.Dialect.choices)
    region = forms.ChoiceField(label=ElderForm.Meta.labels["region"], choices=Elder.Region.choices)

    def __init__(self, data: Any, preview: drafts.Preview) -> None:
        reading, chosen = preview.reading, preview.roster.choices
        super().__init__(data, initial=chosen | {"sheets": [sheet.number for sheet in reading.sheets if sheet.is_read]})
        self.fields["time_zone"] = forms.ChoiceField(
            label=ElderForm.Meta.labels["time_zone"], choices=zone_choices(chosen["time_zone"])
        )
        if len(reading.sheets) > 1:
            self.fields["sheets"] = forms.TypedMultipleChoiceField(
                label=_("Sheets to read"),
                choices=[(sheet.number, sheet.name) for sheet in reading.sheets],
                coerce=int,
                widget=forms.CheckboxSelectMultiple,
            )
        self._layouts = reading.layouts
        self._columns = [column for layout in reading.layouts for column in layout.columns if _is_choosable(column)]
        for column in self._columns:
            self.fields[column.key] = forms.ChoiceField(choices=wording.ROLES.items(), initial=column.role.value)

    def layouts(self) -> list[tuple[Layout, list[tuple[Column, forms.BoundField | None]]]]:
        def shown(layout: Layout) -> list[tuple[Column, forms.BoundField | None]]:
            columns = (column for column in layout.columns if column.holds_ids or _is_choosable(column))
            return [(column, None if column.holds_ids else self[column.key]) for column in columns]

        return [(layout, shown(layout)) for layout in self._layouts]

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in drafts.SETTINGS]

    def choices(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        return {"columns": {column.key: chosen.pop(column.key) for column in self._columns}, **chosen}

    def changes_the_reading(self) -> bool:
        return bool(set(self.changed_data) - set(drafts.SETTINGS))


def _is_choosable(column: Column) -> bool:
    return not column.holds_ids and bool(column.heading or column.example)
