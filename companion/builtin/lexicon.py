"""The understanding's word lists, with those that only the extractor needs, from data/*.LANGUAGE.toml."""

from functools import cache
from pathlib import Path

from memory.understanding import lexicon as understanding
from memory.understanding.lexicon import LANGUAGES, language_of, size

__all__ = ["DATA", "LANGUAGES", "Lexicon", "lexicon_for", "lexicon_of", "size"]

DATA = Path(__file__).parent / "data"


class Lexicon(understanding.Lexicon):
    def __init__(self, language: str) -> None:
        main = DATA / f"lexicon.{language}.toml"
        super().__init__(language, [main, *sorted(set(DATA.glob(f"*.{language}.toml")) - {main})])
        self.cues: list[str] = self.source["cues"]
        self.phrases: dict[str, str] = self.source["phrases"]
        self.frames: dict[str, str] = self.source.get("frames", {})
        self.topics = self.table("topics")


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)


def lexicon_for(text: str) -> Lexicon:
    return lexicon_of(language_of(text))
