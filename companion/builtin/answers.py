"""Which of the companion's questions she answered, and what a bare answer says in the question's frame."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.builtin.classifiers import classifiers
from companion.builtin.clauses import Clause
from companion.builtin.lexicon import Lexicon, lexicon_for
from companion.builtin.people import Mention, Subject, mentions, subject_of, with_subject
from companion.extraction.proposals import HIDDEN, Answer, Dialogue
from companion.grounding.changes import revision_in
from companion.grounding.choices import settled
from companion.grounding.echoing import echoed
from providers.text import fold, words

LONGEST_BARE_ANSWER = 10
LONGEST_QUESTION = 200
RELATED = 0.35
"""The similarity from which a full sentence counts as a reply to the question."""


@dataclass(frozen=True)
class Exchange:
    line: int
    question: str
    reply: list[Clause]
    of_her: bool
    """Nobody else was being spoken of, so a question with no subject is about her."""


def exchanges(dialogue: Dialogue, clauses: Sequence[Clause]) -> Iterator[Exchange]:
    replies: dict[int, list[Clause]] = {}
    for clause in clauses:
        replies.setdefault(clause.line, []).append(clause)
    before: list[Clause] = []
    for asked, line in zip(dialogue.lines, dialogue.lines[1:], strict=False):
        before = replies.get(asked.number, before)
        questions = re.findall(r"([^。！？!?.\n]+)[？?]", asked.text[-LONGEST_QUESTION:])
        if asked.speaker == dialogue.asker and questions and line.number in replies and HIDDEN not in questions[-1]:
            lexicon = lexicon_for(asked.text)
            talk = [fold(asked.text[-LONGEST_QUESTION:]), *(clause.folded for clause in before)]
            others = any(mentions(text, lexicon) or lexicon.has("pronoun", text) for text in talk) or any(
                clause.subject.kind in ("other", "outsider") or clause.bar for clause in before
            )
            reply = replies[line.number]
            if len(reply) > 1 and reply[0].folded == "no" and echoed(questions[-1], reply[1].text):
                reply = reply[1:]
            yield Exchange(asked.number, questions[-1].strip(), reply, of_her=not others)


def resolve_answers(asked: Sequence[Exchange]) -> tuple[Answer, ...]:
    """Rewrites each bare answer as a whole clause, in place, and lists the questions that she answered."""
    wholes = [_complete(exchange) for exchange in asked]
    texts = [fold(text) for exchange, whole in zip(asked, wholes, strict=True) for text in (exchange.question, whole)]
    judged = classifiers().classify(texts)
    answers = []
    for exchange, whole, (_, question), (scores, vector) in zip(asked, wholes, judged[::2], judged[1::2], strict=True):
        first = exchange.reply[0]
        if whole and (
            scores.fact > 0.45
            or scores.fact + scores["story"] > 0.8
            or revision_in(whole).change
            or first.lexicon.has("calling", fold(whole))
        ):
            first.text, first.scores, first.vector = whole, scores, vector
            first.subject = subject_of(whole, fold(whole), first.lexicon, frozenset())
        else:
            _take_subject(first, exchange.question)
        said = [clause for clause in exchange.reply if not clause.bar and not clause.has("dodging")]
        if any(clause.bar in ("request", "withheld") for clause in exchange.reply) or not said:
            continue
        open_question = first.lexicon.has("vague", fold(exchange.question))
        if any(
            (clause.scores.idle < 0.5 and float(clause.vector @ question) > RELATED)
            or (clause is first and (whole or first.has("no") or first.has("yes")))
            or (open_question and clause.scores.of("story", "fragment") > 0.5)
            for clause in said
        ):
            answers.append(Answer(exchange.line, said[0].quote))
    return tuple(answers)


def _take_subject(first: Clause, question: str) -> None:
    """A reply with no subject of its own is about whomever the question was: 您老伴身体怎么样 / 有糖尿病."""
    lexicon, folded, pronoun = first.lexicon, fold(question), first.subject.mention
    if first.subject.kind not in ("unsaid", "pronoun") or lexicon is not lexicon_for(question):
        return
    people = mentions(folded, lexicon)
    if people and (pronoun or not lexicon.has("towards", folded[: people[0].start].removesuffix("您"))):
        person = lexicon.phrases["my"] + question[people[0].name_start : people[0].end]
        first.text = with_subject(first.text, person, pronoun, lexicon)
        first.subject = subject_of(first.text, first.folded, lexicon, frozenset())
    elif not pronoun and lexicon.has("pronoun", folded) and not lexicon.has("you", folded):
        first.subject = Subject("pronoun", Mention(0, 0, 0))
    elif not pronoun and lexicon.has("you", folded):
        first.addressed = True


def _complete(exchange: Exchange) -> str:
    """The statement that her bare answer makes, or nothing when the reply is whole already or answers nothing."""
    first, lexicon = exchange.reply[0], lexicon_for(exchange.question)
    if any(clause.amends or clause.has("correcting") for clause in exchange.reply):
        return ""  # She is mending her own words, and not answering.
    if first.text.isdigit():
        first.lexicon = lexicon
    if first.bar or first.lexicon is not lexicon or first.has("dodging") or first.size > LONGEST_BARE_ANSWER:
        return ""
    if said := echoed(re.split("[，,；;]", exchange.question)[-1], first.text):
        return said
    if lexicon.language == "en":
        return _complete_english(exchange.question, first, lexicon) if _is_bare(first) else ""
    if (asking := lexicon["addressing"].search(fold(exchange.question))) and _is_bare(first):
        return exchange.question[slice(*asking.span("verb"))] + lexicon.phrases["me"] + first.text
    frame = _frame(exchange, lexicon)
    if not frame:
        return ""
    if lexicon.has("either", fold(frame)):
        return settled(frame, first.text) or _choose(frame, first, lexicon)
    if gap := lexicon["gap"].search(fold(frame)):
        is_a_person = gap[0] == "谁" and first.subject.kind == "other" and first.has("bare_subject")
        return _fill(frame, gap, first) if is_a_person or _is_bare(first) else ""
    if (owned := lexicon["having"].fullmatch(fold(frame))) and lexicon["bare_count"].fullmatch(first.folded):
        return lexicon.phrases["me"] + "有" + first.text + frame[slice(*owned.span("things"))]
    return _confirm(frame, first, lexicon)


def _is_bare(answer: Clause) -> bool:
    if answer.has("no") or answer.has("yes") or answer.has("me") or answer.subject.kind in ("pronoun", "outsider"):
        return False
    if answer.lexicon.language == "zh" and not answer.has("now") and _is_a_noun(answer):
        return True
    return answer.scores["fragment"] > 0.3 or (answer.size <= 4 and answer.scores.idle < 0.6)


def _is_a_noun(answer: Clause) -> bool:
    tags = [word.tag for word in words(answer.lexicon["answer_lead"].sub("", answer.folded))]
    return bool(tags) and all(tag[0] in "nj" for tag in tags)


def _frame(exchange: Exchange, lexicon: Lexicon) -> str:
    """The question as she would say it of herself, without the companion's remarks around it."""
    parts = re.split("[，,；;]", exchange.question)
    asking = [at for at, part in enumerate(parts) if lexicon.has("either", fold(part))]
    frame = "".join(parts[max(asking[0] - 1, 0) :]) if asking and fold(parts[asking[0]]).startswith("还") else parts[-1]
    if lead_in := lexicon["lead_in"].match(fold(frame)):
        frame = frame[lead_in.end() :]
    if ending := lexicon["ending"].search(fold(frame)):
        frame = frame[: ending.start()]
    personal = any(lexicon.has(name, fold(frame)) for name in ("you", "pronoun", "relation"))
    if lexicon.has("vague", lexicon["back_then"].sub("", fold(frame))) or lexicon.has("me", fold(frame)):
        return ""
    if not personal:
        implied = exchange.of_her and lexicon.has("implying_her", fold(frame))
        return lexicon.phrases["me"] + frame.removeprefix("是") if implied else ""
    return re.sub("[您你妳]", "我", frame)


def _fill(frame: str, gap: re.Match[str], answer: Clause) -> str:
    before, after, said = frame[: gap.start()], frame[gap.end() :], answer.text
    if before.endswith("是") and (lead := answer.lexicon["answer_lead"].match(answer.folded)):
        said = said[lead.end() :]
    if answer.lexicon.has("which", gap[0]) and [word.tag for word in words(after)] == ["n"]:
        after = ""  # 哪个季节 / 秋天: her answer is the season.
    if not _fits(gap[0], answer):
        return ""
    if before.endswith(("做", "干")) and after == "的" and words(said)[0].tag[0] in "vp":
        before = before[:-1]
    # She may repeat the words on either side of the gap: 在哪儿住 / 在天津住.
    repeated = next((n for n in range(min(len(before), len(said) - 1), 0, -1) if before.endswith(said[:n])), 0)
    said = said[repeated:]
    if after and (after in said or said.endswith(after[0])):
        return before + said + ("" if after in said else after[1:])
    return before + (said.removesuffix("了").removesuffix("的") if after else said) + after


def _fits(gap: str, answer: Clause) -> bool:
    """A question of number wants a number, and no question wants a remark about today."""
    counted = answer.lexicon.has("counting", gap)
    return answer.has("number") if counted else not answer.has("now")


def _choose(frame: str, answer: Clause, lexicon: Lexicon) -> str:
    stem = lexicon["stem"].match(fold(frame))
    if not stem or "还是" in fold(stem[0]) or answer.has("me") or answer.has("negation"):
        return ""
    choice = answer.text[repeated.end() :] if (repeated := lexicon["stem"].match(answer.folded)) else answer.text
    offered = fold(choice).removesuffix("的")
    return frame[: stem.end()] + choice if offered and offered in fold(frame)[stem.end() :] else ""


def _confirm(frame: str, answer: Clause, lexicon: Lexicon) -> str:
    """Only an echo of the verb confirms: a mere 嗯 or 对 may be politeness towards a wrong guess."""
    echo = lexicon["echo"].match(answer.folded)
    if doubled := lexicon["either_way"].search(fold(frame)):
        frame = frame[: doubled.start()] + frame[doubled.end() - 1 :]
    at = fold(frame).find(echo["verb"]) if echo else -1
    if not echo or at < 0 or lexicon.has("negation", fold(frame)):
        return ""
    return frame[:at] + (echo["no"] or "") + frame[at:]


def _complete_english(question: str, answer: Clause, lexicon: Lexicon) -> str:
    question = question.replace("’", "'")
    if " or " not in question:
        question = re.split(r", (?=(?:wh|how|do|have)\w* )", question)[-1]
    if lead_in := lexicon["lead_in"].match(fold(question)):
        question = question[lead_in.end() :]
    first_word = answer.folded.split()[0]
    ordinary = first_word in classifiers().ordinary_words and "name" not in question
    said = answer.text[0].lower() + answer.text[1:] if ordinary else answer.text
    # "Have you got grandchildren?" is answered by a count as if it had asked how many.
    if (owned := lexicon["having"].fullmatch(fold(question))) and (
        count := lexicon["bare_count"].fullmatch(answer.folded)
    ):
        question, said = f"how many {owned['things']} do you have", count["count"]
    for pattern, frame in lexicon.frames.items():
        if (found := re.fullmatch(pattern, question, re.IGNORECASE)) and _fits(fold(question), answer):
            if lexicon.has("preposition", first_word):
                frame = re.sub(r" (?:in|at|from) \{", " {", frame)
            return re.sub(r"\byour\b", "my", found.expand(frame)).replace("{}", said)
    return ""
