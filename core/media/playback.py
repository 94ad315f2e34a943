"""Serving a recording to a player."""

import re

from django.http import HttpRequest, HttpResponse

from core.errors import NotFound
from core.models import Recording
from providers.ports import SAMPLE_RATE
from providers.sound import audio

ONE_RANGE = re.compile(r"bytes=(?=-?\d)(\d{0,15})-(\d{0,15})")


def respond(request: HttpRequest, recording: Recording) -> HttpResponse:
    """`?format=wav` is for browsers that play no Ogg, as on older iPhones."""
    try:
        with recording.file.open("rb") as file:
            content, content_type = file.read(), recording.content_type
    except FileNotFoundError:
        raise NotFound from None
    if request.GET.get("format") == "wav":
        content, content_type = audio.to_wav(audio.decode(content, SAMPLE_RATE).samples, SAMPLE_RATE), "audio/wav"
    return ranged(request, content, content_type)


def ranged(request: HttpRequest, content: bytes, content_type: str) -> HttpResponse:
    response = _ranged(content, request.headers.get("Range", ""))
    response["Content-Type"], response["Accept-Ranges"] = content_type, "bytes"
    return response


def _ranged(content: bytes, header: str) -> HttpResponse:
    """Phones play nothing that they cannot seek in. A header that we do not understand gets the whole."""
    asked, size = ONE_RANGE.fullmatch(header), len(content)
    if asked is None:
        return HttpResponse(content)
    first, last = asked.groups()
    start, end = (int(first), min(int(last or size) + 1, size)) if first else (max(size - int(last), 0), size)
    if start >= end:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    return HttpResponse(content[start:end], status=206, headers={"Content-Range": f"bytes {start}-{end - 1}/{size}"})
