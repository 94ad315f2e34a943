"""Hearing from her own words that someone has died, and knowing a question that takes them for living."""

from companion.replies.lexicon import Line, parse
from memory.understanding import find_people
from providers.recent import recent


@recent(4096)
def who_has_died(text: str) -> tuple[str, ...]:
    """The person named last before each word of death."""
    line = parse(text, "en")
    deaths = list(line.lexicon["departed.death"].finditer(line.folded))
    people = [person for person in find_people(line.original) if person.hers] if deaths else []
    named = ([person.text for person in people if person.start < death.end()] for death in deaths)
    return tuple(dict.fromkeys(before[-1] for before in named if before))


def takes_for_living(line: Line) -> bool:
    return line.has("departed.living") and not line.has("departed.remembering")
