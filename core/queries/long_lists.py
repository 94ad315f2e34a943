"""Admin lists of millions of rows. Left to itself, Django reads the whole table to count, to filter and to search."""

import json
import re
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from django.contrib import admin
from django.core.paginator import Paginator
from django.db import connection
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)

COUNTED = 10_000
NEWEST = 10_000
_ID_START = re.compile("[0-9a-f]{8,32}")
_BY_ID = "id__startswith"
_EACH_VALUE = """
    WITH RECURSIVE found(value) AS (
        SELECT min({column}) FROM {table}
        UNION ALL SELECT (SELECT min({column}) FROM {table} WHERE {column} > value) FROM found WHERE value IS NOT NULL
    ) SELECT value FROM found WHERE value IS NOT NULL
"""


class Estimating(Paginator[Any]):
    """Past COUNTED rows, the total is PostgreSQL's estimate."""

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        rows = self.object_list.order_by().values("pk")
        counted = rows[:COUNTED].count()
        if counted < COUNTED:
            return counted
        return max(counted, int(json.loads(rows.explain(format="json"))[0]["Plan"]["Plan Rows"]))


class Values(admin.AllValuesFieldListFilter):
    """Every value of a column that leads an index. Of any other, those in the newest rows."""

    def __init__(self, field: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(field, *args, **kwargs)
        table = field.model._meta
        if any(index.fields[:1] == [field.name] and not index.condition for index in table.indexes):
            with connection.cursor() as cursor:
                cursor.execute(_EACH_VALUE.format(column=field.column, table=table.db_table))
                found = [value for (value,) in cursor.fetchall()]
        else:
            found = field.model._default_manager.order_by("-created_at").values_list(field.name, flat=True)[:NEWEST]
        self.lookup_choices: Any = sorted(set(found))


class LongList(admin.ModelAdmin[M]):
    """Its model needs an index on `created_at`."""

    paginator = Estimating

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        plain = {
            field.name
            for field in self.opts.concrete_fields
            if not field.choices and re.search("Char|Integer", field.get_internal_type())
        }
        return [(one, Values) if one in plain else one for one in super().get_list_filter(request)]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        """The start of an id is a range, which an index can find."""
        start = search_term.strip().lower().replace("-", "")
        paths = [name.removesuffix("__startswith") for name in self.search_fields if name.endswith(_BY_ID)]
        if not (paths and _ID_START.fullmatch(start)):
            return super().get_search_results(request, queryset, search_term)
        between, rows = [UUID(start.ljust(32, digit)) for digit in "0f"], self.model._default_manager.order_by()
        first, *others = (rows.filter(**{f"{path}__range": between}).values("pk") for path in paths)
        return queryset.filter(pk__in=first.union(*others, all=True)), False
