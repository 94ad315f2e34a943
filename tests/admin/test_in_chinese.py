"""What the console calls things. Codes that ops staff type or search for stay as they are."""

import re
from pathlib import Path
from typing import get_args

import pytest
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import translation

from companion.grounding.gate import Item
from core.models import Job
from core.work import jobs
from opsconfig.console import roles, vocabulary
from opsconfig.evaluation.details import FINDINGS, worded
from tests.support.factories import UserFactory
from tests.support.ops import page_of

ROOT = Path(__file__).parents[2]
NAMES = re.compile(r"ID|p50|p95|English|OpenAI Realtime|.*/.*|UTC")


@pytest.fixture(params=["zh-hans", "zh-hant"])
def chinese(request):
    with translation.override(request.param):
        yield request.param


def labels(model, page, request):
    columns = {*page.get_list_display(request), *admin.utils.flatten(page.fields or ())}
    columns |= {name for _title, part in page.fieldsets or () for name in part["fields"]}
    yield from (model._meta.verbose_name, model._meta.verbose_name_plural, getattr(page, "about", ""))
    yield from (admin.utils.label_for_field(column, model, page, form=page.form) for column in columns)
    yield from (description for _act, _name, description in page.get_actions(request).values())
    columns |= {each for each in page.list_filter if isinstance(each, str)}
    for field in model._meta.fields:
        if field.name in columns or model._meta.app_label == "opsconfig":
            yield from (field.help_text, *(label for _value, label in field.flatchoices))
            yield field.verbose_name if field.editable or field.name in columns else ""
    for each in page.list_filter:
        if isinstance(each, type):
            yield from (each.title, *(label for _value, label in each(request, {}, model, page).lookup_choices))


def test_every_table_column_choice_and_permission_is_named(rf, operator, chinese):
    request = rf.get("/admin/")
    request.user = operator
    shown = [(model, label) for model, page in admin.site._registry.items() for label in labels(model, page, request)]
    shown += [(Permission, label) for label in roles.offered(admin.site).values()]
    english = [(model, str(label)) for model, label in shown if label and not re.search("[一-鿿]", str(label))]
    assert [(model, label) for model, label in english if not NAMES.fullmatch(label)] == []
    assert set(get_args(Item)) == set(vocabulary.GATE_ITEMS)


def test_a_job_is_named_and_keeps_its_code(ops, chinese):
    job = Job.objects.create(kind="book.build")
    page = ops.get(page_of(Job, "change", job.pk), headers={"Accept-Language": chinese}).text
    assert str(vocabulary.JOBS[job.kind]) in page and job.kind in page and jobs.queue_of(job.kind) in page
    assert f"Job {job.pk}" not in page
    assert set(jobs.handlers) <= set(vocabulary.JOBS)


def test_a_role_can_be_given_every_permission_that_is_asked_for():
    apps = {app.partition(".")[0] for app in settings.INSTALLED_APPS}
    source = "".join(path.read_text() for app in apps for path in (ROOT / app).rglob("*.py"))
    asked = set(re.findall(r'(?:has_perm\(|^[A-Z_]+ = )"([a-z]+\.(?:view|add|change|delete|act)_\w+)"', source, re.M))
    assert len(asked) > 10 and asked <= set(roles.offered(admin.site))


def test_a_role_is_made_by_ticking_what_it_may_do(ops):
    address = page_of(Group, "add")
    boxes = {label: pk for pk, label in ops.get(address).context["adminform"].form.fields["permissions"].choices}
    ops.post(address, {"name": "Night shift", "permissions": [boxes["Jobs: view"], boxes["View dashboard figures"]]})
    member = UserFactory(is_staff=True)
    member.groups.add(Group.objects.get())
    assert member.get_all_permissions() == {"core.view_job", "usage.view_tally"}


def test_the_doctors_findings_are_worded_and_errors_are_not(chinese):
    assert re.fullmatch("[一-鿿]+ WEILU_LLM_MODEL", worded("WEILU_LLM_MODEL is not set"))
    assert worded("OSError: 100% full") == "OSError: 100% full"
    source = "".join(
        (ROOT / path).read_text() for path in ("providers/doctor.py", "config/management/commands/doctor.py")
    )
    parts = [part.strip(": ") for finding in FINDINGS for part in re.split(r"%\(\w+\)s|database|broker", finding)]
    assert [part for part in parts if part not in source] == []


def test_a_short_password_is_refused_in_chinese(chinese):
    with pytest.raises(ValidationError, match=r"太短.*8"):
        validate_password("x7!")
