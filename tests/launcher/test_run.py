"""`./run`, in a miniature checkout whose lock files need no network."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.launcher.installation import CHECKOUT


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a checkout")
    shutil.copy(CHECKOUT / "run", folder)
    (folder / "manage.py").write_text("import sys; print(*sys.argv[1:])")
    (folder / "requirements").mkdir()
    for name in ("run.txt", "dev.txt"):
        (folder / "requirements" / name).write_text("pip\n")
    return folder


def start(checkout, *arguments, **settings):
    environment = os.environ | {"WEILU_CACHE": str(checkout / "cache"), "PIP_NO_INDEX": "1"} | settings
    command = [sys.executable, checkout / "run", *arguments]
    return subprocess.Popen(
        command, env=environment, cwd="/", text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def test_two_at_once_set_up_once_and_talk_only_on_standard_error(checkout):
    runs = [start(checkout), start(checkout, "replay", "cases.jsonl")]
    printed, said = zip(*(run.communicate() for run in runs), strict=True)
    assert printed == ("up\n", "replay cases.jsonl\n")
    assert "".join(said).count("Setting up") == 1
    assert start(checkout, "--demo").communicate() == ("up --demo\n", "")


def test_it_names_the_programs_that_the_tests_lack(checkout):
    run = start(checkout, "test", PATH=str(checkout), WEILU_CHROMIUM="")
    assert "sudo apt install chromium espeak-ng" in run.communicate()[1]
    assert run.returncode == 1


def test_a_changed_lock_is_installed_afresh_and_a_failure_is_explained(checkout, tmp_path):
    changed = shutil.copytree(checkout, tmp_path / "changed", ignore=shutil.ignore_patterns("cache"))
    (changed / "requirements" / "run.txt").write_text("django==0.0\n")
    run = start(changed, WEILU_CACHE=str(checkout / "cache"))
    printed, said = run.communicate()
    assert (run.returncode, printed) == (1, "")
    assert "Could not install Weilu's Python packages" in said
