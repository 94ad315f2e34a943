from tests.portal.conftest import client, signed_in  # noqa: F401
