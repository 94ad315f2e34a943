"""The people whom the printed stories name. The graph only says which words mean one person."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from memory.graph import kinship
from memory.graph.reading import Node
from memory.understanding import find_people
from memory.understanding.types import Person
from providers.text import fold, words

MOST_PEOPLE = 40
# In UTF-8 bytes, which measure Chinese and English about alike.
BEST_QUOTE = 90


@dataclass
class Named:
    node_id: UUID | None
    names: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)
    sentences: list[str] = field(default_factory=list)
    stories: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return (self.names or self.relations).most_common(1)[0][0]

    @property
    def relation(self) -> str:
        """Her word for them, where the name does not hold it."""
        return next(
            (word for word, _count in self.relations.most_common() if word.lower() not in self.name.lower()), ""
        )

    @property
    def quote(self) -> str:
        return min(self.sentences[:3], key=lambda sentence: abs(len(sentence.encode()) - BEST_QUOTE))


def named_in(stories: Mapping[str, Sequence[str]], known: Sequence[Node], mistaken: Collection[str]) -> list[Named]:
    """The most mentioned first. `stories` has sentences by story, and `mistaken` the keys taken off the map."""
    nodes = {entity.key: node.id for node in known for entity in node.entities}
    found: dict[object, Named] = {}
    for key, sentences in stories.items():
        for sentence in sentences:
            for one in find_people(sentence):
                word = fold(one.name) or kinship.key(one.relation)
                if word in mistaken or not _is_someone(one, sentence):
                    continue
                named = found.setdefault(nodes.get(word, word), Named(nodes.get(word)))
                named.names.update([one.name] if one.name else [])
                named.relations.update([one.relation] if one.relation and one.hers else [])
                named.sentences.append(sentence)
                named.stories += [] if key in named.stories else [key]
    return sorted(found.values(), key=lambda named: -len(named.sentences))[:MOST_PEOPLE]


def _is_someone(found: Person, sentence: str) -> bool:
    """Named, or of her family. The 孙 of 孙悟空 is no grandchild."""
    if found.name:
        return True
    within_a_name = any(
        word.tag[:2] in ("nr", "ns", "nz") and word.start < found.end < word.end for word in words(sentence)
    )
    return found.hers and found.group == "family" and bool(found.relation) and not within_a_name
