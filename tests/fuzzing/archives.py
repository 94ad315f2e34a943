"""Archives with a value changed. Each must be refused, or give an elder whose every page opens."""

import io
import json
import random
from zipfile import ZipFile

from django.db import transaction
from django.test import Client

from core.access import Purpose, access_elder
from core.archive import TABLES, loading, writing
from core.models import Membership
from tests.fuzzing.mutating import mutated, scrambled, within
from tests.portal.family import settled_family, url
from tests.support.factories import OrganisationFactory, UserFactory

PAGES = ("overview", "stories", "memories", "conversations", "reminders", "album", "questions")


class Archives:
    def __init__(self):
        family = settled_family()
        assert family.furnished
        writing.write(access_elder(family.daughter, family.elder.pk, Purpose.MANAGE), file := io.BytesIO())
        self.whole = file.getvalue()
        with ZipFile(file) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.newcomer = Membership.objects.create(organisation=OrganisationFactory(), user=UserFactory(), is_owner=True)
        self.client = Client()
        self.client.force_login(self.newcomer.user)

    def packed(self, tables):
        with ZipFile(file := io.BytesIO(), "w") as archive:
            for name, content in (self.parts | {TABLES: tables}).items():
                archive.writestr(name, content)
        return file.getvalue()

    def damaged(self, number):
        chance, contents = random.Random(number), json.loads(self.parts[TABLES])
        contents["tables"] = {label: rows for label, rows in contents["tables"].items() if rows}
        if (roll := chance.random()) < 0.15:
            return mutated(chance, [self.whole], 1000)
        changed = (
            scrambled(chance, contents) if roll < 0.3 else contents | {"tables": scrambled(chance, contents["tables"])}
        )
        return self.packed(json.dumps(changed))

    def is_imported(self, archive):
        with transaction.atomic():
            try:
                with within(10):
                    scope = loading.load(self.newcomer, io.BytesIO(archive))
            except loading.Refused:
                return False
            writing.write(scope, io.BytesIO())
            for page in PAGES:
                assert self.client.get(url(page, scope.elder)).status_code == 200
            transaction.set_rollback(True)
        return True
