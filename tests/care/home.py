"""An invented care home."""

from dataclasses import dataclass
from uuid import uuid4

from django.urls import reverse

from companion.safety.models import Alert
from core import clock
from core.access import Purpose, access_elder
from core.models import Membership, Ward
from core.notifications.models import Notice
from core.people import invitations, wards
from tests.support.factories import ElderFactory, OrganisationFactory, UserFactory, caregiver


@dataclass
class CareHome:
    matron: Membership
    nurse: Membership
    ward: Ward

    @property
    def screen(self):
        return reverse("ward", args=[self.ward.organisation_id, self.ward.pk])


def care_home():
    organisation = OrganisationFactory(name="松鹤苑", kind="care_home")
    matron = Membership.objects.create(organisation=organisation, user=UserFactory(name="王院长"), is_owner=True)
    ward, nurse = wards.create(matron, "二楼东区"), UserFactory(name="小周")
    invitations.accept(nurse, invitations.invite_to_ward(matron, ward.pk))
    return CareHome(matron, nurse.memberships.get(), ward)


def resident(ward, name, **fields):
    """Her daughter's scope."""
    elder = ElderFactory(organisation=ward.organisation, name=name, **fields)
    daughter = caregiver(elder)
    daughter.memberships.update(is_owner=False)
    wards.place(access_elder(daughter, elder.pk, Purpose.MANAGE), ward.pk)
    return access_elder(daughter, elder.pk, Purpose.MANAGE)


def alerted(elder):
    notice = Notice.objects.create(elder=elder, event="alert")
    return Alert.objects.create(elder=elder, notice=notice, kind="fall", episode=uuid4(), last_at=clock.now())
