"""Passing on a question or a photo from her family: when, in what words, and how she takes it."""

from companion.brief.types import Request
from companion.replies import guide
from companion.replies.call import Call
from companion.replies.cleaner import is_question, sentences
from companion.replies.hearing.intents import Intent
from companion.replies.lexicon import Line
from companion.replies.phrasebook import phrasebook
from providers.ports import Language

_SETTLED_IN = 3
"""Replies after which small talk is a good moment too."""
_STOPS = "。.！!？?，,；; "


def offer(call: Call) -> str:
    """Empty unless this is a good moment: never in mid-story, in sorrow, or in place of an answer."""
    request = call.moment.brief.request
    if request is None or call.moment.doubtful or call.limits.touches(request.text):
        return ""
    words = wording(request, call.language)
    if call.has_said(sentences(words)[0]) or guide.is_tender(call) or call.just_said("declining"):
        return ""
    if call.intent is Intent.GREETING:
        return f"{call.greeting()} {words}"
    if call.intent is Intent.OPEN_FLOOR:
        return words
    if call.intent is not Intent.NONE or call.line.has("text.question"):
        return ""
    is_idle = call.line.has("listening.nothing") or call.line.has("topics.quiet_day")
    is_between = (is_idle or len(call.replies) >= _SETTLED_IN) and not guide.is_in_story(call) and not call.asked()
    is_light = not call.line.has("listening.unfinished") and not call.line.has("listening.at_a_loss")
    return f"{call.fresh('by_the_way')}{words}" if (is_between and is_light) or guide.has_finished(call) else ""


def wording(request: Request, language: Language) -> str:
    """One sentence, so that several questions are heard as one and none is dropped."""
    lines, comma = phrasebook(language).lines, ", " if language == "en" else "，"

    def joined(text: str) -> str:
        return comma.join(part.rstrip(_STOPS) for part in sentences(text.replace("█", "")))

    asker, text = joined(request.asker), joined(request.text)
    if not text:
        return lines["family_photo_alone"][0].format(asker=asker)
    stops = ("?", ".") if language == "en" else ("？", "。")
    is_asking = any(map(is_question, sentences(request.text))) or guide.reads_as_question(request.text, language)
    frame = lines["family_photo" if request.has_photo else "family_question"][0]
    return frame.format(asker=asker, question=text + stops[not is_asking])


def is_in(played: str, request: Request, language: Language) -> bool:
    """Whether all of it reached her."""
    return "".join(filter(str.isalnum, wording(request, language))) in "".join(filter(str.isalnum, played))


def turns_down(line: Line) -> bool:
    return line.has("guide.not_now")


def is_thinking(line: Line) -> bool:
    return line.has("guide.thinking")


def moves_on(line: Line) -> bool:
    return line.has("guide.new_subject") or line.has("guide.finished")
