"""Running Weilu gives no one the right to read a life. These walk every registered model, whoever adds it."""

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group

from companion.models import ContextSnapshot, DeclinedTopic, ExtractionRun, SummarySentence
from core.access import Purpose, access_elder
from core.models import Access, ApiToken, Consent, Derived, Invitation, Mark, Membership, Recording, Span, Turn
from core.people import accounts
from core.work import jobs
from memory import review
from stories.models import StoryRevision
from tests.support.factories import PASSWORD, ElderFactory, caregiver, remembered, talk, told
from tests.support.ops import page_of


@pytest.fixture
def life(db):
    elder = ElderFactory(name="林秀英", address="阿婆", preferences="慢慢说")
    scope = access_elder(caregiver(elder), elder.pk, Purpose.EDIT)
    call = talk(elder, "我修过车床")
    told(elder, "车床", "我修过车床。")
    review.correct(scope, remembered(elder, "我喜欢散步").pk, "她爱散步")
    SummarySentence.objects.create(elder=elder, conversation=call, generation=1, position=0, text="我修过车床")
    DeclinedTopic.objects.create(elder=elder, subject="借钱")
    ContextSnapshot.objects.create(elder=elder, conversation=call, brief={"facts": ["散步"]}, reasons={})
    ExtractionRun.objects.create(conversation=call, generation=1, format_version=1, engine="builtin")

    def choke(job):
        raise ValueError("我修过车床")

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(jobs.handlers, "choke", choke)
        jobs.run(jobs.enqueue("choke", elder).pk)
    return elder


def test_nothing_that_holds_words_or_grants_access_is_registered():
    kept_out = (Derived, Turn, Span, Mark, Recording, StoryRevision, Access, Membership, Invitation, Consent, ApiToken)
    assert not [model for model in admin.site._registry if issubclass(model, kept_out)]


@pytest.mark.parametrize(
    "address",
    [
        "core/elder/?preferences__contains=慢",
        "core/elder/?name__startswith=林",
        "core/elder/?needs_memory_support=1",
        "core/user/?password__startswith=md5",
        "core/job/?elder__name=林秀英",
        "core/conversation/?turns__text__contains=车床",
        "core/conversation/?elder__name=林秀英",
        "devices/device/?name__startswith=林",
        "devices/device/?group__devices__name=林",
        "companion/extractionrun/?conversation__turns__text__contains=车床",
    ],
)
def test_a_hidden_column_is_no_filter(ops, life, address):
    assert ops.get(f"/admin/{address}").status_code == 400


def test_searching_does_not_match_her_words(ops, life):
    for model in set(admin.site._registry) - {Group}:
        for word in "秀英", "慢慢说", "车床":
            assert ops.get(page_of(model, "changelist"), {"q": word}).context["cl"].result_count == 0


def test_the_first_account_cannot_enter(client, db):
    user = accounts.sign_up(email="fang@example.org", name="小芳", password=PASSWORD)
    assert client.post("/admin/login/", {"username": user.email, "password": PASSWORD}).context["form"].errors
    client.force_login(user)
    for page in ["/admin/", *(page_of(model, "changelist") for model in admin.site._registry)]:
        assert client.get(page)["Location"].startswith("/admin/login/")
