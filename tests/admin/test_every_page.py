"""Every page of the admin, whoever added it, beside an elder who has one of everything."""

import re

from django.apps import apps
from django.contrib import admin
from django.db import models

from companion.safety.models import Alert
from core.custody import tables
from core.models import Elder, Job
from core.work import jobs
from tests.portal.family import settled_family
from tests.support.ops import page_of, walk

RUN = 4


def runs(text):
    """Every four Chinese characters in a row, so that a shortened quotation is found too."""
    return {
        words[at : at + RUN] for words in re.findall(r"[一-鿿]+", text) for at in range(max(1, len(words) - RUN + 1))
    }


def her_words(elder):
    """Whatever is written in any table that goes when she does."""
    found = set()
    for table in apps.get_models():
        texts = [
            f.name for f in table._meta.fields if isinstance(f, models.CharField | models.TextField | models.JSONField)
        ]
        if texts and (path := tables.path_to(Elder, table)):
            for row in table._default_manager.filter(**{path: elder.pk}).values_list(*texts):
                found |= runs(str(row))
    return {run for run in found if len(run) > 1}


def test_no_page_shows_her_words_or_breaks_the_security_policy(ops, operator, monkeypatch):
    family = settled_family()
    assert family.furnished and Alert.objects.exists()
    operator.name = "Ops"
    operator.save()

    def choke(job):
        raise ValueError("我十九岁进的机械厂")

    monkeypatch.setitem(jobs.handlers, "choke", choke)
    jobs.run(Job.objects.create(kind="choke", elder=family.elder, attempts=jobs.MAX_ATTEMPTS - 1).pk)
    # Ops staff do see the names of accounts and organisations, and the personas that they write themselves.
    known = " ".join([family.elder.organisation.name, *type(operator).objects.values_list("name", flat=True)])
    hers = {run for run in her_words(family.elder) if run not in known}
    assert {"机械厂", family.elder.name} <= hers | {run[-3:] for run in hers} and len(hers) > 200

    opened = set()
    for address, response in walk(ops):
        assert response.status_code in (200, 302, 403, 405), address
        if response.status_code == 200 and not response.streaming:
            opened.add(address)
            page = re.sub(r"<textarea.*?</textarea>|<footer.*?</footer>", "", response.text, flags=re.DOTALL)
            chinese = " ".join(re.findall(r"[一-鿿]+", page))
            assert not [run for run in hers if run in chinese], address
            assert not re.search(r"<style|\sstyle=|\son[a-z]+=|<script(?![^>]*(src=|application/json))", page), address
    assert {page_of(model, "changelist") for model in admin.site._registry} | {"/admin/dashboard/"} <= opened
    assert len([address for address in opened if address.endswith("/change/")]) > 15
