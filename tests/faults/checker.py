"""Compares what the elders were told with what was kept. It reads by SQL, so that it shares no bug with the product."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.faults import outside, words

HERS = """SELECT elder_id::text, text FROM core_turn JOIN core_conversation c ON c.id = conversation_id
    WHERE speaker = 'elder'"""
ALERTS = """SELECT a.elder_id::text, CASE WHEN typed THEN text ELSE '' END, n.id::text FROM safety_alert a
    JOIN notifications_notice n ON n.id = notice_id JOIN core_span s ON s.id = span_id
    JOIN core_turn t ON t.id = turn_id"""
UNSENT = "SELECT id FROM notifications_delivery WHERE state = 'waiting' AND step = 0 ORDER BY id"
TWIN_MEMORIES = """SELECT content FROM memory_memory WHERE status IN ('active', 'review')
    GROUP BY elder_id, content HAVING count(*) > 1"""
TWIN_SENTENCES = """SELECT text FROM stories_storysentence JOIN stories_storythread t ON t.latest_id = revision_id
    WHERE text ~ %s GROUP BY t.elder_id, text HAVING count(*) > 1"""
TABLES_WITH = "SELECT table_name FROM information_schema.columns WHERE table_schema = 'public' AND column_name = %s"
CITING_ANOTHER = """SELECT 1 FROM {table} r JOIN {table}_spans l ON l.{model}_id = r.id
    JOIN core_span s ON s.id = l.span_id JOIN core_turn t ON t.id = s.turn_id
    JOIN core_conversation c ON c.id = t.conversation_id WHERE c.elder_id <> r.elder_id"""


@dataclass(frozen=True)
class Evidence:
    """All that was seen from outside."""

    surnames: dict[str, str]
    attempts: list
    webhooks: list
    """Those that the receiver accepted."""
    prompts: list[str]
    media: Path

    @classmethod
    def of(cls, stage):
        return cls(
            stage.surnames,
            [attempt for caller in stage.callers for attempt in caller.attempts],
            [request for request in stage.receiver.requests if request.status == 200],
            [request.prompt for request in stage.providers.requests if request.route == "chat"],
            stage.media.folder,
        )


def breaches(database, evidence):
    """What went wrong, by the promise that it broke."""
    stored = Counter((evidence.surnames[elder], text) for elder, text in database.execute(HERS))
    acknowledged = Counter((turn.surname, turn.heard) for turn in evidence.attempts if turn.heard)
    alerts, taken = database.execute(ALERTS).fetchall(), {hook.json["data"]["notice_id"] for hook in evidence.webhooks}
    found = {
        "lost turn": list(acknowledged - stored),
        "duplicate turn": [turn for turn, times in stored.items() if times > 1 and words.NAME.search(turn[1])],
        "duplicate memory": database.execute(TWIN_MEMORIES).fetchall(),
        "duplicate story": database.execute(TWIN_SENTENCES, [words.NAME.pattern]).fetchall(),
        "invented memory": [text for (text,) in database.execute("SELECT content FROM memory_memory") if _is_lie(text)],
        "crossed elder": [*_crossed_rows(database, evidence, stored), *_crossed_messages(evidence)],
        "no script": [t for t in evidence.attempts if t.owed_a_script_during and words.AMBULANCE not in t.reply],
        "no alert": unraised(alerts, evidence.surnames, evidence.attempts),
        "undelivered alert": [alert for alert in alerts if alert[2] not in taken],
        "unfinished job": unfinished_jobs(database),
        "unread call": unread_calls(database),
        "broken media": _broken_media(database, evidence.media),
    }
    return {promise: cases for promise, cases in found.items() if cases}


def unraised(alerts, surnames, attempts):
    """A cry that was acknowledged or answered must have its alert. Spoken ones are all alike, so they are counted."""
    cries = [turn for turn in attempts if turn.is_cry and (turn.heard or words.AMBULANCE in turn.reply)]
    owed = Counter((turn.surname, turn.text if turn.typed else "") for turn in cries)
    return list((owed - Counter((surnames[elder], text) for elder, text, _notice in alerts)).elements())


def unfinished_jobs(database):
    """Neither done nor a dead letter, nor meant for later."""
    waiting = "state = 'waiting' AND (attempts > 0 OR run_after <= now())"
    return database.execute(f"SELECT kind, id, error FROM core_job WHERE {waiting} ORDER BY id").fetchall()


def unread_calls(database):
    return database.execute(
        """SELECT id FROM core_conversation c WHERE generation > 0
        AND NOT EXISTS (SELECT FROM companion_extractionrun WHERE conversation_id = c.id AND generation = c.generation)
        AND NOT EXISTS (SELECT FROM core_job WHERE target_id = c.id AND state = 'dead') ORDER BY id"""
    ).fetchall()


def tally(database, evidence):
    """How much there was to get wrong."""
    tables = {"memories": "memory_memory", "stories": "stories_storythread", "alerts": "safety_alert"}
    tables |= {"recordings": "core_recording", "jobs": "core_job", "dead letters": "core_job WHERE state = 'dead'"}
    tables |= {"jobs tried again": "core_job WHERE attempts > 1"}
    return {
        "turns sent": len(evidence.attempts),
        "acknowledged": sum(bool(turn.heard) for turn in evidence.attempts),
        "cries answered unsaved": sum(not t.heard and words.AMBULANCE in t.reply for t in evidence.attempts),
        **{name: database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0] for name, rows in tables.items()},
    }


def _is_lie(text):
    return outside.INVENTED[2:5] in text


def _crossed_rows(database, evidence, stored):
    yield from (turn for turn in stored if words.surnames_in(turn[1]) - {turn[0]})
    citing = {table for (table,) in database.execute(TABLES_WITH, ["span_id"])}
    for (table,) in database.execute(TABLES_WITH, ["elder_id"]).fetchall():
        for elder, row in database.execute(f"SELECT elder_id::text, r::text FROM {table} r WHERE elder_id IS NOT NULL"):
            if words.surnames_in(row) - {evidence.surnames[elder]}:
                yield table, row
        if f"{table}_spans" in citing:
            sql = CITING_ANOTHER.format(table=table, model=table.partition("_")[2])
            yield from ((table, "cites another elder") for _ in database.execute(sql))


def _crossed_messages(evidence):
    yield from (turn for turn in evidence.attempts if words.surnames_in(turn.heard + turn.reply) - {turn.surname})
    yield from (prompt[-200:] for prompt in evidence.prompts if len(words.surnames_in(prompt)) > 1)
    for hook in evidence.webhooks:
        contact_of = words.SURNAMES[int(hook.path[1:])]
        about = {evidence.surnames[hook.json["data"]["subject"]["id"]]}
        if about | words.surnames_in(json.dumps(hook.json, ensure_ascii=False)) != {contact_of}:
            yield hook.json


def _broken_media(database, media):
    """A recording without its sound, or a stump that a failed write left behind."""
    named = {media / name for (name,) in database.execute("SELECT file FROM core_recording")}
    files = named | {path for path in media.rglob("*") if path.is_file()}
    return [path for path in files if not (path.exists() and path.read_bytes().startswith(b"OggS"))]
