"""What she says when she answers a yes-or-no question by echoing its verb: 您还喝咖啡吗, and 不喝了."""

import re

from companion.grounding.lexicon import pattern
from companion.grounding.tokens import plain
from providers.text import is_chinese, words


def echoed(question: str, answer: str) -> str:
    """The statement in the question's own words, or nothing if the answer is no such echo."""
    question, answer = question.strip(" ?？"), answer.strip()
    return _chinese(question, answer) if is_chinese(question) else _english(question, answer)


def _chinese(question: str, answer: str) -> str:
    asked, echo = pattern("yes_or_no").fullmatch(plain(question)), pattern("verb_echo").fullmatch(plain(answer))
    if not asked or not echo or not asked["body"] or not echo["verb"]:
        return ""
    body, verb = question[slice(*asked.span("body"))], echo["verb"]
    if doubled := re.search(r"(.)不(?=\1)", plain(body)):
        body = body[: doubled.start()] + body[doubled.end() :]
    is_verb = any(word.tag[0] in "va" and word.text.startswith(verb) for word in words(body))
    at = plain(body).rfind(verb)
    if at < 0 or not (is_verb or echo["no"] or echo["still"]) or pattern("no_echo").search(plain(body)):
        return ""
    lead, no = body[:at], answer[slice(*echo.span("no"))] if echo["no"] else ""
    if no:
        # 还 goes with a denial, and 不 comes before 在家 as it does before the verb.
        lead = re.sub("[还還](?:在(?=$))?", "", lead)
        if pattern("before_verb").search(plain(lead)):
            return ""
    return re.sub("[您你妳]", "我", lead + no + body[at:]) + ("了" if no and echo["over"] else "")


def _english(question: str, answer: str) -> str:
    asked = pattern("asking_still").fullmatch(plain(question))
    if not asked or not asked["rest"] or not pattern("no_longer").fullmatch(plain(answer)):
        return ""
    rest = re.sub(r"\byour\b", "my", question[slice(*asked.span("rest"))])
    return f"I don't {rest} any more" if asked["auxiliary"] == "do" else f"I am not {rest} any more"
