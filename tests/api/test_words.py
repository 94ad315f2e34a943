"""Conversations and memories."""

from companion.models import ExtractionRun, SummarySentence
from core.models import Mark, Role, Speaker
from tests.api.clients import bearer
from tests.support.factories import caregiver, remembered, talk, told


def test_a_conversation_is_pending_until_it_has_its_summary(api, mother):
    call = talk(mother, "我修过车床", (Speaker.COMPANION, "后来呢？"))
    (listed,) = api.results(f"subjects/{mother.pk}/conversations")
    assert (listed["extraction_pending"], listed["summary"]) == (True, [])
    ExtractionRun.objects.create(conversation=call, generation=2, format_version=1, engine="builtin")
    SummarySentence.objects.create(elder=mother, conversation=call, generation=2, position=0, text="我修过车床")
    read = api.ok("GET", f"conversations/{call.pk}")
    assert read == listed | {"extraction_pending": False, "summary": ["我修过车床"]}
    turns = api.results(f"conversations/{call.pk}/turns")
    assert [(turn["speaker"], turn["text"]) for turn in turns] == [("elder", "我修过车床"), ("companion", "后来呢？")]


def test_deleting_a_conversation_takes_its_memory(api, mother):
    memory = remembered(mother, "我喜欢散步")
    (source,) = api.ok("GET", f"memories/{memory.pk}")["sources"]
    api.ok("DELETE", f"conversations/{source['conversation_id']}", status=204)
    api.refused(404, "GET", f"conversations/{source['conversation_id']}/turns")
    api.refused(404, "GET", f"memories/{memory.pk}")


def test_memories_are_filtered_and_health_needs_clearance(api, mother):
    remembered(mother, "我喜欢散步")
    remembered(mother, "我爱吃面", "preference", status="review", doubt="misheard")
    health = remembered(mother, "我睡不好", "sleep")

    def contents(caller, query):
        return [memory["content"] for memory in caller.results(f"subjects/{mother.pk}/memories?{query}")]

    assert contents(api, "type=health") == ["我睡不好"]
    assert contents(api, "status=review") == ["我爱吃面"]
    assert contents(api, "category=habit&about=self") == ["我喜欢散步"]
    assert "status" in api.refused(400, "GET", f"subjects/{mother.pk}/memories?status=deleted")["fields"]
    uncleared = bearer(caregiver(mother, Role.EDITOR, sees_health=False))
    assert contents(uncleared, "") == ["我爱吃面", "我喜欢散步"]
    uncleared.refused(404, "GET", f"memories/{health.pk}")
    uncleared.refused(404, "POST", f"memories/{health.pk}/confirm")


def test_a_memory_is_confirmed_corrected_and_deleted(api, mother):
    old = remembered(mother, "我爱吃棉", status="review", doubt="misheard")
    confirmed = api.ok("POST", f"memories/{old.pk}/confirm")
    assert (confirmed["status"], confirmed["doubt"]) == ("active", "")
    new = api.ok("POST", f"memories/{old.pk}/correct", {"content": "我爱吃面"})
    assert (new["replaces_id"], new["written_by"]) == (str(old.pk), "小芳")
    assert [(source["speaker"], source["quote"]) for source in new["sources"]] == [
        ("elder", "我爱吃棉"),
        ("other", "我爱吃面"),
    ]
    assert api.refused(409, "POST", f"memories/{old.pk}/correct", {"content": "我爱吃饭"})["code"] == "stale"
    api.ok("DELETE", f"memories/{new['id']}", status=204)
    assert api.results(f"subjects/{mother.pk}/memories") == []


def test_sealed_words_are_in_no_answer(api, mother):
    thread = told(mother, "车床", "我修过车床。", "我借过钱。")
    said, sealed = (sentence.spans.get() for sentence in thread.latest.sentences.all())
    thread.spans.set([said])
    remembered(mother, "我喜欢散步").spans.add(sealed)
    Mark.objects.create(turn=sealed.turn, start=0, end=sealed.end, kind=Mark.Kind.SEALED)
    assert api.results(f"subjects/{mother.pk}/memories") == []
    for path in (
        f"conversations/{said.turn.conversation_id}/turns",
        f"subjects/{mother.pk}/story-threads",
        f"subjects/{mother.pk}/export",
        f"story-threads/{thread.pk}",
        f"story-threads/{thread.pk}/revisions/1",
    ):
        text = api.send("GET", path).text
        assert "我修过车床" in text and "借过钱" not in text
