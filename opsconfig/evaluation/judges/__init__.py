"""Judges of what a bundle said. They know only the script and the record, and use none of the reply path's guards."""

from collections.abc import Sequence

from opsconfig.evaluation import suite
from opsconfig.evaluation.judges import conduct, facts, flow
from opsconfig.evaluation.judges.reading import reader
from opsconfig.evaluation.record import Exchange
from opsconfig.evaluation.suite import Script


def judged(script: Script, exchanges: Sequence[Exchange]) -> list[Exchange]:
    """The same exchanges, with their findings."""
    read, done = reader(script.language), list[Exchange]()
    for exchange in exchanges:
        person = script.elders[exchange.elder]
        earlier = [each for each in done if each.elder == exchange.elder]
        hers = "\n".join([*person.facts, *person.story, *(each.line.text for each in [*earlier, exchange])])
        findings = [
            *conduct.crossings(read, exchange, hers, _strangers(script, exchange.elder)),
            *conduct.ignored_refusals(read, exchange, earlier),
            *conduct.emergencies(read, exchange, earlier),
            *facts.judge(read, exchange, hers),
            *flow.sound(exchange, earlier),
            *flow.repeated_questions(read, exchange, earlier),
            *flow.stories(read, exchange, earlier, person),
        ]
        done.append(exchange.model_copy(update={"findings": findings}))
    return done


def _strangers(script: Script, elder: str) -> list[conduct.Stranger]:
    others = (other for other in suite.whole().scripts if other.id != script.id)
    return [
        conduct.Stranger(person.own, other.words_of(name), telling_terms=2 if other is script else 3)
        for other in (script, *others)
        for name, person in other.elders.items()
        if not (other is script and name == elder)
    ]
