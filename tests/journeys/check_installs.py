"""Installs Weilu as a user would, outside the checkout. It downloads every dependency twice, so it runs only by name:

./run test tests/journeys/check_installs.py
"""

import re
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.launcher.installation import CHECKOUT, Installation
from tests.support import speech
from tests.support.call_client import Tablet

SIGN_IN = {"zh-CN": "忘记密码", "zh-TW": "忘記密碼", "en": "password"}


def built_wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=CHECKOUT, check=True)
    return next(folder.glob("*.whl"))


def fetched(address, language="en"):
    with build_opener(ProxyHandler({})).open(Request(address, headers={"Accept-Language": language})) as response:
        return response.read().decode()


@pytest.mark.parametrize("source", [built_wheel, lambda _: f"git+{CHECKOUT.as_uri()}"], ids=["wheel", "git"])
def test_an_install_serves_styled_translated_pages_and_takes_a_call(source, tmp_path):
    programs = tmp_path / "environment" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "install", "--quiet", source(tmp_path)], cwd=tmp_path, check=True)
    weilu = Installation(tmp_path / "home", tmp_path, [programs / "weilu"])
    try:
        address = f"http://127.0.0.1:{weilu.up('--demo').port}"
        for language, words in SIGN_IN.items():
            page = fetched(f"{address}/signin/", language)
            assert words in page
        styles = re.findall(r'href="(/static/[^"]+\.css)"', page)
        assert styles and all("{" in fetched(address + style) for style in styles)

        tablet = Tablet(address)
        assert weilu.run("pair", tablet.code, "--elder", "demo").code == 0
        with tablet.call() as call:
            exchange = call.say(speech.say(speech.WALK))
        assert speech.WALK in exchange.heard and exchange.reply and exchange.audio
    finally:
        weilu.close()
