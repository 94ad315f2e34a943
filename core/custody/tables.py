"""How each table leads to the elder whom its rows are about, so that erasure need not know the tables."""

from django.apps import apps
from django.db import models

from core.media import files
from core.models import Elder


def path_to(owner: type[models.Model], table: type[models.Model]) -> str | None:
    """The shortest lookup along which deleting an owner deletes rows of this table."""
    reached: list[tuple[type[models.Model], str]] = [(table, "")]
    for model, path in reached:
        if model is owner:
            return f"{path}pk"
        for field in model._meta.fields:
            link = field.remote_field
            if link and link.on_delete is models.CASCADE and all(link.model is not seen for seen, _path in reached):
                reached.append((link.model, f"{path}{field.name}__"))
    return None


def file_fields(table: type[models.Model]) -> list[str]:
    return [field.name for field in table._meta.fields if isinstance(field, models.FileField)]


def delete_files(elder: Elder) -> None:
    """They go when the transaction commits."""
    for table in apps.get_models():
        for field in file_fields(table):
            if path := path_to(Elder, table):
                files.discard(table._default_manager.filter(**{path: elder.pk}).values_list(field, flat=True))
