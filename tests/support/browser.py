"""Real Chromium for page tests. Import the fixtures into a test module or conftest:

    from tests.support.browser import chromium, page  # noqa: F401

Playwright's sync API keeps an event loop marked as running in this thread, which would upset pytest-asyncio and
Django's async guard. So the browser lives for one module, and browser modules hold no async tests.
"""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

# The headless shell is Chromium without its windows, and takes a quarter of the CPU.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PHONE = {"width": 390, "height": 844}
TABLET = {"width": 820, "height": 1180}
DESKTOP = {"width": 1366, "height": 768}


def chromium_path():
    """None leaves it to Playwright's own download."""
    return os.environ.get("WEILU_CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)


def microphone_playing(wav):
    """Arguments for `launched`: the file plays once into a microphone that needs no permission."""
    return (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={wav}%noloop",
    )


@contextmanager
def driver():
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright


@contextmanager
def launched(browser_type, *args):
    """A browser of its own, from `chromium.browser_type` or `driver().chromium`."""
    with browser_type.launch(executable_path=chromium_path(), args=list(args)) as browser:
        yield browser


@contextmanager
def watched_page(browser, **context_options):
    """A page in a fresh profile. An uncaught script error, or a breach of the security policy, fails the test."""
    errors = []
    with browser.new_context(**{"viewport": PHONE, "locale": "en-GB", **context_options}) as context:
        context.set_default_timeout(15_000)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda said: errors.append(said.text) if "Content Security Policy" in said.text else None)
        yield context.new_page()
    assert not errors, errors


@pytest.fixture(scope="module")
def chromium():
    with driver() as playwright, launched(playwright.chromium) as browser:
        yield browser


@pytest.fixture
def page(chromium):
    with watched_page(chromium) as opened:
        yield opened
