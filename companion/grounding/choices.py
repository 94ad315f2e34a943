"""What a Chinese either-or question says once she has picked an option, by its name or by its place."""

from companion.grounding.lexicon import choice_pattern
from companion.grounding.tokens import plain
from providers.text import words

LONGEST_QUESTION = 60


def settled(question: str, answer: str) -> str:
    """您早上喝粥还是喝奶 and 后一个 give 您早上喝奶. Empty unless she plainly picked."""
    folded, said = plain(question[:LONGEST_QUESTION]), plain(answer).strip(",.。! ")
    parts = choice_pattern("question").fullmatch(folded)
    if not parts or len(question) > LONGEST_QUESTION or "还是" in parts["first"] + parts["second"]:
        return ""
    first, second = (question[slice(*parts.span(name))] for name in ("first", "second"))
    stem = _stem_length(parts["first"], parts["second"])
    if both := choice_pattern("both").fullmatch(said):
        return f"{first}和{second}" if stem and both["verb"] in parts["first"] else ""
    name = choice_pattern("padding").sub("", said)
    picks_first, picks_second = (
        bool(choice_pattern(place).fullmatch(name) or (name and name in option))
        for place, option in (("former", parts["first"][stem:]), ("latter", parts["second"]))
    )
    if picks_first == picks_second:
        return ""
    return first if picks_first else first[:stem] + second if stem else ""


def _stem_length(first: str, second: str) -> int:
    """How much of the first half is common to both options; 0 when that is unclear."""
    action, link = choice_pattern("action"), choice_pattern("link")
    opening = link.match(second) or action.match(second)
    if opening and (repeated := first.rfind(opening[0])) > 0:
        return repeated
    tags = [word.tag for word in words(second)]
    has_verb = bool(opening or action.fullmatch(words(second)[-1].text) or "v" in tags)
    stem, is_marked = 0, False
    for word in words(first):
        if (found := link.match(first, word.start)) and found.end() < len(first):
            stem, is_marked = max(stem, found.end()), not found[0].endswith("在")
        elif (word.tag[0] in "vp" or not stem) and word.tag != "t":
            found = action.match(first, max(word.start, stem))
            if not found or found.start() >= word.end or found.end() == len(first):
                continue
            # In 喜欢唱歌还是书法 the verb belongs to one option; in 喜欢喝茶还是咖啡, to both.
            is_shared = not has_verb and tags[0] != "t" and (found[0][0] in "吃喝听看" or not is_marked)
            if is_shared:
                stem = found.end()
            elif not stem and opening:
                stem = len(first[: found.start()].removesuffix("自己"))
    if not stem and (subject := choice_pattern("subject").match(first)):
        return subject.end()
    return stem
