"""What every API view shares. A handler checks access first and reads the body after, so a stranger learns nothing."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.errors import Refusal
from core.api.paging import Pages
from core.api.shapes import Body, Error, Shape
from core.models import User

Handler = TypeVar("Handler", bound=Callable[..., HttpResponseBase])


def operation(
    tag: str, name: str, *, body: type[Body] | None = None, returns: object = None, status: int = 200, **more: Any
) -> Callable[[Handler], Handler]:
    """Describes a handler in the schema. Generated clients call it by `name`, which therefore never changes."""
    responses = {str(status if returns is not None else 204): returns, "4XX": Error}
    summary = name.replace("_", " ").capitalize()
    return extend_schema(name, tags=[tag], summary=summary, request=body, responses=responses, **more)


class ApiView(APIView):
    pagination_class = Pages

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @cached_property
    def pages(self) -> Pages:
        return self.pagination_class()

    def body(self, shape: type[Body], *, partial: bool = False) -> dict[str, Any]:
        if "Transfer-Encoding" in self.request.headers and "Content-Length" not in self.request.headers:
            # DRF would take such a body for an empty one.
            raise Refusal(411, "length_required", _("Send the body with a Content-Length header."))
        return _validated(shape(data=self.request.data, partial=partial))

    def query(self, shape: type[Shape]) -> dict[str, Any]:
        return _validated(shape(data=self.request.query_params))

    def page(self, rows: object) -> list[Any]:
        return self.pages.paginate_queryset(rows, self.request)

    def paged(self, shape: type[Shape], page: list[Any], **context: object) -> Response:
        return self.pages.get_paginated_response(shape(page, many=True, context=context).data)

    def listing(self, shape: type[Shape], rows: object) -> Response:
        return self.paged(shape, self.page(rows))

    def get_authenticate_header(self, request: Request) -> str:
        # Without one, DRF answers 403 in place of 401.
        return "Bearer"

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


def _validated(serializer: Shape) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
