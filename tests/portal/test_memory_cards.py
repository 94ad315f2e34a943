from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from memory.models import Memory
from tests.memory.conftest import known, learn
from tests.portal.family import url


def test_a_card_shows_her_phrase_and_the_history_but_no_computed_year(signed_in, mother):
    learn(mother, "我七六年进的纺织厂", "event")
    old = Memory.objects.get()
    learn(mother, "说错了，我七七年进的纺织厂", "event")
    page = signed_in.get(url("memory", mother, old.pk), follow=True)
    for words in ("七七年</dd>", "我七六年进的纺织厂", "Put right in their own words"):
        assertContains(page, words)
    assertNotContains(page, "1977")


def test_the_queue_empties_as_it_is_worked_through(signed_in, mother):
    learn(mother, "我爱听越剧", doubtful=True)
    assertContains(signed_in.get(url("memories", mother)), url("review", mother))
    confirmed = signed_in.post(url("confirm_memory", mother, Memory.objects.get().pk) + "?from=review")
    assertRedirects(confirmed, url("review", mother))
    assertContains(signed_in.get(url("review", mother)), "Nothing to check")


def test_clearing_needs_the_box_ticked(signed_in, mother):
    learn(mother, "我爱听越剧")
    signed_in.post(url("clear_memories", mother))
    assert known(mother)
    signed_in.post(url("clear_memories", mother), {"understood": "on"})
    assert not known(mother)
