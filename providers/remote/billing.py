"""One request's bill, which is reported however the request ends."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import openai

from providers import metering
from providers.remote.settings import Endpoint


@dataclass
class Bill:
    stated: metering.Amounts = field(default_factory=dict)
    answer: list[str] = field(default_factory=list, repr=False)

    def read(self, usage: object) -> None:
        """Some endpoints give a running total in every chunk, so the last one stands."""
        self.stated = metering.read(usage) or self.stated


@contextmanager
def billed(endpoint: Endpoint, prompt: Iterable[str] = (), known: metering.Amounts | None = None) -> Iterator[Bill]:
    """What the endpoint stated, else what we know, else an estimate: a stream that we close never gets its usage."""
    bill, was_served = Bill(), True
    try:
        yield bill
    except (openai.APIStatusError, openai.APIConnectionError):
        was_served = False
        raise
    finally:
        if was_served:
            exact = bill.stated or known
            amounts = exact or {
                "input_tokens": sum(map(metering.estimate, prompt)),
                "output_tokens": metering.estimate("".join(bill.answer)),
            }
            metering.report(metering.Spent(endpoint.service.lower(), endpoint.model, amounts, estimated=not exact))
