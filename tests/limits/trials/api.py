"""Lengths and counts, through the API."""

import json
from datetime import timedelta
from uuid import uuid4

from companion.imports.audio.models import Upload
from core import clock
from core.notifications import details
from stories import review
from tests.limits.home import last_of, passed, picture, words
from tests.limits.table import GB, MB, trial
from tests.support.factories import remembered
from tests.support.furnishings import recordings

TOMORROW = str((clock.now() + timedelta(days=2)).date())
TEXTS = {
    "companion.care.models.LONGEST_TEXT": ("POST", "/reminders", "text", {"day": TOMORROW}),
    "companion.guide.models.MAX_BOUNDARY": ("POST", "/boundaries", "text", {"kind": "topic"}),
    "companion.guide.models.MAX_QUESTION": ("POST", "/questions", "text", {"asker": "小芳"}),
    "companion.guide.models.MAX_ASKER": ("POST", "/questions", "asker", {"text": "您好吗？"}),
    "memory.observations.models.MAX_TEXT": ("POST", "/observations", "text", {"kind": "note"}),
    "memory.graph.models.MAX_NAME": ("POST", "/mended-names", "right", {"wrong": "王德发"}),
    "stories.books.models.MAX_TITLE": ("PATCH", "/book", "title", {}),
    "stories.books.models.MAX_DEDICATION": ("PATCH", "/book", "dedication", {}),
    "memory.search.asking.MAX_QUERY": ("POST", "/search", "q", {}),
}
COUNTS = {
    "companion.care.reminders.MOST_REMINDERS": ("/reminders", "text", {"day": TOMORROW}, 400),
    "companion.guide.listed.MOST": ("/boundaries", "text", {"kind": "topic"}, 400),
    "companion.guide.family.MOST_WAITING": ("/questions", "text", {"asker": "小芳"}, 400),
    "memory.observations.intake.MOST_A_DAY": ("/observations", "text", {"kind": "note"}, 429),
    "memory.graph.renaming.MOST_MENDS": ("/mended-names", "wrong", {"right": "王德发"}, 400),
    "core.notifications.contacts.MOST_CONTACTS": ("/contacts", "name", {}, 400),
}


def text_of(method, path, field, rest):
    return lambda home, length: home.takes(method, path, {field: words(length), **rest})


def so_many(path, field, rest, refusal):
    def one(home, number):
        return home.takes("POST", path, {field: f"王{chr(0x5000 + number)}", **rest}, refusal)

    return lambda home, count: last_of(count, lambda number: one(home, number))


for constant, request in TEXTS.items():
    trial(constant, memory=2 * GB)(text_of(*request))
for constant, request in COUNTS.items():
    trial(constant, counts_up=True)(so_many(*request))


@trial("core.api.parsing.MAX_DEPTH")
def nesting(home, depth):
    error = home.api.refused(400, "PATCH", home.path("/book"), b'{"a":' * depth + b"1" + b"}" * depth)
    return error["code"] == "invalid"


@trial("core.api.paging.MAX_LIMIT")
def page(home, size):
    return home.takes("GET", f"subjects?limit={size}")


@trial("memory.search.talks.MOST_HITS", memory=2 * GB)
def hits(home, count):
    return home.takes("POST", "/search", {"q": "车床", "limit": count})


@trial("config.settings.DATA_UPLOAD_MAX_MEMORY_SIZE")
def body(home, size):
    return home.takes("PATCH", "/book", json.dumps({"title": "a"}).encode().ljust(size), 413)


@trial("memory.models.MAX_CONTENT")
def memory(home, length):
    path = f"memories/{remembered(home.mother, '我喜欢散步').pk}/correct"
    return home.takes("POST", path, {"content": words(length)}, If_Match='"1"')


def revised(home, title="车床", sentences=("我修过车床。",)):
    body, version = {"title": title, "sentences": [{"text": text} for text in sentences]}, home.story.version
    return home.takes("POST", f"story-threads/{home.story.pk}/revisions", body, If_Match=f'"{version}"')


trial("stories.models.MAX_TITLE")(lambda home, length: revised(home, words(length)))
trial("stories.models.MAX_SENTENCE")(lambda home, length: revised(home, sentences=[words(length)]))


@trial("stories.api.shapes.MAX_SENTENCES", cpu_seconds=120)
def sentences(home, count):
    return revised(home, sentences=[f"我修过{number}台车床。" for number in range(count)])


@trial("stories.models.MAX_REASON")
def reason(home, length):
    body = {"reason": words(length), "state": "PAUSED"}
    return home.takes("PATCH", f"story-threads/{home.story.pk}", body, If_Match=f'"{home.story.version}"')


def additions(home):
    review.confirm(home.scope, home.story.pk, version=home.story.version)
    return f"story-threads/{home.story.pk}/additions"


@trial("stories.family.models.MAX_TEXT")
def addition(home, length):
    return home.takes("POST", additions(home), {"text": words(length)})


@trial("stories.family.additions.MOST_A_STORY", counts_up=True)
def many_additions(home, count):
    return so_many(additions(home), "text", {}, 400)(home, count)


@trial("stories.family.additions.MOST_MEGABYTES")
def photo_on_a_story(home, size):
    return home.takes_file(additions(home), "photo", picture(size), kind="photo")


@trial("core.media.photos.MAX_MEGABYTES")
def photo_with_a_note(home, size):
    return home.takes_file("/observations", "photo", picture(size), kind="photo")


@trial("core.media.photos.MAX_SCAN_MEGABYTES", memory=3 * GB)
def scan(home, size):
    return home.takes_file("/photos", "photo", picture(size))


@trial("core.media.photos.MAX_MEGAPIXELS", step=10_000, memory=GB)
def pixels(home, count):
    return home.takes_file("/photos", "photo", picture(0, 10_000, count // 10_000))


for constant, field in ("MAX_CAPTION", "caption"), ("MAX_WHEN", "when"):
    trial(f"stories.album.models.{constant}")(
        lambda home, length, field=field: home.takes_file("/photos", "photo", picture(), **{field: words(length)})
    )


def contact(home):
    return home.path("/contacts/") + home.api.ok("POST", home.path("/contacts"), {"name": "小敏"}, 201)["id"]


def channel(home, path, number=0):
    """It is stored, and nothing is sent to it."""
    body = {"means": "wecom", "details": {"url": f"{details.WeCom.opening}000{number}-not-a-real-key"}}
    return home.takes("POST", f"{path}/channels", body)


@trial("core.notifications.contacts.MOST_CHANNELS", counts_up=True)
def channels(home, count):
    path = contact(home)
    return last_of(count, lambda number: channel(home, path, number))


@trial("companion.imports.audio.api.MOST_MARKS")
def marks(home, count):
    ids = recordings.furnish(home.mother, home.daughter)
    body = {"marks": [{"id": str(ids["passage_id"]), "hers": True}] * count}
    return home.takes("PATCH", f"/imports/{ids['recording_id']}/passages", body)


@trial("companion.imports.audio.kind.LARGEST")
def recording(home, size):
    return home.takes("POST", "/uploads", {"name": "磁带.wav", "size": size})


@trial("companion.imports.audio.uploading.MOST_OPEN")
def uploads(home, count):
    assert all(home.takes("POST", "/uploads", {"name": str(uuid4()), "size": MB}) for _ in range(count))
    return Upload.objects.count() == count


@trial("companion.imports.audio.uploading.PIECE_BYTES")
def piece(home, size):
    upload = home.api.ok("POST", home.path("/uploads"), {"name": "a.txt", "size": 50 * MB})
    return home.takes_file(f"/uploads/{upload['id']}/pieces", "file", b"a" * size, offset=0)


def subtitled(home, *subtitles):
    path = f"device/conversations/{home.hardware.ok('POST', 'device/conversations', status=201)['conversation_id']}"
    batch = [{"sequence": sequence, "speaker": "elder", "text": text} for sequence, text in subtitles]
    return passed(home.hardware.send("POST", f"{path}/subtitles", {"subtitles": batch}), 400)


for constant, batch in {
    "MOST_A_BATCH": lambda count: [(number, "我修过车床。") for number in range(count)],
    "MOST_CHARACTERS": lambda length: [(0, words(length))],
    "LAST_SEQUENCE": lambda number: [(number, "我修过车床。")],
}.items():
    trial(f"devices.api.direct.{constant}", memory=2 * GB, cpu_seconds=60)(
        lambda home, amount, batch=batch: subtitled(home, *batch(amount))
    )
