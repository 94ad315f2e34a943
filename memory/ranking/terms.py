"""What a text is about, as weighted keywords. Queries and memories are read alike."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from memory.ranking.lexicon import Lexicon, lexicon_for
from providers.recent import recent
from providers.text import HAN, english_stem, fold, words

NAMING = 1.0
"""The weight of a keyword that names a person or a thing."""
DESCRIBING = 0.7
FRAGMENT = 0.45
SYNONYM_MARK = "@"
_GIVEN_NAME = re.compile(r"叫(?![我你他她人啥什])([\u4e00-\u9fff]{2,3})(?![\u4e00-\u9fff])")
_INTRODUCED = re.compile(r"(?:^|[，。的])(?![我你他她它这那])([\u4e00-\u9fff]{2,3}?)[啊呀喔，]*[他她]?就?是我的?")
GRAMMAR_TAGS = frozenset({"r", "p", "c", "y", "e", "o", "x", "m", "q", "d", "uj", "ul", "uz", "ug", "ud", "uv"})


@dataclass(frozen=True)
class Reading:
    folded: str
    lexicon: Lexicon
    terms: Mapping[str, float]
    times: frozenset[str]
    days: frozenset[str]
    names: frozenset[str]
    """Given after 叫, or before 是我表姊. The segmenter may take one for grammar: 永刚 ends like an adverb."""


@recent(16_384)
def read(text: str) -> Reading:
    folded = fold(text)
    lexicon = lexicon_for(folded)
    terms = {SYNONYM_MARK + lexicon.same[word]: NAMING for word in lexicon.synonym.findall(folded)}
    rest = lexicon.synonym.sub(" ", folded)
    for term, weight in (*_chinese_terms(rest, lexicon), *_latin_terms(rest, lexicon)):
        terms[term] = max(weight, terms.get(term, 0))
    return Reading(
        folded,
        lexicon,
        terms,
        times=frozenset(name for name, pattern in lexicon.times.items() if pattern.search(folded)),
        days=frozenset(name for name, pattern in lexicon.days.items() if pattern.search(folded)),
        names=frozenset((*_GIVEN_NAME.findall(folded), *_introduced(folded, lexicon))),
    )


def _introduced(folded: str, lexicon: Lexicon) -> Iterator[str]:
    for found in _INTRODUCED.finditer(folded):
        if found[1] not in lexicon.stop and lexicon.role.search(folded, found.end() - 1, found.end() + 6):
            yield found[1]


def keywords(text: str) -> frozenset[str]:
    """The whole words that carry a text, with synonyms merged."""
    return frozenset(term for term, weight in read(text).terms.items() if weight >= DESCRIBING)


def _chinese_terms(text: str, lexicon: Lexicon) -> Iterator[tuple[str, float]]:
    """Words, and the character pairs that catch what the segmenter cut differently in another sentence."""
    if not HAN.search(text):
        return
    content = ""
    for word in words(text):
        if word.text in lexicon.stop or word.tag in GRAMMAR_TAGS or not HAN.match(word.text):
            content += " "
            continue
        core = word.text[1:] if len(word.text) > 2 and word.text[0] in "叫姓" else word.text
        content += core
        if len(core) > 1:
            yield core, NAMING if word.tag[0] in "nj" else DESCRIBING
        else:
            yield core, DESCRIBING if word.tag[0] == "n" else FRAGMENT
    for run in content.split():
        for first, second in pairwise(run):
            if first + second not in lexicon.stop:
                is_name = first in "老小阿" and words(second)[0].tag.startswith("n")
                yield first + second, NAMING if is_name else FRAGMENT
        yield from ((char, FRAGMENT / 2) for char in run if char not in lexicon.stop)


def _latin_terms(text: str, lexicon: Lexicon) -> Iterator[tuple[str, float]]:
    for word in re.findall(r"[a-z]{2,}", text):
        if word not in lexicon.stop:
            yield english_stem(word), NAMING
