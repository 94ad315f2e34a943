"""One made-up row for each table that the family left empty, so that no later migration is tried on nothing."""

from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

from django.apps import apps
from django.core.files.base import ContentFile
from django.db import IntegrityError, models, transaction

from core import clock

TEXT = "示例"
VALUES = {
    models.FileField: lambda: ContentFile(b"example", name="example"),
    models.BooleanField: bool,
    models.IntegerField: lambda: 1,
    models.FloatField: lambda: 1.0,
    models.DecimalField: lambda: 1,
    models.DateTimeField: clock.now,
    models.DateField: lambda: clock.now().date(),
    models.DurationField: lambda: timedelta(days=1),
    models.UUIDField: uuid4,
    models.JSONField: dict,
    models.BinaryField: bytes,
}


def pad():
    """In passes, since a row may need another. A table whose constraints refuse the row stays empty."""
    before = None
    while (empty := empty_tables()) != before:
        before = empty
        for model in empty:
            needed = [field for field in model._meta.concrete_fields if _is_needed(field)]
            with suppress(IntegrityError), transaction.atomic():
                model._base_manager.create(**{field.name: _value(field) for field in needed})


def empty_tables():
    return [model for model in apps.get_models(include_auto_created=True) if not model._base_manager.exists()]


def _is_needed(field):
    is_made = isinstance(field, models.AutoField | models.GeneratedField) or field.has_db_default()
    has_default = field.has_default() and field.default is not None
    return not (field.null or has_default or is_made or (field.blank and field.empty_strings_allowed))


def _value(field):
    if field.is_relation:
        return field.related_model._base_manager.first()
    if field.choices:
        return field.flatchoices[0][0]
    return next((make() for kind, make in VALUES.items() if isinstance(field, kind)), TEXT)
