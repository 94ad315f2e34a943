"""The built-in listener: the reply when there is no language model, or when it fails."""

from collections.abc import Callable

from companion.replies import bank, guide
from companion.replies.builtin import echoes, following, openings, remembering
from companion.replies.call import Call
from companion.replies.cleaner import is_question
from companion.replies.hearing import mentions, moods
from companion.replies.hearing.dangers import find_danger
from companion.replies.hearing.identity import may_concern_itself
from companion.replies.hearing.intents import Intent
from companion.replies.hearing.refusals import is_hesitant
from companion.replies.lexicon import parse

_STOCK_ANSWERS = frozenset(
    {Intent.EXPERIENCE, Intent.LOOK_UP, Intent.PERFORM, Intent.POSTPONE, Intent.TIRED, Intent.THANKS}
)
_LITTLE_SAID = {False: 10, True: 30}
"""Characters, in Chinese and in English."""


def listen(call: Call, heavy: bool) -> str:
    """The first of these that has something to say, in order of what she most needs answered. Blocks."""
    steps: tuple[Callable[[Call], str], ...] = (
        _check_hearing,
        openings.where_we_were,
        _answer_request,
        remembering.warning,
        _meet_mood,
        remembering.recollection,
        _take_yes_or_no,
        remembering.suggestion,
        _answer_question,
        lambda call: _keep_company(call, heavy),
        openings.fill_silence,
        following.follow,
        _start_afresh,
    )
    reply = next(filter(None, (step(call) for step in steps)), "")
    return reply or call.fresh("listening") or call.fresh("gently") or call.fresh("quiet") or call.always("listening")


def _check_hearing(call: Call) -> str:
    if call.line.has("listening.secret"):
        return call.fresh("masked") or call.always("gently")
    if not call.moment.doubtful:
        return ""
    # Asking again and again wears her out, and nothing misheard may be said back.
    return (not call.just_said("doubtful") and call.fresh("doubtful")) or call.always("gently")


def _answer_request(call: Call) -> str:
    if call.intent is Intent.CLOCK:
        return call.phrases.clock(call.moment.now)
    if call.intent is Intent.CORRECTION:
        return _accept_correction(call)
    if call.intent is Intent.REMEMBER or (call.intent is Intent.NONE and _asks_only_for_plans(call)):
        return remembering.answer(call)
    if call.intent is Intent.NONE and call.line.has("listening.brevity") and not call.line.has("echo.retelling"):
        return call.always("brevity")
    if call.intent is Intent.LOOK_UP and (known := _from_library(call)):
        return known
    return call.always(call.intent) if call.intent in _STOCK_ANSWERS else ""


def _asks_only_for_plans(call: Call) -> bool:
    is_otherwise = call.line.has("listening.at_a_loss") or call.line.has("listening.what_then")
    return remembering.asks_schedule(call) and not is_otherwise


def _accept_correction(call: Call) -> str:
    right = call.line.lexicon["listening.right_version"].search(call.line.folded)
    if right and echoes.can_say_back(call.line, call.language):
        return call.always("corrected_to", right=echoes.turned(call.line, call.language, *right.span("right")))
    return call.always("correction")


def _meet_mood(call: Call) -> str:
    mood = moods.stated_mood(call.line)
    if mood in ("unwell", "sleepless", "worried", "cross", "glad") and guide.is_in_story(call):
        return ""  # It was so then; she is telling a story, not asking for comfort.
    if mood == "glad" and guide.is_after_sorrow(call):
        return call.always("gently")
    if mood in ("hardship", "grief") and call.is_off_limits(call.moment.text):
        return ""  # She has come back to it by herself, which has its own answer.
    person = mentions.person(call)
    if person and mood in ("grief", "missing") and not call.has_said(person.words):
        return call.fresh(f"{mood}_for", person=person.words) or call.always(mood)
    if mood == "glad" and (reply := call.fresh(mood)) and not call.asked():
        return f"{reply} {following.question(call)}".strip()
    return (call.fresh(mood) or call.always("gently")) if mood else ""


def _take_yes_or_no(call: Call) -> str:
    if call.asked():
        if call.line.has("guide.not_now"):
            return call.fresh("let_be")
        if call.line.has("listening.no"):
            return call.fresh("no_matter")
        if call.line.has("guide.thinking") and not call.line.has("listening.nothing"):
            return call.fresh("unfinished")
        lead = call.moment.brief.lead
        if (
            lead
            and call.line.has("listening.yes")
            and openings.title_of(call, lead.title).lower() in call.replies[-1].lower()
        ):
            return call.fresh("go_ahead")
        if call.line.has("listening.yes") and remembering.just_suggested(call):
            return call.fresh("agreed")
    return call.fresh("forgotten") if call.line.has("listening.forgotten") else ""


def _answer_question(call: Call) -> str:
    line = call.line
    is_unmarked = line.has("identity_cues.addressing") and may_concern_itself(line) and not guide.is_in_story(call)
    if call.intent is not Intent.NONE or line.has("listening.rhetorical"):
        return ""
    if not (line.has("text.question") or is_unmarked):
        return ""
    if line.has("listening.nothing") or line.has("echo.retelling"):
        return ""
    if line.has("listening.deciding"):
        return call.always("deciding")
    if known := remembering.answer_if_known(call) or _from_library(call):
        return known
    if line.has("listening.of_herself") and not may_concern_itself(line):
        return call.always("not_told")
    # Any question that it cannot place may have been about itself, so the first such answer says what it is.
    has_said_so = any(parse(reply, call.language).has("identity_cues.admitting") for reply in call.replies)
    return call.always("only_an_ai" if may_concern_itself(line) or not has_said_so else "cannot_answer")


def _from_library(call: Call) -> str:
    answers = (text for text in call.moment.library if not is_question(text) and not call.is_off_limits(text))
    return call.always("looked_up", text=answer) if (answer := next(answers, "")) else ""


def _keep_company(call: Call, heavy: bool) -> str:
    """Just after danger or sorrow there is no small talk and no question, until she turns to something else."""
    if call.intent in (Intent.OPEN_FLOOR, Intent.GREETING) or bank.chosen_area(call):
        return ""
    line, topic = call.line, following.topic_of(call.line)
    if any(map(find_danger, call.earlier[-2:])) and not topic:
        return call.fresh("after_danger") or call.always("gently")
    # Nearness mistakes tenderness for sorrow, so plainer signs overrule it.
    heavy = heavy and not line.has("guide.light") and not (call.asked() and echoes.short_answer(line, call.language))
    is_her_own_return = call.is_off_limits(call.moment.text)
    has_moved_on = topic and not line.lexicon["topic_flags.storied"].fullmatch(topic) and not is_her_own_return
    if not heavy and (has_moved_on or not guide.is_tender(call)):
        return ""
    if is_hesitant(line):
        return call.fresh("hesitant") or call.always("gently")
    # She should hear that it was taken in, most of all when she comes back by herself to what she once declined.
    person = mentions.person(call)
    if person and is_her_own_return and not call.has_said(person.words):
        return call.fresh("returning", person=person.words) or call.always("gently")
    may_echo = echoes.can_say_back(line, call.language) and not (
        line.has("listening.sensitive") or moods.stated_mood(line)
    )
    clause = echoes.short_clause(line, call.language) if may_echo else ""
    if clause and not call.has_said(clause) and (is_her_own_return or not heavy):
        onward = call.fresh("her_own") if is_her_own_return else ""
        return f"{call.always('echo_gently', echo=clause)} {onward}".strip()
    return (heavy and call.fresh("heavy")) or (is_her_own_return and call.fresh("her_own")) or call.always("gently")


def _start_afresh(call: Call) -> str:
    """When twice running there was nothing to take up, another nod would be no company."""
    is_adrift = call.just_said("listening") and not (call.asked(2) or call.asked(3) or guide.is_in_story(call))
    return (
        openings.from_bank(call) if is_adrift and len(call.moment.text) <= _LITTLE_SAID[call.language == "en"] else ""
    )
