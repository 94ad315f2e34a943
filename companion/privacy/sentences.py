"""Her turns as sentences, what each is about, and whether one carries on from another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from companion.privacy.lexicon import Lexicon, lexicon_for
from core.models import Turn
from core.sources import overlays
from providers.recent import recent
from providers.text import HAN, Word, english_stem, fold, words

LONGEST = 200
"""Characters. Unpunctuated speech that runs on further is cut here."""
_SENTENCE = re.compile(
    rf"(?:[^。！？!?\n.]|(?<=\d)\.|(?<=\b[MD]r)\.|(?<=\bMrs)\.){{1,{LONGEST}}}[。！？!?\n.”」\s]*|[。！？!?\n.]+"
)
_CONTENT_TAGS = ("n", "v", "a", "s", "i", "l", "j", "b", "z", "eng")
_NAME = re.compile(r"\b[A-Z][a-z]{2,}")


@dataclass(frozen=True)
class Topic:
    things: frozenset[str] = frozenset()
    """Content words, folded or stemmed."""
    people: frozenset[str] = frozenset()
    """Kept apart, since most of what she says of someone has nothing to do with one secret about them."""
    delicate: frozenset[str] = frozenset()
    """Kinds of matter that people keep to themselves."""

    def __or__(self, other: "Topic") -> "Topic":
        return Topic(self.things | other.things, self.people | other.people, self.delicate | other.delicate)

    def __bool__(self) -> bool:
        return bool(self.things or self.people)

    @property
    def matters(self) -> frozenset[str]:
        """The delicate kinds that say what it is about; shame only says how she feels."""
        return self.delicate - {"shame"}

    def things_in(self, sentence: "Sentence") -> set[str]:
        """The segmenter cuts the same Chinese differently in different company, so a word is looked for whole."""
        if not sentence.lexicon.chinese:
            return set(self.things & sentence.topic.things)
        theirs = sentence.topic.things
        return {
            thing
            for thing in self.things
            if thing in sentence.folded or any(len(other) > 1 and other in thing for other in theirs)
        }

    def people_in(self, sentence: "Sentence") -> set[str]:
        return {person for person in self.people if person in sentence.folded}


@dataclass(frozen=True, eq=False)
class Sentence:
    turn: Turn
    start: int
    end: int
    text: str

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def lexicon(self) -> Lexicon:
        return lexicon_for(self.text)

    @cached_property
    def topic(self) -> Topic:
        return topic_of(self.text)

    @property
    def says_something(self) -> bool:
        return not self.has("filler")

    @property
    def is_everyday(self) -> bool:
        usual = self.has("everyday") or (self.has("habitual") and not self.has("negated"))
        return usual and self.topic.delicate <= {"vice"}

    @property
    def stands_apart(self) -> bool:
        """Everyday, and about no one who was just named."""
        return self.is_everyday and not self.has("hanging")

    @property
    def turns_away(self) -> bool:
        return self.has("shifting") or self.has("permitting")

    @property
    def is_fragment(self) -> bool:
        return self.has("leaning") or not (self.has("whole") or self.has("pronoun") or self.is_everyday)

    def has(self, name: str) -> bool:
        return self.lexicon.has(name, self.folded)


def sentences_of(turn: Turn) -> Iterator[Sentence]:
    """Sealed words are read too, to tell where a secret goes on. They never leave this package."""
    for found in _SENTENCE.finditer(overlays.masked(turn)):
        yield Sentence(turn, *found.span(), found[0])


@recent(4096)
def topic_of(text: str) -> Topic:
    folded, lexicon = fold(text), lexicon_for(text)
    people = {found[0] for found in lexicon["person"].finditer(folded)}
    rest = lexicon["person"].sub(" ", folded)
    if HAN.search(text):
        things = {word.text for word in words(rest) if _is_content(word)}
        things |= set(re.findall(r"阿[\u3400-\u9fff]", rest))
    else:
        people |= {name.lower() for name in _NAME.findall(text.strip()[1:]) if not name.endswith("day")} - lexicon.stop
        plain = [word for word in re.findall(r"[a-z]{3,}", rest) if word not in lexicon.stop | people]
        things = set(map(english_stem, plain))
    delicate = {name for name, pattern in lexicon.delicate.items() if pattern.search(folded)}
    return Topic(frozenset(things - lexicon.stop), frozenset(people), frozenset(delicate))


def is_about(sentence: Sentence, topic: Topic) -> bool:
    """For a sentence near the passage, where little evidence is enough."""
    shared = topic.things_in(sentence)
    if sentence.is_everyday:
        return sum(map(len, shared)) > 2 if sentence.lexicon.chinese else len(shared) > 1
    delicate = sentence.topic.delicate
    if topic.matters:
        # Her aches come up anywhere, and are worth keeping.
        delicate -= {"illness", "vice"} - topic.matters
    return bool(delicate or topic.people_in(sentence) or weight(shared) >= 1)


def retells(sentence: Sentence, topic: Topic) -> bool:
    """For a sentence from anywhere else, where the evidence must be good."""
    shared = weight(topic.things_in(sentence))
    same_people = bool(topic.people_in(sentence))
    if topic.matters & sentence.topic.matters:
        other_people = bool(topic.people and sentence.topic.people and not same_people)
        return shared >= 2 or (not other_people and (shared >= 1 or same_people or bool(_rare(topic, sentence))))
    enough = min(2 if not sentence.is_everyday else 3, max(weight(topic.things), 1.5))
    return shared + same_people / 2 >= enough


def weight(things: frozenset[str] | set[str]) -> float:
    """A lone Chinese character says half as much as a word."""
    return sum(1 if len(thing) > 1 else 0.5 for thing in things)


def _is_content(word: Word) -> bool:
    """The tagger takes some nouns for adverbs, such as 越剧, so long adverbs count unless they are stop words."""
    is_sum = word.tag == "m" and any(unit in word.text for unit in "百千万") and len(word.text) > 1
    return word.tag.startswith(_CONTENT_TAGS) or is_sum or (word.tag in ("d", "x") and len(HAN.findall(word.text)) > 1)


def _rare(topic: Topic, sentence: Sentence) -> frozenset[str]:
    """Money, illness and quarrels come up all the time. The other kinds seldom do twice by chance."""
    return (topic.matters & sentence.topic.matters) - {"money", "illness", "quarrel", "vice"}
