"""The word lists and patterns that recall reads, one file per language."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from providers.text import HAN

Pattern = re.Pattern[str]
_NOT_MID_WORD = "(?!(?<=[a-z])[a-z])"


@dataclass(frozen=True)
class Topic:
    cues: Pattern
    things: Pattern
    categories: frozenset[str]


@dataclass(frozen=True)
class Lexicon:
    stop: frozenset[str]
    same: dict[str, str]
    """Each word that has synonyms, with the name that they share."""
    synonym: Pattern
    trivia: Pattern
    herself: Pattern
    liking: Pattern
    dislike: Pattern
    doing: Pattern
    chore: Pattern
    recurring: Pattern
    asks: dict[str, Pattern]
    times: dict[str, Pattern]
    days: dict[str, Pattern]
    topics: dict[str, Topic]
    answers: dict[str, Topic]
    """Kinds of question, each with the mark of a text that answers it."""
    grammar: frozenset[str]
    irregular: dict[str, str]
    role: Pattern
    naming: Pattern
    apposition: Pattern
    pronoun: Pattern
    recollecting: Pattern


def lexicon_for(text: str) -> Lexicon:
    return lexicon_of("zh" if HAN.search(text) else "en")


def compile_pattern(source: str, tongue: str) -> Pattern:
    """A pattern as the data files write it: spread over lines, and in English matching whole words only."""
    joined = re.sub(r"\s*\n\s*", "", source)
    return re.compile(f"{_NOT_MID_WORD}(?:{joined}){_NOT_MID_WORD}" if tongue == "en" else joined)


@cache
def lexicon_of(tongue: str) -> Lexicon:
    data = tomllib.loads((files(__package__) / "lexicons" / f"{tongue}.toml").read_text("utf-8"))

    def pattern(source: str) -> Pattern:
        return compile_pattern(source, tongue)

    def patterns(table: str) -> dict[str, Pattern]:
        return {name: pattern(source) for name, source in data[table].items()}

    def topics(table: str) -> dict[str, Topic]:
        return {
            name: Topic(pattern(topic["cues"]), pattern(topic["things"]), frozenset(topic.get("categories", ())))
            for name, topic in data[table].items()
        }

    same = {word.replace("_", " "): name for name, words in data["same"].items() for word in words.split()}
    return Lexicon(
        stop=frozenset(data["stop"].split()),
        same=same,
        synonym=pattern("|".join(map(re.escape, sorted(same, key=len, reverse=True)))),
        trivia=pattern(data["trivia"]),
        herself=pattern(data["herself"]),
        liking=pattern(data["liking"]),
        dislike=pattern(data["dislike"]),
        doing=pattern(data["doing"]),
        chore=pattern(data["chore"]),
        recurring=pattern(data["recurring"]),
        asks=patterns("asks"),
        times=patterns("times"),
        days=patterns("days"),
        topics=topics("topics"),
        answers=topics("answers"),
        grammar=frozenset(data.get("grammar", "").split()),
        irregular={
            form: forms.split("/")[0] for forms in data.get("irregular", "").split() for form in forms.split("/")
        },
        role=pattern(data["role"]),
        naming=pattern(data["naming"]),
        apposition=pattern(data["apposition"]),
        pronoun=pattern(data["pronoun"]),
        recollecting=pattern(data["recollecting"]),
    )
