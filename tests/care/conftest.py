from tests.companion.conftest import chat, managing, mother, ring  # noqa: F401
