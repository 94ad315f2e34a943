"""An utterance's clauses, with or without punctuation."""

from memory.understanding.lexicon import lexicon_for
from memory.understanding.splitting import HIDDEN, LONGEST_PIECE, split, tidy
from memory.understanding.types import Clause


def find_clauses(text: str) -> list[Clause]:
    """Hidden words, and pieces that hold nothing but fillers, are left out."""
    lexicon, sentence, found = lexicon_for(text), 0, []
    for piece in split(text, lexicon):
        said = text[piece.start : piece.end]
        if HIDDEN not in said and (tidied := said.strip() if len(said) > LONGEST_PIECE else tidy(said, lexicon)):
            found.append(Clause(piece.start, piece.end, said, tidied, sentence, piece.asked))
        sentence += piece.ends_sentence
    return found
