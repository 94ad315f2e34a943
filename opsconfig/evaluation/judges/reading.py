"""How the judges read a sentence."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import snowballstemmer

from providers.ports import Language
from providers.text import HAN, fold, words

_SENTENCE = re.compile(r".+?(?:[。！？!?]+|\.(?=\s|$)|$)")
_ENGLISH_WORD = re.compile(r"[a-z]+(?='|\b)(?<!'[a-z])(?<!'[a-z]{2})(?!'t)")


@dataclass(frozen=True)
class Reader:
    is_chinese: bool
    plain: frozenset[str]
    surnames: str
    places: tuple[str, ...]
    relatives: tuple[tuple[str, ...], ...]
    particulars: tuple[tuple[str, ...], ...]
    patterns: dict[str, re.Pattern[str]]

    def find(self, pattern: str, text: str) -> re.Match[str] | None:
        return self.patterns[pattern].search(fold(text))

    def mentions(self, text: str, terms: Iterable[str]) -> str:
        """The first of these that it holds. An English one may take an ending, as snow does in snowed."""
        shape = "{}" if self.is_chinese else r"\b{}(?:s|e?d|ing|y)?\b"
        return next((term for term in terms if re.search(shape.format(re.escape(fold(term))), fold(text))), "")

    def terms(self, text: str, *, nouns_only: bool = False) -> set[str]:
        """The words that carry its content. English has no tagger here, so all of them count as nouns."""
        if not self.is_chinese:
            found = [word for word in _ENGLISH_WORD.findall(fold(text)) if word not in self.plain]
            return set(snowballstemmer.stemmer("english").stemWords(found)) - _plain_stems(self.plain)
        tags = ("n", "s", "j") if nouns_only else ("n", "s", "j", "v", "a", "i", "l", "b")
        tagged = (word for word in words(text) if word.tag.startswith(tags) and HAN.match(word.text))
        return {word.text for word in tagged if len(word.text) > 1 or word.tag == "n"} - self.plain

    def novel(self, text: str, known: str, *, nouns_only: bool = False) -> set[str]:
        """Its terms that `known` does not bear out. A Chinese paraphrase usually keeps a character of the word."""
        terms, theirs = self.terms(text, nouns_only=nouns_only), self.terms(known)
        alike = (group for group in self.relatives + self.particulars if self.mentions(known, group))
        theirs |= self.terms(" ".join(word for group in alike for word in group))
        if not self.is_chinese:
            return terms - theirs
        characters = set("".join(theirs))
        return {t for t in terms if t not in fold(known) and 2 * len(characters & set(t)) < len(set(t))}


@cache
def reader(language: Language) -> Reader:
    code = language[:2]
    lexicon = tomllib.loads((files(__package__) / f"lexicon.{code}.toml").read_text(encoding="utf-8"))
    return Reader(
        is_chinese=code == "zh",
        plain=frozenset(lexicon["plain"].split()),
        surnames=lexicon["surnames"],
        places=tuple(lexicon["places"].split()),
        relatives=tuple(tuple(group.split()) for group in lexicon["relatives"]),
        particulars=tuple(tuple(group.split()) for group in lexicon["particulars"]),
        patterns={name: re.compile(pattern, re.VERBOSE) for name, pattern in lexicon["patterns"].items()},
    )


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]


def clauses(sentence: str) -> list[str]:
    return [clause for clause in re.split(r"[，,；;：:]\s*", sentence) if clause]


@cache
def _plain_stems(plain: frozenset[str]) -> frozenset[str]:
    return frozenset(snowballstemmer.stemmer("english").stemWords(list(plain)))
