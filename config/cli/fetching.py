"""Downloads and converts the models that are missing, in a process that ends and gives its memory back."""

import sys

from config.cli.redaction import redacted
from providers import registry
from providers.machine.processes import end_with_parent, say
from providers.ports import ProviderError

if __name__ == "__main__":
    end_with_parent()
    try:
        registry.prepare(say)
    except ProviderError as error:
        sys.exit(redacted(str(error)))
