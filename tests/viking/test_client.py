"""Our client and the loopback server, each held against the official SDK, which stays on loopback too."""

import warnings

import pytest

from providers import doctor
from providers.remote.settings import Misconfigured
from providers.viking import client, port, settings, trial
from tests.support.viking_server import COLLECTION, KEY, VikingServer

HER, OTHER = port.user_id("home", "her"), port.user_id("home", "other")


@pytest.fixture
def server():
    with VikingServer() as server, server.configured():
        yield server


@pytest.fixture
def ours(server):
    return client.Viking(settings.store())


@pytest.fixture
def sdk(server):
    with warnings.catch_warnings(action="ignore"):
        from vikingdb import APIKey
        from vikingdb.memory import VikingMem

    return VikingMem(host=server.host, scheme="http", auth=APIKey(api_key=KEY)).get_collection(COLLECTION)


def test_our_requests_are_those_of_the_sdk(server, ours, sdk):
    ref, events = ours.add_event(HER, "我修过车床"), {"user_id": HER, "memory_type": ["event_v1"]}
    ours.update_event(ref, "我修过钟表")
    ours.search(HER, "钟表", limit=3, seconds=5).result()
    ours.list_events(HER, 5)
    ours.delete_event(ref)
    ours.put_profile(HER, "宁波人")
    ours.profiles(HER)
    ours.add_session(HER, "s_1", [port.Said("我爱喝茶", 7)])
    ours.session("s_1")
    ours.delete_events(HER)
    ours.delete_profile(HER)
    sent, server.requests = server.requests, []

    theirs = sdk.add_event("event_v1", {"summary": "我修过车床"}, HER, "weilu")["data"]["event_id"]
    sdk.update_event(theirs, {"summary": "我修过钟表"})
    [hit] = sdk.search_event_memory("钟表", events, limit=3)["data"]["result_list"]
    assert (hit["id"], hit["user_id"], hit["memory_info"]) == (theirs, [HER], {"summary": "我修过钟表"})
    sdk.search_event_memory(filter={**events, "end_time": 5}, limit=client.PAGE)
    sdk.delete_event(theirs)
    sdk.add_profile("profile_v1", {"user_profile": "宁波人"}, HER, "weilu", is_upsert=True)
    assert sdk.search_profile_memory(filter={**events, "memory_type": ["profile_v1"]}, limit=10)["data"]["count"] == 1
    about = {"default_user_id": HER, "default_assistant_id": "weilu", "time": 7}
    sdk.add_session("s_1", [{"role": "user", "content": "我爱喝茶", "time": 7}], about)
    assert len(sdk.get_session_info("s_1")["data"]["event_memory"]) == 1
    sdk.batch_delete_event({"user_id": HER})
    sdk.batch_delete_profile({"user_id": HER})

    # Documented for HTTP, with no argument in the SDK.
    assert dict(sent)["session/add"].pop("extract_memory_type") == ["event_v1"]
    assert sent == [(path, body | ({"event_id": ref} if "event_id" in body else {})) for path, body in server.requests]
    assert not server.collection.items


@pytest.mark.parametrize(
    ("fault", "code", "failure"),
    [
        ("rate limit", 1000029, port.Throttled),
        ("bad key", 1000001, port.Down),
        ("bad request", 1000003, port.Rejected),
        ("error after writing", 1000028, port.Uncertain),
    ],
)
def test_the_sdk_reads_the_servers_errors_as_we_do(server, ours, sdk, fault, code, failure):
    from vikingdb.exceptions import VikingException

    server.always = fault
    with pytest.raises(VikingException) as theirs:
        sdk.add_event("event_v1", {"summary": "茶"}, HER)
    with pytest.raises(failure, match=str(code)):
        ours.add_event(HER, "茶")
    assert int(theirs.value.code) == code


@pytest.mark.parametrize("fault", ["error in 200", "gateway", "garbage", "lost answer", "hang"])
def test_an_unclear_answer_is_never_taken_for_success(server, fault):
    server.always = fault
    with server.configured(TIMEOUT=0.1), pytest.raises(port.Uncertain):
        client.Viking(settings.store()).delete_event("1_0")


def test_a_hit_of_someone_else_is_dropped_and_a_filter_with_no_user_is_never_sent(server, ours):
    ours.add_event(OTHER, "我修过车床")
    server.collection.ignores_user = True
    assert ours.search(HER, "车床", limit=3, seconds=5).result() == ours.list_events(HER).hits == []
    with pytest.raises(ValueError, match="needs a user"):
        ours.delete_events("")
    assert not server.bodies("event/batch_delete")


def test_a_listing_reaches_every_event_even_when_they_share_a_moment(server, ours, monkeypatch):
    monkeypatch.setattr(client, "PAGE", 4)
    stored = {server.collection.put(HER, "茶", time=time) for time in [*range(1, 10), *[5] * 6]}
    pages = [ours.list_events(HER)]
    while pages[-1].older:
        pages.append(ours.list_events(HER, pages[-1].older))
    assert {hit.ref for page in pages for hit in page.hits} == stored


def test_either_kind_of_profile_and_a_very_long_call_are_accepted(server, ours):
    server.collection.profile_per_assistant = False
    assert ours.put_profile(HER, "宁波人") == ours.put_profile(HER, "绍兴人")
    ours.add_session(HER, "s_1", [port.Said(str(n), n + 1) for n in range(1001)])
    sent = [message["content"] for message in server.collection.sessions["s_1"]["messages"]]
    assert "\n".join(sent).split() == [str(n) for n in range(1001)]


def test_the_clean_recall_test_tells_submitted_from_searchable_and_leaves_nothing(server):
    server.collection.index_delay = 0.05
    assert trial.clean_recall(settings.store(), interval=0.02).passed
    server.collection.index_delay = 60
    slow = trial.clean_recall(settings.store(), seconds=0)
    assert (slow.submitted, slow.searchable, slow.deleted, slow.passed) == (True, False, False, False)
    assert not server.collection.items
    assert str(slow).startswith("submitted: yes; searchable: no")


def test_the_doctor_tries_it_and_shows_no_key(server):
    assert doctor.viking().status == doctor.clean_recall().status == "verified"
    with server.configured(API_KEY="vk-wrong"):
        check = doctor.viking()
    assert (check.status, "key was refused" in check.detail, "vk-wrong" in check.detail) == ("failed", True, False)
    with server.configured(API_KEY="", COLLECTION=""):
        assert doctor.viking().status == "absent"


@pytest.mark.parametrize(
    ("name", "value"),
    [("API_KEY", ""), ("URL", "http://viking.invalid"), ("RATE", "nan"), ("TRANSCRIPTS", "1"), ("RECALL_TIMEOUT", 3)],
)
def test_a_bad_setting_is_named_and_switches_viking_off(server, name, value):
    with server.configured(**{name: value}):
        with pytest.raises(Misconfigured, match=f"WEILU_VIKING_{name}"):
            settings.store()
        assert settings.usable() is None
