"""Words for relations: which mean the same, and which many people may fill."""

from functools import cache

from memory.graph import lexicon
from providers.text import fold


def key(word: str) -> str:
    """大闺女 and 大女儿 have one key, which is not 女儿's."""
    folded = fold(word).strip()
    rank, base = _split(_standard().get(folded, folded))
    return _standard().get(rank, rank) + _standard().get(base, base)


def general(role_key: str) -> str:
    return _split(role_key)[1]


def synonyms(role_key: str) -> set[str]:
    rank, base = _split(role_key)
    ranked = {rank + word for word, standard in _standard().items() if standard == base}
    return {role_key} | ranked | {word for word, standard in _standard().items() if standard == role_key}


def is_plural(role_key: str) -> bool:
    """Knowing one neighbour's name does not make him every neighbour."""
    return bool(lexicon.pattern(lexicon.language_of(role_key), "many").search(role_key))


def _split(word: str) -> tuple[str, str]:
    ranked = lexicon.pattern(lexicon.language_of(word), "rank").match(word)
    return (ranked[0], word[ranked.end() :]) if ranked else ("", word)


@cache
def _standard() -> dict[str, str]:
    lists = (words for language in ("zh", "en") for words in lexicon.load(language)["synonyms"])
    return {word: words[0] for words in lists for word in words}
