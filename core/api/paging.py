"""Every list is a page: count, next, previous and results."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request

from core.api.shapes import Shape

DEFAULT_LIMIT = 50
MAX_LIMIT = 200


class PageQuery(Shape):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT)
    offset = serializers.IntegerField(min_value=0, default=0)


class Pages(LimitOffsetPagination):
    default_limit = DEFAULT_LIMIT

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        PageQuery(data=request.query_params).is_valid(raise_exception=True)
        if isinstance(queryset, QuerySet):
            # Rows that tie could otherwise come on two pages, or on none.
            queryset = queryset.order_by(*queryset.query.order_by, "pk")
        return super().paginate_queryset(queryset, request, view) or []

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        limit, offset = super().get_schema_operation_parameters(view)
        limit["schema"] |= {"minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT}
        offset["schema"] |= {"minimum": 0, "default": 0}
        return [limit, offset]
