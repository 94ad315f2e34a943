"""The people whom the printed stories name. The graph only says which words mean one person."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from core.models import Elder
from memory.graph import kinship
from memory.graph.models import Entity
from memory.graph.reading import Node
from memory.understanding import find_people
from memory.understanding.types import Person
from providers.text import HAN, fold, words

MOST_PEOPLE = 40
# In UTF-8 bytes, which measure Chinese and English about alike.
BEST_QUOTE = 90


@dataclass
class Named:
    node_id: UUID | None
    names: set[str] = field(default_factory=set)
    relations: Counter[str] = field(default_factory=Counter)
    sentences: list[str] = field(default_factory=list)
    stories: list[str] = field(default_factory=list)
    quote: str = ""

    @property
    def name(self) -> str:
        return max(sorted(self.names), key=len) if self.names else self.relations.most_common(1)[0][0]

    @property
    def relation(self) -> str:
        """Her word for someone whose name does not hold it."""
        hers = (word for word, _count in self.relations.most_common() if word.lower() not in self.name.lower())
        return next(hers, "") if self.names else ""


def named_in(stories: Mapping[str, Sequence[str]], elder: Elder, known: Sequence[Node]) -> list[Named]:
    """The most mentioned first. `stories` gives sentences by a story's key."""
    mentions = [
        (key, sentence, one)
        for key, sentences in stories.items()
        for sentence in sentences
        for one in find_people(sentence)
        if _is_someone(one, sentence)
    ]
    names = {fold(one.name) for *_, one in mentions if one.name} | {fold(elder.name)}
    no_one = {fold(elder.name), *Entity.objects.filter(elder=elder, dismissed=True).values_list("key", flat=True)}
    nodes = {entity.key: node.id for node in known for entity in node.entities}
    found: dict[object, Named] = {}
    for key, sentence, one in mentions:
        word = _in_full(fold(one.name), names) if one.name else kinship.key(one.relation)
        if word not in no_one:
            named = found.setdefault(nodes.get(word, word), Named(nodes.get(word)))
            named.names.update([one.name] if one.name else [])
            named.relations.update([one.relation] if one.relation and one.hers else [])
            named.sentences.append(sentence)
            named.stories += [] if key in named.stories else [key]
    chosen = sorted(filter(_is_certain, found.values()), key=lambda named: -len(named.sentences))[:MOST_PEOPLE]
    quoted: set[str] = set()
    for named in reversed(chosen):
        named.quote = min(named.sentences[:4], key=lambda text: (text in quoted, abs(len(text.encode()) - BEST_QUOTE)))
        quoted.add(named.quote)
    return chosen


def _is_someone(found: Person, sentence: str) -> bool:
    """Named, or one relative of hers. A child could be anyone's, and the 孙 of 孙悟空 is no grandchild."""
    if found.name:
        return True
    within_a_name = any(
        word.tag[:2] in ("nr", "ns", "nz") and word.start < found.end < word.end for word in words(sentence)
    )
    return found.hers and found.group == "family" and found.role not in ("", "child") and not within_a_name


def _is_certain(named: Named) -> bool:
    """Chinese has no capitals, so a short name heard once may be an ordinary word: 举得老高."""
    return len(named.sentences) > 1 or bool(named.relations) or len(named.name) > 2 or not HAN.search(named.name)


def _in_full(name: str, names: set[str]) -> str:
    """志明 is 陈志明 and Frank is Frank Lee, unless two people could be meant."""
    longer = [full for full in names if len(name) > 1 and (full[1:] == name or full.startswith(f"{name} "))]
    return longer[0] if len(longer) == 1 else name
