"""Turns streamed text into sentences that can be spoken, however the stream was cut into chunks."""

import re
import unicodedata

from providers.text import HAN

_CLOSER_OF = {"(": ")）", "（": ")）", "[": "]］", "［": "]］", "【": "】", "〔": "〕", "{": "}", "<": ">", "〖": "〗"}
_SILENT = frozenset('#`_|\\^"“”„>＊\ufe0e\ufe0f\u20e3•')
_SILENT_CATEGORIES = frozenset({"So", "Sk", "Cc", "Cf", "Cs", "Co", "Cn", "Ps", "Pe"})
_KEPT_SYMBOLS = frozenset("°℃█")
_ENDS = "。！？!?"
_ABBREVIATION = re.compile(r"(?:\b(?:Mr|Mrs|Ms|Dr|St|Jr|Sr|vs)|\b[a-z]\.[a-z]|\b[A-HJ-Z]|^\s*\d+|\.)\.$")
_LEADING_MARKUP = re.compile(r"^(?:[\s\-+—,，、:：;；.…]|\d+[.、](?!\d))+")
_ADDRESS = re.compile(r"https?://[!-~]+")
_QUESTION = re.compile(r"[?？]$|吗[。！]$|嗎[。！]$")
_CLAUSE = re.compile(r".*(?:[，；]|[,;](?=\s))")
_SHORTEST_CLAUSE = 12
_WAITS_FOR_ITS_SENTENCE = re.compile(r"我|\b(?:I|[Mm]y)\b")
"""What the companion says of itself can be judged only whole."""
_LONG_SENTENCE = 150
"""In the units of `spoken_length`. Past it, a comma ends the piece, so that speech need not wait."""


def spoken_length(text: str) -> int:
    """A Chinese character takes about as long to say as three letters."""
    return len(text) + 2 * len(HAN.findall(text))


def is_question(sentence: str) -> bool:
    return _QUESTION.search(sentence) is not None


class Cleaner:
    """Drops markup, emoji and whatever stands in brackets or between single asterisks."""

    def __init__(self) -> None:
        self._sentence = ""
        self._closers: list[str] = []
        self._stars = 0
        self._starred: str | None = None

    def feed(self, chunk: str) -> list[str]:
        return [sentence for char in chunk if (sentence := self._take(char))]

    def take_clause(self) -> str:
        """The sentence in hand up to its last comma, if that is worth saying before the rest has come."""
        match = _CLAUSE.match(self._sentence)
        if not match or spoken_length(match[0]) < _SHORTEST_CLAUSE or _WAITS_FOR_ITS_SENTENCE.search(match[0]):
            return ""
        rest, self._sentence = self._sentence[match.end() :], match[0]
        clause = self._close()
        self._sentence = rest
        return clause

    def finish(self) -> list[str]:
        """What was left without a full stop."""
        self._closers.clear()
        return self.feed("\n")

    def _take(self, char: str) -> str:
        if char == "*" and not self._closers:
            self._stars += 1
            return ""
        if self._stars == 1:
            self._lone_star(char)
        self._stars = 0
        if char == "\n":
            self._starred = None
            return "" if self._closers else self._close()
        if char in _CLOSER_OF:
            self._closers.append(_CLOSER_OF[char])
        elif self._closers:
            if char in self._closers[-1]:
                self._closers.pop()
        elif self._starred is not None:
            self._starred += char
        else:
            return self._speak(char)
        return ""

    def _lone_star(self, following: str) -> None:
        if self._starred is not None:
            # One starred word inside an English sentence is emphasis; anything else is an action.
            if re.search(r"[A-Za-z] $", self._sentence) and re.fullmatch(r"[A-Za-z']+", self._starred):
                self._sentence += self._starred
            self._starred = None
        elif not following.isspace():
            self._starred = ""

    def _speak(self, char: str) -> str:
        if char.isspace():
            if self._sentence.endswith(".") and not _ABBREVIATION.search(self._sentence):
                return self._close()
            self._sentence += " "
        elif char in "~～":
            self._sentence += "-" if self._sentence[-1:].isdigit() else " "
        elif char in _KEPT_SYMBOLS or not (char in _SILENT or unicodedata.category(char) in _SILENT_CATEGORIES):
            self._sentence += char
            if char in _ENDS or (char in "，；;" and spoken_length(self._sentence) > _LONG_SENTENCE):
                return self._close()
        return ""

    def _close(self) -> str:
        sentence, self._sentence = _ADDRESS.sub("", self._sentence), ""
        sentence = re.sub(r" (?=[,.!?，。！？])", "", " ".join(_LEADING_MARKUP.sub("", sentence).split()))
        if not any(char.isalnum() for char in sentence):
            return ""
        if sentence[-1].isalnum():
            sentence += "。" if HAN.search(sentence) else "."
        return sentence


def sentences(text: str) -> list[str]:
    cleaner = Cleaner()
    return cleaner.feed(text) + cleaner.finish()
