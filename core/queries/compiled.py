"""Queries that every turn of a call runs. Building one with the ORM costs ten times as much as running it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL


class ElderQuery:
    """A query of one column that varies only by elder. Its SQL is kept; its answer never is."""

    def __init__(self, build: Callable[[UUID], QuerySet[Any, Any]]) -> None:
        self._build, self._anyone = build, uuid4()

    def values(self, elder_id: UUID) -> list[Any]:
        with connection.cursor() as cursor:
            cursor.execute(*self._sql(elder_id))
            return [value for (value,) in cursor.fetchall()]

    def subquery(self, elder_id: UUID) -> RawSQL:
        return RawSQL(*self._sql(elder_id))

    def _sql(self, elder_id: UUID) -> tuple[str, list[Any]]:
        sql, parameters = self._compiled
        return sql, [elder_id if parameter == self._anyone else parameter for parameter in parameters]

    @cached_property
    def _compiled(self) -> tuple[str, tuple[Any, ...]]:
        sql, parameters = self._build(self._anyone).query.sql_with_params()
        if self._anyone not in parameters:
            raise ValueError("The query does not name the elder")
        return sql, tuple(parameters)
