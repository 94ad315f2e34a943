import gettext
import io
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.launcher.installation import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())


def files_under(folder):
    paths = (CHECKOUT / folder).rglob("*")
    return {str(path.relative_to(CHECKOUT)) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def test_the_wheel_holds_the_code_the_pages_and_compiled_translations(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))

    packages = {path.parent.name for path in CHECKOUT.glob("*/__init__.py")} - {"tests", "benchmarks"}
    code = {name for package in packages for name in files_under(package)}
    pages = {f"config/assets/{name}" for name in files_under("templates") | files_under("static")}
    catalogues = {f"config/assets/{name[:-3]}.mo" for name in files_under("locale") if name.endswith(".po")}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == code | pages | catalogues
    for name in catalogues:
        assert gettext.GNUTranslations(io.BytesIO(wheel.read(name))).charset().lower() == "utf-8"


@pytest.mark.parametrize(
    ("lock", "wanted"),
    [("run.txt", PROJECT["project"]["dependencies"]), ("dev.txt", PROJECT["project"]["optional-dependencies"]["dev"])],
)
def test_the_lock_files_meet_the_declared_dependencies(lock, wanted):
    pins = re.findall(r"^([\w.-]+)==(\S+)", (CHECKOUT / "requirements" / lock).read_text(), re.MULTILINE)
    for requirement in map(Requirement, wanted):
        versions = [version for name, version in pins if name == canonicalize_name(requirement.name)]
        assert versions, f"{requirement} is not locked"
        assert all(version in requirement.specifier for version in versions), requirement
