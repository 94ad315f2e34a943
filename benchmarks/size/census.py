"""Who is in the crowd: how long each has talked, and where she lives."""

import random
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q

from benchmarks.size.home import NEWCOMER, VETERAN
from benchmarks.size.life import DAYS
from core.models import Access, Elder, Mark, Membership, Organisation, Role, Span, User
from core.people import wards
from memory.models import Memory

VETERAN_SPELLS = 3 * 365 // DAYS
ONE_VETERAN_IN = 500
HOMES = (0.06, 0.03, 0.03, *[0.01] * 18)
"""Each care home's share of the elders. The rest live with their families."""
WARD_BEDS = 100
NURSES_A_WARD = 4
ONE_SEALER_IN = 50
SEALS = 2
ERAS = 24
"""Her people and places come round again after so many spells."""


class Spell(NamedTuple):
    """One copy of the five days. A tag is the end of every id in it, and her newest spell's tag is also her own."""

    tag: str
    era_tag: str
    elder_tag: str
    organisation_tag: str
    number: int
    era: int
    shift: timedelta
    age: timedelta
    founder: bool
    veteran: bool


def spells(elders: int, total: int) -> Iterator[Spell]:
    """A few have three years of daily calls. The rest are log-normal, and one in ten has fallen silent."""
    chance = random.Random(0)
    veterans = max(1, elders // ONE_VETERAN_IN)
    weights = [chance.lognormvariate(0, 1.3) for _ in range(elders - veterans)]
    spare = max(0, total - veterans * VETERAN_SPELLS - len(weights)) / sum(weights)
    lengths = [VETERAN_SPELLS] * veterans + [1 + round(weight * spare) for weight in weights]
    chance.shuffle(lengths)
    homes = [home for home, share in enumerate(HOMES) for _bed in range(round(share * elders))]
    founders: dict[int, str] = {}
    for place, length in enumerate(lengths):
        tags = [f"{chance.getrandbits(96):024x}" for _ in range(length)]
        organisation = founders.setdefault(homes[place], tags[0]) if place < len(homes) else tags[0]
        veteran = length >= VETERAN_SPELLS
        quiet = timedelta(days=0 if veteran or place % 10 else 6, minutes=chance.randrange(12 * 60))
        for number, tag in enumerate(tags):
            era, shift, age = number % ERAS, quiet + number * timedelta(DAYS), quiet + (length - 1) * timedelta(DAYS)
            yield Spell(tag, tags[era], tags[0], organisation, number, era, shift, age, organisation == tag, veteran)


@transaction.atomic
def settle(crowd: list[Spell]) -> None:
    """Names the veteran, and gives each organisation of several elders a manager, wards and nurses."""
    veteran = next(spell for spell in reversed(crowd) if spell.veteran)
    Elder.objects.filter(handle__startswith=veteran.elder_tag).update(handle=VETERAN)
    tags = dict.fromkeys(spell.organisation_tag for spell in crowd if spell.organisation_tag != spell.elder_tag)
    for number, tag in enumerate(tags):
        home = Elder.objects.get(family__id__endswith=f"{tag[-12:]}").organisation
        home.kind, home.name = Organisation.Kind.CARE_HOME, f"第{number + 1}敬老院"
        home.save()
        home.memberships.update(is_owner=False)
        manager = _member(home, f"manager{number}", is_owner=True)
        residents = list(Elder.objects.filter(organisation=home).values_list("pk", flat=True))
        # Whoever imports a roster looks after everyone on it.
        Access.objects.bulk_create(Access(membership=manager, elder_id=key, role=Role.OWNER) for key in residents)
        for first in range(0, len(residents), WARD_BEDS):
            ward = wards.create(manager, f"{first // WARD_BEDS + 1}楼")
            Elder.objects.filter(pk__in=residents[first : first + WARD_BEDS]).update(ward=ward)
            ward.staff.add(*(_member(home, f"nurse{number}.{first + n}") for n in range(NURSES_A_WARD)))
            wards.grant_accesses(ward)


@transaction.atomic
def seal_some() -> None:
    """One elder in fifty, the veteran among them, has sealed a few things. Every read of hers then pays for it."""
    keys = list(Elder.objects.order_by("pk").values_list("pk", flat=True))[::ONE_SEALER_IN]
    for elder in Elder.objects.filter(Q(pk__in=keys) | Q(handle__in=[NEWCOMER, VETERAN])):
        for span in Span.objects.filter(pk__in=Memory.objects.filter(elder=elder).values("spans")[1 : 1 + SEALS]):
            Mark.objects.create(turn_id=span.turn_id, start=span.start, end=span.end, kind=Mark.Kind.SEALED)


def _member(home: Organisation, name: str, is_owner: bool = False) -> Membership:
    user = User.objects.create_user(f"{name}@example.org", name=name)
    return Membership.objects.create(organisation=home, user=user, is_owner=is_owner)
