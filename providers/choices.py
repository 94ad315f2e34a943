"""Which providers a call uses, where they are not simply the environment's. It holds names of keys, never keys."""

import os
import re
from dataclasses import dataclass
from typing import Any, Self

ENVIRONMENT, BUILTIN, ENDPOINT = "environment", "builtin", "endpoint"
KEY_NAME = re.compile(r"WEILU_KEY_[A-Z0-9][A-Z0-9_]{0,49}")
"""Only variables that were set for this purpose can be named, so no other secret can be sent anywhere."""


@dataclass(frozen=True)
class Choice:
    provider: str = ENVIRONMENT
    """One of the three above. For speech to speech, a vendor's name stands in place of ENDPOINT."""
    url: str = ""
    model: str = ""
    key_name: str = ""
    voice: str = ""
    app_id: str = ""
    extra_body: str = ""
    """A JSON object, as text so that the choice can be hashed."""

    @property
    def key(self) -> str:
        return os.environ.get(self.key_name, "").strip() if KEY_NAME.fullmatch(self.key_name) else ""


INHERITED = Choice()


@dataclass(frozen=True)
class Choices:
    chat: Choice = INHERITED
    speech_in: Choice = INHERITED
    speech_out: Choice = INHERITED
    realtime: Choice = INHERITED

    @classmethod
    def of(cls, stored: dict[str, dict[str, Any]]) -> Self:
        """The reverse of `dataclasses.asdict`."""
        return cls(**{job: Choice(**choice) for job, choice in stored.items()})
