import argparse
from copy import deepcopy

import pytest

from tests.compatibility import openapi, surface

TEXT = {"type": "string"}
DOCUMENT = {
    "paths": {
        "/notes": {
            "post": {
                "operationId": "add_note",
                "security": [{"token": []}, {"cookie": []}],
                "parameters": [{"name": "limit", "in": "query", "schema": {"type": "integer", "maximum": 100}}],
                "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/In"}}}},
                "responses": {
                    "201": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Out"}}}}
                },
            }
        }
    },
    "components": {
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        "schemas": {
            "Kind": {"type": "string", "enum": ["meal", "sleep"]},
            "In": {
                "type": "object",
                "required": ["text"],
                "properties": {
                    "text": {"type": "string", "maxLength": 500},
                    "kind": {"oneOf": [{"$ref": "#/components/schemas/Kind"}, {"enum": [""]}], "nullable": True},
                },
            },
            "Out": {
                "type": "object",
                "required": ["id"],
                "properties": {
                    "id": {"type": "string", "format": "uuid"},
                    "kind": {"allOf": [{"$ref": "#/components/schemas/Kind"}]},
                    "replies": {"type": "array", "items": {"$ref": "#/components/schemas/Out"}},
                    "tags": {"type": "array", "items": {"type": "string"}},
                },
            },
        },
    },
}
POST, IN, OUT = "paths /notes post", "components schemas In", "components schemas Out"
LIMIT = DOCUMENT["paths"]["/notes"]["post"]["parameters"][0]
GONE = object()


def changed(path, value):
    document = holder = deepcopy(DOCUMENT)
    *steps, last = path.split()
    for step in steps:
        holder = holder[step]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return document


@pytest.fixture(scope="module")
def today():
    return surface.current()


@pytest.mark.parametrize("release", sorted(surface.RELEASES.iterdir()), ids=lambda release: release.name)
def test_programs_written_against_a_release_still_work(release, today):
    assert surface.breaks(surface.saved(release), today) == []


def test_the_surface_has_the_api_pages_sockets_and_commands(today):
    assert "/api/v1/subjects" in today["openapi"]["paths"]
    assert {"/talk/ talk", "/ws/talk/"} <= set(today["routes"])
    assert "--port" in today["commands"]["up"] and today["commands"]["export"]["--elder"]["required"]
    assert surface.breaks(today, today | {"routes": today["routes"][1:]}) == [f"the route {today['routes'][0]} is gone"]


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (POST, GONE, "POST /notes: is gone"),
        (f"{POST} operationId", "write_note", "operationId"),
        (f"{POST} security", [{"token": []}], "signing in"),
        ("components securitySchemes token scheme", "basic", "scheme token has changed"),
        (f"{POST} parameters", [], "limit in query is gone"),
        (f"{POST} parameters", [LIMIT | {"required": True}], "now required"),
        (f"{POST} parameters", [LIMIT | {"schema": {"type": "integer", "maximum": 50}}], "lower maximum"),
        (f"{POST} requestBody required", True, "now needs a body"),
        (f"{POST} requestBody content application/json", GONE, "no longer application/json"),
        (f"{POST} responses 201", GONE, "no longer answers 201"),
        (f"{IN} required", ["text", "kind"], "request.kind is now required"),
        (f"{IN} properties kind", GONE, "request.kind is gone"),
        (f"{IN} properties kind nullable", GONE, "may no longer be null"),
        (f"{IN} properties kind oneOf", [{"$ref": "#/components/schemas/Kind"}], "request.kind"),
        (f"{IN} properties text minLength", 2, "higher minLength"),
        (f"{IN} properties text pattern", "^a", "another pattern"),
        (f"{IN} properties text enum", ["a"], "lost a choice"),
        ("components schemas Kind enum", ["meal"], "response 201.kind has lost a choice"),
        (f"{OUT} required", [], "id is no longer always there"),
        (f"{OUT} properties tags", GONE, "tags is gone"),
        (f"{OUT} properties id nullable", True, "may now be null"),
        (f"{OUT} properties id format", GONE, "another format"),
        (f"{OUT} properties tags items type", "integer", "tags.* has another type"),
    ],
)
def test_a_breaking_change_is_named(path, value, complaint):
    assert complaint in " ".join(openapi.breaks(DOCUMENT, changed(path, value)))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("paths /photos", DOCUMENT["paths"]["/notes"]),
        (f"{POST} description", "Adds a note."),
        (f"{POST} parameters", [LIMIT, {"name": "order", "in": "query", "schema": TEXT}]),
        (f"{POST} responses 429", {}),
        (f"{IN} required", []),
        (f"{IN} properties title", TEXT),
        (f"{IN} properties text", {"type": "string", "maxLength": 900, "nullable": True}),
        ("components schemas Kind enum", ["meal", "sleep", "mood"]),
        (f"{OUT} required", ["id", "kind"]),
        (f"{OUT} properties title", TEXT),
        (f"{OUT} properties kind", DOCUMENT["components"]["schemas"]["Kind"]),
    ],
)
def test_an_addition_breaks_nothing(path, value):
    assert openapi.breaks(DOCUMENT, changed(path, value)) == []


def command(**arguments):
    parser = argparse.ArgumentParser()
    for name, options in arguments.items():
        parser.add_argument(name if name == "file" else f"--{name}", **options)
    commands = {"import": surface.arguments_of(parser)} if arguments else {}
    return {"openapi": DOCUMENT, "routes": [], "commands": commands}


@pytest.mark.parametrize(
    ("now", "complaints"),
    [
        ({"file": {"nargs": "?"}, "kind": {"choices": ["a", "b", "c"]}, "quiet": {"action": "store_true"}}, []),
        ({}, ["is gone"]),
        ({"file": {}}, ["--kind is gone"]),
        ({"file": {}, "kind": {"choices": ["a"]}}, ["--kind has lost a choice"]),
        ({"file": {}, "kind": {"action": "store_true"}}, ["--kind takes another number of values"]),
        ({"file": {}, "kind": {}, "elder": {"required": True}}, ["now needs --elder"]),
    ],
)
def test_a_command_may_only_gain_what_is_optional(now, complaints):
    before = command(file={}, kind={"choices": ["a", "b"]})
    assert surface.breaks(before, command(**now)) == [f"weilu import: {complaint}" for complaint in complaints]
