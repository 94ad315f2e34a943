import pytest


@pytest.fixture
def family(mother, daughter):
    # Importing Schemathesis takes seconds, which the other tests need not pay.
    from tests.fuzzing.api import Family

    return Family(mother, daughter)
