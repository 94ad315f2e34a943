from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from companion.models import ExtractionRun
from core.models import AuditEvent, Job, User
from core.people import api_tokens
from core.work import jobs
from tests.support.factories import UserFactory, talk


def staff_who_may(client, *codenames):
    user = UserFactory(is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    client.force_login(user)
    return client


def test_deactivating_ends_her_tokens_for_good_and_touches_nothing_else(ops, daughter):
    _, secret = api_tokens.issue(daughter, "hers")
    page = f"/admin/core/user/{daughter.pk}/change/"
    assert daughter.password not in ops.get(page).text
    assert ops.post(page, {"email": "ops@example.org", "password": "mine-now"}).status_code == 302
    saved = User.objects.get(pk=daughter.pk)
    assert (saved.is_active, saved.email, saved.password) == (False, daughter.email, daughter.password)
    ops.post(page, {"is_active": "on"})
    assert User.objects.get(pk=daughter.pk).is_active and api_tokens.holder(secret) is None


def test_only_a_superuser_makes_staff_and_no_one_edits_herself(ops, client, operator, daughter):
    page, promotion = f"/admin/core/user/{daughter.pk}/change/", {"is_active": "on", "is_staff": "on"}
    junior = staff_who_may(client, "change_user")
    junior.post(page, promotion)
    assert not User.objects.get(pk=daughter.pk).is_staff
    ops.post(page, promotion)
    assert User.objects.get(pk=daughter.pk).is_staff
    for caller in junior, ops:
        assert caller.post(f"/admin/core/user/{operator.pk}/change/", {}).status_code == 403


def test_records_are_read_only(ops, mother, daughter):
    rows = {
        "core/elder": mother,
        "core/organisation": mother.organisation,
        "core/job": jobs.enqueue("extract", mother),
        "core/auditevent": AuditEvent.objects.create(organisation=mother.organisation, action="elder.enrolled"),
    }
    for model, row in rows.items():
        assert ops.get(f"/admin/{model}/{row.pk}/change/").status_code == 200
        for action in "change", "delete":
            assert ops.post(f"/admin/{model}/{row.pk}/{action}/", {"post": "yes"}).status_code == 403
    for page in "user/add", "elder/add", f"user/{daughter.pk}/delete":
        assert ops.post(f"/admin/core/{page}/", {"post": "yes"}).status_code == 403


def test_dead_jobs_are_found_and_retried(ops, client, operator, mother):
    dead = Job.objects.create(kind="extract", elder=mother, state="dead", attempts=7, error="Unavailable: timed out")
    done = Job.objects.create(kind="extract", elder=mother, state="done")
    listing = ops.get("/admin/core/job/", {"state__exact": "dead", "kind": "extract", "q": mother.pk})
    assert list(listing.context["cl"].result_list) == [dead] and "timed out" in listing.text
    action = {"action": "retry", "_selected_action": [dead.pk, done.pk]}
    staff_who_may(client, "view_job").post("/admin/core/job/", action)
    assert not jobs.due().exists()
    ops.post("/admin/core/job/", action)
    assert list(jobs.due()) == [dead]
    assert list(LogEntry.objects.values_list("user", "object_id")) == [(operator.pk, str(dead.pk))]


def test_a_run_shows_why_the_gate_refused(ops, mother):
    rejections = [{"item": "memory", "reason": "negation", "fell_back": False}] * 2
    call = talk(mother, "你好")
    ExtractionRun.objects.create(conversation=call, generation=1, format_version=1, engine="x", rejections=rejections)
    page = ops.get("/admin/companion/extractionrun/", {"q": mother.pk})
    assert '2 × memory · dropped · The sense was changed <code class="quiet">negation</code>' in page.text
