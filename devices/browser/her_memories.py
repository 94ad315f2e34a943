"""On her page: seeing, correcting, deleting and clearing what is remembered."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect

from companion.privacy import choices, wishes
from core.access import Scope
from core.errors import Stale
from core.portal.pages import paged
from devices.browser.own import DeviceRequest, her_page, show
from memory import reading, review
from memory.models import MAX_CONTENT

PAGE_SIZE = 6


@her_page("GET")
def memories(request: DeviceRequest, scope: Scope) -> HttpResponse:
    page = paged(request, reading.listed(scope), PAGE_SIZE)
    return show(request, scope, "memories", page=page, undoable=choices.restorable(scope, request.device.pk).first())


@her_page("GET", "POST")
def correct(request: DeviceRequest, scope: Scope, memory_id: UUID) -> HttpResponse:
    memory = reading.access_memory(scope, memory_id)
    content, refusal = request.POST.get("content", memory.content), ""
    if request.method == "POST":
        try:
            review.correct(scope, memory_id, content)
            return redirect("my_memories")
        except Stale:
            return redirect("my_memories")
        except ValidationError as error:
            refusal = error.messages[0]
    return show(request, scope, "correct", content=content, refusal=refusal, most_characters=MAX_CONTENT)


@her_page("GET", "POST")
def delete(request: DeviceRequest, scope: Scope, memory_id: UUID) -> HttpResponse:
    memory = reading.access_memory(scope, memory_id)
    if request.method != "POST":
        return show(request, scope, "delete", memory=memory, minutes=wishes.UNDO_PERIOD.seconds // 60)
    choices.forget_memory(scope, memory_id, request.device.pk)
    return redirect("my_memories")


@her_page("GET", "POST")
def clear(request: DeviceRequest, scope: Scope) -> HttpResponse:
    if request.method != "POST":
        return show(request, scope, "clear", days=wishes.UNDO_PERIOD_FOR_EVERYTHING.days)
    if request.POST.get("reach") == "everything":
        choices.forget_everything(scope, request.device.pk)
    elif request.POST.get("reach") == "memories":
        review.clear(scope)
    return redirect("my_memories")


@her_page("POST")
def undo(request: DeviceRequest, scope: Scope, wish_id: UUID) -> HttpResponse:
    choices.restore(scope, wish_id, request.device.pk)
    return redirect("my_memories")
