"""Hearing that she asks, or takes for granted, what the companion is. She must never be left thinking it a person."""

import re

from companion.replies.lexicon import Line
from providers.recent import recent
from providers.text import words

_NAME = "§"
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|^[A-Z][a-z]+(?=[,?])")
_NO_NAME = re.compile(
    r"\w+day|(?:jan|febr)uary|\w+ember|october|christmas|easter|alexa|siri|weilu|hello|really|what|sorry|pardon|yes|no"
    r"|well|oh|eh|why|who|when|where|how|so|now|right|okay|again|me|human|robot|person|dear|\w+(?:ish|ese)|french|german|italian"
)


@recent(4096)
def asks_identity(line: Line) -> bool:
    lexicon = line.lexicon
    for text in {line.folded, _without_names(line)}:
        for pattern in lexicon.tables["identity"].values():
            for found in pattern.finditer(text):
                is_quoted = lexicon.finds("identity_cues.quoting", text[: found.start()])
                if not is_quoted or _is_hearsay(line, text[found.start() :]):
                    return True
    return False


def may_concern_itself(line: Line) -> bool:
    """A question that speaks of the companion, or of machines, however it is put."""
    return line.has("identity_cues.concerning") and line.has("identity_cues.asking")


def _is_hearsay(line: Line, said: str) -> bool:
    return line.lexicon["identity_cues.hearsay"].match(said) is not None and not line.has("text.past")


def _without_names(line: Line) -> str:
    if line.lexicon.chinese:
        text = "".join(_NAME if word.tag.startswith("nr") else word.text for word in words(line.folded))
        return line.lexicon["identity_cues.name"].sub(_NAME, text)
    text = line.folded
    for found in reversed(list(_CAPITALISED.finditer(line.original))):
        if not _NO_NAME.fullmatch(found[0].lower()):
            text = text[: found.start()] + _NAME + text[found.end() :]
    return text
