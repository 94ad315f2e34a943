"""What programs, links and scripts rely on: the API, the addresses and the command line."""

import argparse
import io
import json
from pathlib import Path
from unittest import mock

from django.core.management import BaseCommand, call_command, get_commands, load_command_class
from django.urls import URLResolver, get_resolver
from django.utils import translation

from config.cli import up
from devices import routing
from tests.compatibility import openapi

RELEASES = Path(__file__).parent / "releases"
OURS = ("config", "devices", "opsconfig", "companion", "stories", "memory", "core")


def current():
    with translation.override("en"):
        call_command("spectacular", format="openapi-json", stdout=(schema := io.StringIO()))
    routes = [*_routes(get_resolver().url_patterns), *_routes(routing.sockets.routes)]
    return {"openapi": json.loads(schema.getvalue()), "routes": sorted(routes), "commands": _commands()}


def save(folder):
    for name, part in current().items():
        write(folder / f"{name}.json", part)


def write(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", "utf-8")


def saved(folder):
    return {name: json.loads((folder / f"{name}.json").read_bytes()) for name in ("openapi", "routes", "commands")}


def breaks(old, new):
    found = openapi.breaks(old["openapi"], new["openapi"])
    found += [f"the route {route} is gone" for route in old["routes"] if route not in new["routes"]]
    for name, arguments in old["commands"].items():
        problems = _command_breaks(arguments, new["commands"][name]) if name in new["commands"] else ["is gone"]
        found += [f"weilu {name}: {problem}" for problem in problems]
    return found


def arguments_of(parser):
    """By flag, or by place for those that have none. A subcommand's are under its name."""
    found, places = {}, iter(range(1, 100))
    for action in parser._actions:
        choices = None if action.choices is None else sorted(map(str, action.choices))
        for name in action.option_strings or [f"argument {next(places)}"]:
            found[name] = {"required": action.required, "values": action.nargs, "choices": choices}
        if isinstance(action, argparse._SubParsersAction):
            for word, part in action.choices.items():
                found |= {f"{word} {name}": argument for name, argument in arguments_of(part).items()}
    return found


def _command_breaks(old, new):
    for name, argument in new.items():
        is_in_a_new_subcommand = " " in name.removeprefix("argument ") and f"{name.split()[0]} -h" not in old
        if argument["required"] and not (old.get(name, {}).get("required") or is_in_a_new_subcommand):
            yield f"now needs {name}"
    for name, argument in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif (argument["values"], new[name]["values"]) not in {(argument["values"],) * 2, (None, "?"), ("+", "*")}:
            yield f"{name} takes another number of values"
        elif (choices := new[name]["choices"]) and not set(argument["choices"] or [None]) <= set(choices):
            yield f"{name} has lost a choice"


def _routes(patterns, prefix="/"):
    """Each address with its name. The admin's are for people, and may change."""
    for entry in patterns:
        if not isinstance(entry, URLResolver):
            yield f"{prefix}{str(entry.pattern).strip('^$')} {entry.name or ''}".strip()
        elif entry.app_name != "admin":
            yield from _routes(entry.url_patterns, f"{prefix}{entry.pattern}")


def _commands():
    parsers = {
        name: load_command_class(app, name).create_parser("weilu", name)
        for name, app in get_commands().items()
        if app.partition(".")[0] in OURS
    }
    with mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        parse.return_value.port = 0
        up._parse([])
    parsers["up"] = parse.call_args.args[0]
    djangos = arguments_of(BaseCommand().create_parser("weilu", "any"))
    return {
        name: {flag: argument for flag, argument in arguments_of(parser).items() if flag not in djangos}
        for name, parser in sorted(parsers.items())
    }
