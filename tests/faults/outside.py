"""The providers that the installation talks to: well behaved, hanging, or talking rubbish."""

import json
import random

from tests.faults import words
from tests.support.openai_server import OpenAIServer, Reply

SERVICES = ("LLM", "STT", "TTS")
# Shortened, so that a run has time for many hangs.
TIMEOUTS = {"WEILU_LLM_FIRST_WORD_TIMEOUT": "2", "WEILU_LLM_TIMEOUT": "8"}
TIMEOUTS |= {"WEILU_STT_TIMEOUT": "5", "WEILU_TTS_TIMEOUT": "2"}
INVENTED = "我在月球上养过一头大象。"
RUBBISH = (
    Reply(body=b"<html>502 Bad Gateway</html>"),
    Reply(body=bytes(range(256)) * 8),
    Reply(body=b'{"choices": [{"message": 7, "delta": []}], "text": {}}'),
    Reply(body=b'{"choices": []', headers={"Content-Length": "4000"}),
    Reply(body=b""),
    Reply("overloaded", status=503),
    Reply("slow down", status=429, headers={"Retry-After": "3600"}),
    Reply("no", status=401),
)


class Providers(OpenAIServer):
    def __init__(self, seed):
        super().__init__()
        self.mood, self._chance = "well", random.Random(seed)
        for route in ("chat", "transcriptions", "speech"):
            self.script(self._answer, route=route)

    @property
    def settings(self):
        return self.environment(*SERVICES) | TIMEOUTS

    def _answer(self, request):
        if self.mood == "hanging":
            return Reply(hang=True)
        is_extraction = request.route == "chat" and '"turns"' in request.body["messages"][-1]["content"]
        if self.mood == "rubbish":
            lie = _findings([(1, INVENTED)], []) if is_extraction else self._chance.choice(RUBBISH)
            return self._chance.choice([lie, self._chance.choice(RUBBISH)])
        if is_extraction:
            turns = json.loads(request.body["messages"][-1]["content"])["turns"]
            hers = [(turn["turn"], turn["text"]) for turn in turns if turn["speaker"] == "elder"]
            facts = [line for line in hers if words.is_fact(line[1])]
            return _findings(facts, [line for line in hers if line not in facts and words.NAME.search(line[1])][:3])
        return words.SPOKEN_CRY if request.route == "transcriptions" else "嗯，我听着。"


def _findings(facts, told):
    def claim(turn, text):
        return {"evidence": [{"turn": turn, "quote": text}], "text": text}

    memory = {"category": "family", "about": "other", "time_phrase": "", "confidence": 0.9, "importance": 0.5}
    memory |= {"passing": False, "change": "none", "replaces": ""}
    story = {"title": "发大水", "topic": "work", "elements": [], "follow_up": None, "continues": False}
    return {
        "memories": [memory | claim(turn, text) | {"subject": text[1:6]} for turn, text in facts],
        "stories": [story | {"sentences": [claim(*line) for line in told]}] if len(told) == 3 else [],
        "summary": [],
        "answers": [],
    }
