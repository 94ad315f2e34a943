"""Reads the source strings itself, so that it needs no gettext and sees what `makemessages` has not yet."""

import ast
import re
from functools import cache
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
MARKER = re.compile(r"_|n?p?gettext(_lazy|_noop)?")
LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
TEMPLATE_CALL = re.compile(rf"\b(?:{MARKER.pattern})\({LITERAL}(?:, {LITERAL})*")
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd]")


def marked(code):
    for node in ast.walk(ast.parse(code)):
        name = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
        if MARKER.fullmatch(name) and isinstance(node.args[0], ast.Constant):
            yield (node.args[0].value, node.args[1].value) if "pgettext" in name else (None, node.args[0].value)


@cache
def source_strings():
    files = [path for folder in ("templates", *settings.INSTALLED_APPS) for path in (ROOT / folder).rglob("*.*")]
    found = set()
    for path in files:
        if path.suffix == ".py":
            found.update(marked(path.read_text()))
        elif "templates" in path.relative_to(ROOT).parts:
            for call in TEMPLATE_CALL.finditer(templatize(path.read_text())):
                found.update(marked(call[0] + ")"))
    return found


@pytest.fixture(params=["zh_Hans", "zh_Hant"])
def catalogue(request):
    return polib.pofile(ROOT / "locale" / request.param / "LC_MESSAGES" / "django.po")


def test_every_source_string_is_translated(catalogue):
    assert source_strings() - {(entry.msgctxt, entry.msgid) for entry in catalogue.translated_entries()} == set()


def test_no_translation_outlives_its_source(catalogue):
    assert {(entry.msgctxt, entry.msgid) for entry in catalogue} - source_strings() == set()


def test_translations_keep_their_placeholders(catalogue):
    for entry in catalogue.translated_entries():
        for translation in entry.msgstr_plural.values() or [entry.msgstr]:
            assert set(PLACEHOLDER.findall(translation)) == set(PLACEHOLDER.findall(entry.msgid)), entry.msgid
