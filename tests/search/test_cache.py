from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
from django.db import connection, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from core.access import Purpose, access_elder
from core.custody import personal_data
from memory.models import Memory
from memory.ranking import index as indexes
from memory.ranking.index import Index, packed
from memory.ranking.segments import Document
from memory.search import cache
from memory.search.models import Entry, Layer
from tests.support.factories import ElderFactory, caregiver, remembered


def held(elder):
    index = cache.index_of(elder.pk, Layer.MEMORY)
    return {index.id_at(place) for place in np.flatnonzero(index.alive)}


def test_a_write_that_began_earlier_and_commits_later_is_not_missed(transactional_db):
    elder, written, looked = ElderFactory(), Event(), Event()

    def slow_writer():
        try:
            with transaction.atomic():
                memory = remembered(elder, "我修过车床")
                written.set()
                looked.wait(30)
            return memory
        finally:
            connection.close()

    with ThreadPoolExecutor() as elsewhere:
        slow = elsewhere.submit(slow_writer)
        written.wait(30)
        quick = remembered(elder, "我会拉二胡")
        before = held(elder)
        looked.set()
        assert (before, slow.result().pk.hex in held(elder)) == ({quick.pk.hex}, True)
    personal_data.erase_elder(access_elder(caregiver(elder), elder.pk, Purpose.MANAGE))
    assert not Entry.objects.exists()


def test_what_was_rolled_back_is_taken_back(mother):
    kept = remembered(mother, "我修过车床")
    with transaction.atomic():
        Memory.objects.all().delete()
        added = remembered(mother, "我会拉二胡")
        assert held(mother) == {added.pk.hex}
        transaction.set_rollback(True)
    assert held(mother) == {kept.pk.hex}


def test_a_warm_index_costs_one_query(mother, django_assert_num_queries):
    remembered(mother, "我修过车床")
    first = cache.index_of(mother.pk, Layer.MEMORY)
    with django_assert_num_queries(1):
        assert cache.index_of(mother.pk, Layer.MEMORY) is first


def test_the_cache_keeps_within_its_bound(db, monkeypatch):
    elders = ElderFactory.create_batch(4)
    memories = [remembered(elder, "我修过车床") for elder in elders]
    monkeypatch.setattr(cache, "MOST_BYTES", 2 * cache.index_of(elders[0].pk, Layer.MEMORY).nbytes)
    for elder, memory in zip(elders * 2, memories * 2, strict=True):
        assert held(elder) == {memory.pk.hex}
        assert 0 < cache.held_bytes() <= cache.MOST_BYTES


def document(key, version):
    vectors = np.eye(4, dtype=np.float32)[version : 2 * version + 1] if version else None
    return Document(key, packed({f"word{version}": version + 1, "all": 1}), embedder="e", vectors=vectors)


def contents(index):
    near = index.nearness("e", np.eye(4, dtype=np.float32))
    terms = ("all", "word0", "word1", "word2", "word3")
    return (
        {(term, index.id_at(p), float(w)) for term in terms for p, w in zip(*index.holders(term), strict=True)},
        {index.id_at(p): row.tolist() for p, row in zip(near.places, near.cosines.T, strict=True)} if near else {},
    )


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.dictionaries(st.sampled_from("abcdefg"), st.none() | st.integers(0, 3), max_size=4), max_size=8))
def test_an_index_kept_up_by_changes_equals_one_built_afresh(batches):
    index, truth, most = Index.of([]), {}, indexes.MOST_RECENT
    indexes.MOST_RECENT = 3
    try:
        for batch in batches:
            truth |= batch
            index = index.changed(list(batch), [document(key, v) for key, v in batch.items() if v is not None])
            assert contents(index) == contents(Index.of([document(k, v) for k, v in truth.items() if v is not None]))
    finally:
        indexes.MOST_RECENT = most
