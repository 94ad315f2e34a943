"""The patterns and word lists of one language."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from providers.recent import recent
from providers.text import HAN, english_stem


class Lexicon:
    def __init__(self, language: str) -> None:
        data = tomllib.loads((files("memory.reconciling") / f"{language}.toml").read_text(encoding="utf-8"))
        self.chinese = language == "zh"
        self._macros: dict[str, str] = data["macros"]
        self.contrasts = [self._compile(pattern) for pattern in data["patterns"].pop("contrasts")]
        self._patterns = {name: self._compile(pattern) for name, pattern in data["patterns"].items()}
        self.quantities = {name: self._compile(pattern) for name, pattern in data["quantities"].items()}
        self.slots = {name: self._compile(pattern) for name, pattern in data["slots"].items()}
        self.ways, self.states = (
            [[self._compile(pattern) for pattern in rivals] for rivals in data[table].values()]
            for table in ("ways", "states")
        )
        self.stop = frozenset(data["words"]["stop"].split())
        self.verbs, self.settings = (frozenset(map(stem, data["words"][key].split())) for key in ("verbs", "settings"))
        self._usual = {
            word.replace("_", " "): usual for usual, words in data["synonyms"].items() for word in words.split()
        }
        either = "|".join(sorted(self._usual, key=len, reverse=True))
        self._synonym = re.compile(either if self.chinese else rf"\b(?:{either})\b")

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self._patterns[name]

    def has(self, name: str, text: str) -> bool:
        return self._patterns[name].search(text) is not None

    def usual(self, folded: str) -> str:
        """With one word for each set of synonyms."""
        return self._synonym.sub(lambda found: self._usual[found[0]], folded)

    def _compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(re.sub(r"<<(\w+)>>", lambda found: f"(?:{self._macros[found[1]]})", pattern))


_load = cache(Lexicon)


def lexicon_for(text: str) -> Lexicon:
    return _load("zh" if HAN.search(text) else "en")


@recent(8192)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return english_stem(word) if word.isascii() else word
