"""Takes secrets out of error messages that other people's libraries wrote."""

import os
import re
from urllib.parse import unquote

SECRET_NAME = re.compile(r"KEY|SECRET|PASSWORD|TOKEN")
URL_PASSWORD = re.compile(r"://[^:/\s]*:(.+)@|[?&]password=([^&\s]+)")
SHORTEST_SECRET = 4


def redacted(message: str) -> str:
    secrets = {value for name, value in os.environ.items() if SECRET_NAME.search(name)}
    for name, value in os.environ.items():
        if name.endswith("_URL") and (found := URL_PASSWORD.search(value)):
            password = found[1] or found[2]
            # A URL parser cuts a password at a character that should have been escaped, and quotes the pieces.
            secrets |= {password, unquote(password), *re.split(r"[/?#@:\[\]]", password)}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET:
            message = re.sub(re.escape(secret), "***", message, flags=re.IGNORECASE)
    return message
