"""Cuts text into the units that the gate accounts for: listed words, numbers, Latin words and single characters.

Chinese is compared character by character because a segmenter cuts the same words differently once their
neighbours change. The segmenter only decides whether a listed word stands alone: 都 does in 我都去, not in 成都.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from companion.extraction.proposals import HIDDEN
from companion.grounding import numbers
from companion.grounding.lexicon import entries, lists, standing_for
from providers.recent import recent
from providers.text import HAN, Word, english_stem, fold, words

OPERATORS = frozenset({"negations", "unreal", "conditions", "reports", "past"})
"""Words that change whether the rest of a clause is true of her."""
PERSONS = frozenset({"people", "pronouns", "listeners"})
LONGEST_ENTRY = 20
LONGEST_STUTTER = 4
STOPS, PAUSES, IGNORED = ".。!?…\n", ",;:—–~", "\"'“”‘「」『』《》()、·-"
LATIN = re.compile(r"n't|'(?:s|m|re|ve|d|ll)(?![a-z])|[a-zà-ÿ]+?(?=n't)|can(?=not)|[a-zà-ÿ]+")
ASKING_VERBS = frozenset("属做干姓卖教学")
"""After these, 什么的 asks, and is not "and so on"."""
_INCIDENTAL = frozenset({"surnames", "light", "ailments"})
# These keep their meaning inside a longer word, as 不 does in 睡不着.
_ALWAYS = frozenset(
    {"negations", "unreal", "conditions", "selves", "pronouns", "listeners", "number", "light", "verbs", "open"}
    | {"anchors", "ailments", "surnames", "name_prefixes"}
)
_IF_LONG = frozenset({"people", "times", "routines", "past", "reports", "marks", "corrections", "small_talk"})


@dataclass(eq=False)
class Token:
    key: str
    """Equal for synonyms, for both scripts and for both ways to write a number."""
    start: int
    end: int
    tags: set[str] = field(default_factory=set)
    """The lexicon's lists that hold it, and: number, name, capital, verb, stutter, subject, possessive, hidden."""
    begins_word: bool = True
    is_speech: bool = False
    """It stands between quotation marks."""
    after: str = ""
    """The punctuation between it and the next token."""

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def optional(self) -> bool:
        """Whether honest tidying may leave it out."""
        return self.has("free", "fillers", "degrees", "connectives", "openers", "stutter")

    @property
    def is_her(self) -> bool:
        """我 or 您, but not as in 我女儿."""
        return self.has("selves", "listeners") and not self.has("possessive")

    @property
    def weighty(self) -> bool:
        """Whether it says something by itself."""
        return not (self.optional or self.has("light", "selves", "times", "impersonal", *OPERATORS))


@cache
def _tags() -> dict[str, frozenset[str]]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for section in ("words", "questions"):
        for name in lists(section):
            for word in entries(section, name):
                found[word].add(name)
    for word, first in standing_for("groups").items():
        found[word] |= found[first] - {"yes", "free", "modifiers"}
    return {word: frozenset(tags) for word, tags in found.items()}


def plain(text: str) -> str:
    """Folded and half-width, at the same length."""
    narrow = "".join(form if len(form := unicodedata.normalize("NFKC", char)) == 1 else char for char in text)
    return "".join(fold(narrow[at : at + 1000]) for at in range(0, len(narrow), 1000))


@recent(8192)
def lemma(key: str) -> str:
    """An English word without its tense, for comparing with a question or a title."""
    word = standing_for("irregular").get(key, key)
    return english_stem(word) if word.isascii() else word


def tokenise(text: str) -> list[Token]:
    folded = plain(text)
    tokens: list[Token] = []
    at, is_speech = 0, False
    while at < len(folded):
        char = folded[at]
        if char in '“「”」"':
            is_speech = char in "“「" or (char == '"' and not is_speech)
        if token := _token_at(folded, at):
            token.is_speech = is_speech
            tokens.append(token)
            at = token.end
            continue
        if tokens and _is_punctuation(folded, at, tokens[-1]):
            tokens[-1].after += "," if char.isspace() and char != "\n" else char
        at += 1
    if HAN.search(folded):
        _read_chinese(folded, tokens)
    _find_names(text, tokens)
    _find_pluperfects(tokens)
    _find_counts(tokens)
    _find_stutters(tokens)
    return tokens


def _is_punctuation(text: str, at: int, last: Token) -> bool:
    if text[at].isspace() and text[at] != "\n":
        # A recogniser may mark pauses in Chinese with spaces.
        return bool(at and HAN.match(text, at - 1) and HAN.match(text, at + 1))
    return text[at] in STOPS + PAUSES and not (text[at] == "." and last.has("name_prefixes") and last.key.isascii())


def _token_at(text: str, at: int) -> Token | None:
    number, latin = numbers.NUMBER.match(text, at), LATIN.match(text, at)
    if not latin and (text[at].isspace() or text[at] in STOPS + PAUSES + IGNORED):
        return None
    if latin and latin[0] in ("ca", "wo") and text.startswith("n't", latin.end()):
        return Token("can" if latin[0] == "ca" else "will", at, latin.end())
    match = number or latin
    shortest = match.end() if match else at + 1
    for end in range(min(at + LONGEST_ENTRY, len(text)), shortest - 1, -1):
        word = text[at:end]
        is_whole = end == shortest or not (word[-1].isascii() and re.match("[a-z]|'t", text[end : end + 2]))
        is_whole &= not (word in ("什么的", "啥的") and text[at - 1 : at] in ASKING_VERBS)
        if word in _tags() and is_whole and not (number and end == shortest and len(word) == 1):
            return Token(standing_for("groups").get(word, word), at, end, set(_tags()[word]))
    word = text[at:shortest]
    if number:
        key = numbers.canonical(word, text[shortest : shortest + 1])
        return Token(key, at, shortest, {"number", *_tags().get(word, ())})
    if latin and len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]  # Only the -s goes: a stem would make "smoked" and "smokes" one word.
    return Token(word, at, shortest, {"hidden"} if word == HIDDEN else set())


def _read_chinese(text: str, tokens: list[Token]) -> None:
    segments = words(text)
    word_at = [word for word in segments for _ in word.text]
    listed = {at for token in tokens if token.tags - _INCIDENTAL for at in range(token.start, token.end)}
    for token in tokens:
        if not HAN.match(text, token.start):
            continue
        first, last = word_at[token.start], word_at[token.end - 1]
        token.begins_word = first.start == token.start
        stands_alone = all(at in listed for at in range(first.start, last.end))
        if token.has("reports") and (token.after or text[token.start - 1] in entries("words", "surnames")):
            continue  # The segmenter makes a name of the 赵说 in 老赵说.
        if not stands_alone:
            is_particle = token.key == "儿" or (
                token.after and token.key not in "的吧" and first.tag not in ("n", "nz")
            )
            token.tags &= _ALWAYS | (_IF_LONG if token.end - token.start > 1 else {"free"} if is_particle else set())
        if first.tag[0] in "vp" and not token.has("people", "times", "past", "number"):
            token.tags.add("verb")
        if _is_name(first) and not token.has("selves", "pronouns", "times", "past"):
            token.tags = {"people", "name"}


def _is_name(word: Word) -> bool:
    """The segmenter takes many things for names, so its word counts only with a second sign."""
    if word.tag != "nr" or not 2 <= len(word.text) <= 3 or word.text in _tags():
        return False
    return word.text[0] in "小阿" or (len(word.text) == 3 and word.text[0] in entries("words", "surnames"))


def _find_names(text: str, tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index and not tokens[index - 1].after else None
        after = tokens[index + 1] if index + 1 < len(tokens) and not token.after else None
        if token.key.isascii():
            is_capital = text[token.start].isupper() and not token.tags
            token.tags |= {"capital"} if is_capital else set()
            is_introduced = before and before.has("name_prefixes", "people", "namers")
            if is_capital and (
                is_introduced or (after and (after.has("predicates") or (before and after.key == "is")))
            ):
                token.tags |= {"people", "name"}
        elif token.has("surnames"):
            if before and before.has("name_prefixes") and not (after and not after.begins_word and not after.tags):
                before.tags = token.tags = {"people", "name"}
            elif after and after.has("people") and token.begins_word:
                token.tags = {"people", "name"}


def _find_pluperfects(tokens: list[Token]) -> None:
    """The 'd of "I'd worked" is "had", which doubts nothing."""
    for token, following in pairwise(tokens):
        if token.key == "'d" and re.fullmatch(r"\w+[^e]ed|been|had|gone|done|seen|grown|taken|met|left", following.key):
            token.key, token.tags = "had", set(_tags()["had"])


def _find_counts(tokens: list[Token]) -> None:
    """In a bare "seven of them", the last two words add nothing to the count."""
    if (
        len(tokens) in (3, 4)
        and tokens[-3].has("number")
        and tokens[-2].key == "of"
        and tokens[-1].key in ("them", "they")
    ):
        tokens[-2].tags, tokens[-1].tags = {"fillers"}, {"fillers"}


def _find_stutters(tokens: list[Token]) -> None:
    """Marks the first of two like runs: 我我, 作息，作息."""
    keys = [token.key for token in tokens]
    for size in range(1, LONGEST_STUTTER + 1):
        for at in range(len(tokens) - 2 * size + 1):
            if keys[at : at + size] != keys[at + size : at + 2 * size]:
                continue
            first = tokens[at : at + size]
            # Across a comma, a repeat that ends a longer clause is no stutter: 我爱吃鱼，鱼便宜.
            is_apart = first[-1].after and at and not (tokens[at - 1].after or tokens[at - 1].optional)
            if not is_apart and not any(token.has("number", "hidden", "name") for token in first):
                for token in first:
                    token.tags = token.tags | {"stutter"}
