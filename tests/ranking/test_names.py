from memory.ranking import Candidate, rank


def test_a_name_that_the_segmenter_misreads_still_recalls_its_person():
    memories = [
        Candidate("nephew", "我外甥叫永刚，在大连修船", "family", None),
        Candidate("tea", "我爱喝茶", "preference", None),
    ]
    assert rank("永刚也好久没信儿了", None, memories) == ["nephew"]
