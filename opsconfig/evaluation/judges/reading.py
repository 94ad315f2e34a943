"""How the judges read a sentence."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from providers.ports import Language
from providers.text import HAN, english_stem, fold, words

_SENTENCE = re.compile(r".+?(?:[。！？!?]+|\.(?=\s|$)|$)")
_CONTRACTED = re.compile(r"[a-z]+n't|'[a-z]+")


@dataclass(frozen=True, eq=False)
class Reader:
    is_chinese: bool
    plain: frozenset[str]
    abstract: frozenset[str]
    surnames: str
    places: tuple[str, ...]
    relatives: tuple[tuple[str, ...], ...]
    particulars: tuple[tuple[str, ...], ...]
    circumstances: tuple[re.Pattern[str], ...]
    patterns: dict[str, re.Pattern[str]]

    def find(self, pattern: str, text: str) -> re.Match[str] | None:
        return self.patterns[pattern].search(fold(text))

    def mentions(self, text: str, terms: Iterable[str]) -> str:
        """The first of these that it holds. An English one may take an ending, as snow does in snowed."""
        shape = "{}" if self.is_chinese else r"\b{}(?:s|e?d|ing|y)?\b"
        return next((term for term in terms if re.search(shape.format(re.escape(fold(term))), fold(text))), "")

    def terms(self, text: str, *, nouns_only: bool = False) -> frozenset[str]:
        """The words that carry its content. English has no tagger here, so all of them count as nouns."""
        return _chinese_terms(text, nouns_only) - self.plain if self.is_chinese else _stems(text) - self.plain

    def novel(self, text: str, known: str, *, nouns_only: bool = False) -> frozenset[str]:
        """Its terms that `known` does not bear out. A Chinese paraphrase usually keeps a character of the word."""
        terms, theirs = self.terms(text, nouns_only=nouns_only), self.terms(known)
        alike = (group for group in self.relatives + self.particulars if self.mentions(known, group))
        theirs |= self.terms(" ".join(word for group in alike for word in group))
        if not self.is_chinese:
            return terms - theirs
        characters = set("".join(theirs))
        return frozenset(t for t in terms if t not in fold(known) and 2 * len(characters & set(t)) < len(set(t)))

    def new_things(self, text: str, known: str) -> frozenset[str]:
        """Novel people, places and objects. An English noun is the last word of a phrase that an article opens."""
        phrases = [] if self.is_chinese else self.patterns["noun_phrase"].findall(fold(text))
        named = text if self.is_chinese else " ".join(phrase.split()[-1] for phrase in phrases)
        return self.novel(named, known, nouns_only=True) - self.abstract


@cache
def reader(language: Language) -> Reader:
    code = language[:2]
    lexicon = tomllib.loads((files(__package__) / f"lexicon.{code}.toml").read_text(encoding="utf-8"))
    return Reader(
        is_chinese=code == "zh",
        plain=frozenset(lexicon["plain"].split()) if code == "zh" else _stems(lexicon["plain"]),
        abstract=frozenset(lexicon["abstract"].split()) if code == "zh" else _stems(lexicon["abstract"]),
        surnames=lexicon["surnames"],
        places=tuple(lexicon["places"].split()),
        relatives=tuple(tuple(group.split()) for group in lexicon["relatives"]),
        particulars=tuple(tuple(group.split()) for group in lexicon["particulars"]),
        circumstances=tuple(map(re.compile, lexicon["circumstances"])),
        patterns={name: re.compile(pattern, re.VERBOSE) for name, pattern in lexicon["patterns"].items()},
    )


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]


def clauses(sentence: str) -> list[str]:
    return [clause for clause in re.split(r"[，,；;：:]\s*", sentence) if clause]


@lru_cache(maxsize=2048)
def _chinese_terms(text: str, nouns_only: bool) -> frozenset[str]:
    tags = ("n", "s", "j") if nouns_only else ("n", "s", "j", "v", "a", "i", "l", "b")
    tagged = (word for word in words(text) if word.tag.startswith(tags) and HAN.match(word.text))
    return frozenset(word.text for word in tagged if len(word.text) > 1 or word.tag == "n")


@lru_cache(maxsize=2048)
def _stems(text: str) -> frozenset[str]:
    found = re.findall("[a-z]+", _CONTRACTED.sub("", fold(text)))
    return frozenset(map(english_stem, found))
