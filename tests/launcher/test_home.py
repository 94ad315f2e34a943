import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.home import SetupError, load_environment, secret_key


@pytest.fixture(autouse=True)
def own_environment(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"WEILU_HOME": str(tmp_path)})


def test_racing_starts_agree_on_one_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: secret_key(), range(8)))
    assert keys == {(tmp_path / "secret_key").read_text()}
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [("secret_key", 0o600)]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (b"\xef\xbb\xbfNAME=plain\r\n", "plain"),
        ("NAME=围炉\r\n".encode("utf-16"), "围炉"),
        (b"# a note\n\n  export NAME = two words  # why\n", "two words"),
        (b'NAME="a # b"  # why', "a # b"),
        (b"NAME = 'it is $HOME\\n'", "it is $HOME\\n"),
        (b"NAME=a#b=c", "a#b=c"),
        (b"NAME= # nothing yet", ""),
        (b"NAME=old\nNAME=new", "new"),
    ],
)
def test_the_settings_file_is_read_as_people_write_it(tmp_path, written, value):
    (tmp_path / "weilu.env").write_bytes(written)
    load_environment()
    assert os.environ["NAME"] == value


def test_the_environment_wins(tmp_path):
    (tmp_path / "weilu.env").write_text("NAME=file")
    os.environ["NAME"] = "shell"
    load_environment()
    assert os.environ["NAME"] == "shell"


@pytest.mark.parametrize("line", ["sk-hidden", "NAME='sk-hidden", "NAME: sk-hidden", "NAME=sk-hidden\0"])
def test_a_bad_line_is_named_and_not_quoted(tmp_path, line):
    (tmp_path / "weilu.env").write_text(f"GOOD=1\n{line}\n")
    with pytest.raises(SetupError, match="line 2") as error:
        load_environment()
    assert "sk-hidden" not in str(error.value)
