"""The tables that travel. Whatever is not listed is rebuilt after an import, or stays behind."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Field, Model, QuerySet

from core.access import Scope
from core.custody import tables
from core.models import Derived, Elder

Rows = Callable[[Scope], QuerySet[Any]]


@dataclass(frozen=True)
class Table:
    model: type[Model]
    rows: Rows
    left_out: tuple[str, ...] = ()

    @property
    def fields(self) -> list["Field[Any, Any]"]:
        return [field for field in self.model._meta.fields if field.name not in self.left_out]


listed: dict[str, Table] = {}
after_import: list[Callable[[Elder], None]] = []


def register(model: type[Model], rows: Rows | None = None, *, left_out: tuple[str, ...] = ()) -> None:
    """`rows` are those that a viewer may have. A row whose parent does not travel stays behind with it."""
    listed[model._meta.label_lower] = Table(model, rows or _all_hers(model), left_out)
    for link in model._meta.many_to_many:
        through: Any = link.remote_field.through
        listed[through._meta.label_lower] = Table(through, _all_hers(through), ("id",))


def _all_hers(model: type[Model]) -> Rows:
    if issubclass(model, Derived):
        return lambda scope: scope.rows(model)
    return lambda scope: model._default_manager.filter(**{str(tables.path_to(Elder, model)): scope.elder.pk})
