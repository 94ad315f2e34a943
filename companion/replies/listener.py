"""The built-in listener: the reply when there is no language model, or when it fails."""

from collections.abc import Callable

from companion.replies import echoes, following, moods, remembering
from companion.replies.call import Call
from companion.replies.cleaner import sentences
from companion.replies.dangers import find_danger
from companion.replies.intents import Intent
from companion.replies.lexicon import parse

_STOCK_ANSWERS = frozenset(
    {Intent.EXPERIENCE, Intent.LOOK_UP, Intent.PERFORM, Intent.POSTPONE, Intent.TIRED, Intent.THANKS}
)
_LINGERING = frozenset({"grief", "hardship", "missing", "lonely", "low"})
_TURNS_A_MOOD_LINGERS = 2


def listen(call: Call, heavy: bool) -> str:
    """The first of these that has something to say, in order of what she most needs answered. Blocks."""
    steps: tuple[Callable[[Call], str], ...] = (
        _check_hearing,
        _answer_request,
        remembering.warning,
        _meet_mood,
        _take_yes_or_no,
        remembering.suggestion,
        _answer_question,
        lambda call: _keep_company(call, heavy),
        _fill_silence,
        following.follow,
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
    return call.always(call.intent) if call.intent in _STOCK_ANSWERS else ""


def _asks_only_for_plans(call: Call) -> bool:
    return remembering.asks_schedule(call) and not call.line.has("listening.at_a_loss")


def _accept_correction(call: Call) -> str:
    right = call.line.lexicon["listening.right_version"].search(call.line.folded)
    if right and echoes.can_say_back(call.line, call.language):
        return call.always("corrected_to", right=echoes.turned(call.line, call.language, *right.span("right")))
    return call.always("correction")


def _meet_mood(call: Call) -> str:
    mood = moods.stated_mood(call.line)
    if mood in ("unwell", "sleepless", "worried", "cross", "glad") and following.is_in_story(call):
        return ""  # It was so then; she is telling a story, not asking for comfort.
    if mood == "glad" and _is_after_sorrow(call):
        return call.always("gently")
    return (call.fresh(mood) or call.always("gently")) if mood else ""


def _take_yes_or_no(call: Call) -> str:
    if call.asked():
        if call.line.has("listening.no"):
            return call.fresh("let_be")
        lead = call.moment.brief.lead
        if lead and call.line.has("listening.yes") and _title(call, lead.title).lower() in call.replies[-1].lower():
            return call.fresh("go_ahead")
        if call.line.has("listening.yes") and remembering.just_suggested(call):
            return call.fresh("agreed")
    return call.fresh("forgotten") if call.line.has("listening.forgotten") else ""


def _answer_question(call: Call) -> str:
    line = call.line
    if call.intent is not Intent.NONE or not line.has("text.question") or line.has("listening.rhetorical"):
        return ""
    if line.has("listening.nothing") or line.has("echo.retelling"):
        return ""
    if line.has("listening.deciding"):
        return call.always("deciding")
    return remembering.answer_if_known(call) or call.always("cannot_answer")


def _keep_company(call: Call, heavy: bool) -> str:
    """Just after danger or sorrow there is no small talk and no question, until she turns to something else."""
    if call.intent in (Intent.OPEN_FLOOR, Intent.GREETING):
        return ""
    if any(map(find_danger, call.earlier[-_TURNS_A_MOOD_LINGERS:])) and not following.topic_of(call.line):
        return call.fresh("after_danger") or call.always("gently")
    topic = following.topic_of(call.line)
    has_moved_on = topic and not call.line.lexicon["topic_flags.storied"].fullmatch(topic)
    if not heavy and (has_moved_on or not _is_after_sorrow(call)):
        return ""
    clause = echoes.short_clause(call.line, call.language) if echoes.can_say_back(call.line, call.language) else ""
    # When she comes back by herself to what she once declined, she should hear that it was taken in.
    echo = call.fresh("echo_gently", echo=clause) if clause and call.is_off_limits(call.moment.text) else ""
    return f"{echo} {call.fresh('story_goes_on')}".strip() if echo else call.always("gently")


def _is_after_sorrow(call: Call) -> bool:
    recent = call.earlier[-_TURNS_A_MOOD_LINGERS:]
    return any(moods.stated_mood(line) in _LINGERING for line in recent) and not call.just_said("declining")


def _fill_silence(call: Call) -> str:
    line = call.line
    if call.intent is Intent.GREETING:
        return f"{_greeting(call)} {_offer_lead(call) or call.fresh('invitation')}"
    if call.intent is Intent.OPEN_FLOOR:
        return _offer_lead(call) or _bank_question(call) or call.always("quiet")
    if line.has("listening.introducing"):
        return call.fresh("introduced")
    if line.has("listening.nothing"):
        return _meet_pause(call)
    if line.has("listening.unfinished"):
        return call.fresh("unfinished")
    return _offer_lead(call) if following.topic_of(line) == "quiet_day" else ""


def _meet_pause(call: Call) -> str:
    """One 嗯 is only a nod. After a second, something may be offered; after that, she is left in peace."""
    if call.asked() or call.just_said("declining") or call.just_said("let_be"):
        return call.fresh("quiet")
    pauses = 0
    for line in reversed(call.earlier):
        if not line.has("listening.nothing"):
            break
        pauses += 1
    offer = _offer_lead(call) if pauses or not following.is_in_story(call) else ""
    return offer or (_bank_question(call) if pauses == 1 else "") or call.fresh("quiet" if pauses else "nod")


def _greeting(call: Call) -> str:
    address = " ".join(sentences(call.moment.brief.address.replace("█", ""))).rstrip("。.?？!！")
    if address:
        address = f", {address}" if call.language == "en" else f"{address}，"
    return call.always("greeting", address=address)


def _offer_lead(call: Call) -> str:
    lead = call.moment.brief.lead
    if lead is None:
        return ""
    title, told = _title(call, lead.title), parse(lead.title, call.language)
    is_painful = told.has("listening.sensitive") or moods.stated_mood(told) == "grief"
    if not title or is_painful or told.has("listening.secret") or call.has_said(title) or call.is_off_limits(title):
        return ""
    if lead.question and "█" not in lead.question and call.may_ask(lead.question):
        return call.fresh("lead_question", title=title, question=lead.question)
    return call.fresh("lead", title=title)


def _title(call: Call, title: str) -> str:
    line = parse(remembering.plain(title), call.language)
    return echoes.turned(line, call.language)


def _bank_question(call: Call) -> str:
    """Each day starts at a different place in the bank."""
    bank = call.phrases.lines["bank"]
    start = call.moment.now.toordinal() % len(bank)
    question = next(filter(call.may_ask, bank[start:] + bank[:start]), "")
    return f"{call.fresh('bank_opening')} {question}".strip() if question else ""
