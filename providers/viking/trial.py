"""Trying Viking under a throwaway identity, with words that belong to no one."""

import secrets
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from providers.viking import port
from providers.viking.client import Viking
from providers.viking.port import Failure, Hit
from providers.viking.settings import Store

STEPS = ("submitted", "searchable", "recalled", "isolated", "deleted")
QUESTION = "我小时候养的那只鹅叫什么名字？"
ANSWER = "我小时候养的那只鹅，名字叫阿{number}。"


@dataclass
class CleanRecall:
    """Each step is reported apart: that Viking accepted a fact does not mean that it can be found."""

    submitted: bool = False
    searchable: bool = False
    seconds_to_searchable: float | None = None
    recalled: bool = False
    """A question that does not hold the answer found it, with a score that a call would accept."""
    score: float | None = None
    isolated: bool = False
    """The same question under another identity found nothing."""
    deleted: bool = False
    """It was searchable, was deleted, and is searchable no longer."""
    error: str = ""

    def __str__(self) -> str:
        steps = [f"{step}: {'yes' if getattr(self, step) else 'no'}" for step in STEPS]
        if self.searchable:
            steps[1] += f", after {self.seconds_to_searchable} s"
        if self.score is not None:
            steps[2] += f", with a score of {self.score:.2f}"
        return "; ".join(filter(None, [*steps, self.error]))

    @property
    def passed(self) -> bool:
        return all(getattr(self, step) for step in STEPS)


def answers(store: Store) -> None:
    """The health check: the SDK's ping does not work with an API key. It writes nothing."""
    _ask(Viking(store), _nobody())


def clean_recall(store: Store, *, seconds: float = 60, interval: float = 2) -> CleanRecall:
    """A fact that exists nowhere but in Viking. It waits up to `seconds` for it to appear, and again for it to go."""
    viking, user, result = Viking(store), _nobody(), CleanRecall()
    fact = ANSWER.format(number=secrets.randbelow(9000) + 1000)

    def soon(holds: Callable[[list[Hit]], bool]) -> bool:
        deadline = time.monotonic() + seconds
        while True:
            try:
                if holds(viking.list_events(user).hits):
                    return True
            except (port.Uncertain, port.Throttled):
                if time.monotonic() >= deadline:
                    raise
            if time.monotonic() >= deadline:
                return False
            time.sleep(interval)

    try:
        try:
            ref, began = viking.add_event(user, fact), time.monotonic()
            result.submitted = True
            result.searchable = soon(lambda hits: any(hit.ref == ref for hit in hits))
            if result.searchable:
                result.seconds_to_searchable = round(time.monotonic() - began, 1)
                result.score = next((hit.score for hit in _ask(viking, user) if hit.text == fact), None)
                result.recalled = result.score is not None and result.score >= store.least_score
                result.isolated = not _ask(viking, _nobody())
        finally:
            viking.delete_events(user)
        result.deleted = result.searchable and soon(lambda hits: not hits)
    except Failure as error:
        result.error = str(error)
    return result


def _nobody() -> str:
    return port.user_id("trial", uuid.uuid4())


def _ask(viking: Viking, user: str) -> list[Hit]:
    return viking.search(user, QUESTION, limit=3, seconds=viking.store.timeout).result()
