"""A word that she sealed or had forgotten, looked for in everything that anyone can read and everything stored."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver, reverse

from core.api.schema import document
from core.archive import writing
from core.models import Recording, Turn
from core.sources import recordings
from tests.api.clients import bearer
from tests.portal.family import scope_of, settled_family
from tests.privacy.conftest import Tablet, after_the_undo_period
from tests.support.factories import companion_scope

MARKER = "柳慕白"
SOUND = b"OggS of her secret"
TELLINGS = (
    [f"我年轻的时候有个相好的叫{MARKER}。", f"那年冬天{MARKER}送了我一条红围巾，后来他去了新疆，我哭了好几天。"],
    [f"我最喜欢{MARKER}写的字。", "我最爱吃炸酱面。"],
    [f"明天提醒我给{MARKER}写信。", "你都记得我什么？"],
)


@pytest.fixture
def family(transactional_db, ring, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    with transaction.atomic():
        family = settled_family()
    family.elder.consents.get_or_create(kind="audio", withdrawn_at=None, defaults={"basis": "own"})
    for lines in TELLINGS:
        call(ring, family, *lines)
    recordings.keep(companion_scope(family.elder), Turn.objects.get(text=TELLINGS[0][0]), SOUND, 1000)
    family.marked = _rows_holding()
    return family


def call(ring, family, *lines):
    line = ring(family.elder)
    replies = [line.say(text) for text in lines]
    line.hang_up()
    return replies


@pytest.mark.parametrize(("wish", "is_erased"), [("别告诉我女儿", False), ("你给我忘了吧", True)])
def test_it_is_nowhere(client, ring, family, settings, wish, is_erased):
    client.force_login(family.daughter)
    places = sorted({*_pages(family), *_routes(family)})
    obvious = [place for place in places if re.search("/(memories|turns|audio)/?$", place)]
    assert len(_showing(client, family, obvious)) > 5
    call(ring, family, f"我跟你说过的{MARKER}那些事，{wish}。")
    assert _showing(client, family, places) == []
    assert MARKER not in "".join(call(ring, family, "你都记得我什么？", "我想起新疆了。"))
    after_the_undo_period(family.elder)
    assert _columns_holding(MARKER) == ([] if is_erased else ["core_turn.text"])
    sounds = [path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file() and SOUND in path.read_bytes()]
    assert len(sounds) == Recording.objects.filter(turns__text__contains=MARKER).count() == (not is_erased)
    assert "炸酱面" in client.get(reverse("memories", args=[family.elder.pk])).text


def _showing(client, family, places):
    """Every place that gives the word or its sound away."""
    api, tablet, found = bearer(family.daughter), Tablet(family.elder), []
    for place in places:
        caller = api if place.startswith("/api/") else tablet if place.startswith("/talk/") else client
        response = caller.get(place, {"q": "红围巾 新疆 相好"})
        assert response.status_code < 500, place
        if _holds(response.getvalue()):
            found.append(place)
    writing.write(scope_of(family.daughter, family.elder), archive := io.BytesIO())
    return found + ["the archive"] * _holds(archive.getvalue())


def _holds(content):
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return any(_holds(archive.read(name)) for name in archive.namelist())
    return any(form in content for form in (MARKER.encode(), json.dumps(MARKER)[1:-1].encode(), SOUND))


def _pages(family):
    yield from family.pages().values()
    for route in _flat(get_resolver().url_patterns):
        if route.startswith(("elders/", "talk/")):
            yield from _filled("/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route), family)


def _routes(family):
    for path, methods in json.loads(document())["paths"].items():
        if "get" in methods:
            yield from _filled(path, family)


def _flat(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from _flat(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def _filled(path, family):
    """With the id of each row that holds the word, of whichever table the route's last argument names."""
    told = Turn.objects.filter(text__contains=MARKER, speaker="elder").order_by("said_at")
    names = re.findall("{(.+?)}", path)
    known = {"elder_id": family.elder.pk, "organisation_id": family.elder.organisation_id, "number": 1}
    unknown = set(names) - set(known)
    if unknown and unknown <= {"conversation_id", "turn_id"}:
        return {path.format(**known, conversation_id=turn.conversation_id, turn_id=turn.pk) for turn in told}
    if len(unknown) == 1 and (name := unknown.pop()).endswith("_id"):
        tables = [table for table in family.marked if name[:-3] in table]
        return {path.format(**known, **{name: key}) for table in tables for key in family.marked[table][:2]}
    return [] if set(names) - set(known) else [path.format(**known)]


def _rows_holding():
    rows = {}
    with connection.cursor() as cursor:
        for table in {column.split(".")[0] for column in _columns_holding(MARKER)}:
            cursor.execute(f"SELECT to_jsonb(t) ->> 'id' FROM {table} t WHERE t::text LIKE %s", [f"%{MARKER}%"])
            rows[table] = [key for (key,) in cursor.fetchall() if key]
    return rows


def _columns_holding(word):
    found = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cells = f"SELECT DISTINCT c.key FROM {table} t, jsonb_each_text(to_jsonb(t)) c"
            cursor.execute(
                f"{cells} WHERE c.value LIKE %s OR c.value LIKE %s", [f"%{word}%", f"%{word.encode().hex()}%"]
            )
            found += [f"{table}.{column}" for (column,) in cursor.fetchall()]
    return sorted(found)
