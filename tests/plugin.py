"""Gives each pytest run its own state folder, PostgreSQL and Valkey, before Django's settings load."""

import gc
import os
import tempfile
from contextlib import ExitStack

import pytest

from config.cli.catalogues import compile_catalogues
from config.embedded.lease import leased, wanted_services
from config.home import SetupError, assets

PRODUCT_PREFIXES = ("WEILU_", "DJANGO_", "CELERY_", "OPENAI_", "EMAIL_", "PG")
PRODUCT_NAMES = {"DATABASE_URL", "REDIS_URL", "SECRET_KEY"}
# These say where things are on this machine, not how Weilu behaves.
KEPT = {"WEILU_CACHE", "WEILU_CHROMIUM", "WEILU_CONDA_CHANNEL"}


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    for name in set(os.environ) - KEPT:
        if name in PRODUCT_NAMES or name.startswith(PRODUCT_PREFIXES):
            del os.environ[name]
    # Collecting at Python's usual rate, over a heap this large, takes a tenth of the run.
    gc.set_threshold(50_000, 20, 100)
    # Idle inference threads spin by default, and take the cores from the other tests.
    os.environ.update(OMP_WAIT_POLICY="PASSIVE", OPENBLAS_NUM_THREADS="1")
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    os.environ["WEILU_HOME"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="weilu-tests-"))
    compile_catalogues(assets() / "locale", assets() / "locale")
    try:
        stack.enter_context(leased(*wanted_services(durable=False)))
    except SetupError as error:
        raise pytest.UsageError(str(error)) from None
