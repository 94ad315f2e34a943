"""Taking a roster in, and showing what importing it would do."""

from collections import Counter
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import IO, Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import clock
from core.errors import Forbidden, NotFound, Stale
from core.models import Elder, Membership, Organisation
from core.roster import wording
from core.roster.models import Roster
from core.roster.reader import files, namesakes, scrubbing, shapes
from core.roster.reader.reading import Choices, Reading, column_keys, read
from core.roster.reader.shapes import Entry, Outcome, Sheet, Unreadable
from providers.text import HAN, fold

DRAFT_LIFE = timedelta(days=1)
MOST_DRAFTS = 5
SETTINGS = ("script", "dialect", "region", "time_zone")
"""Given to every resident. A column of dialects overrides that one."""
BY_SCRIPT = {
    Elder.Script.TRADITIONAL: {"script": "zh-Hant", "region": "TW", "time_zone": "Asia/Taipei"},
    Elder.Script.ENGLISH: {"script": "en", "dialect": "english", "region": "other"},
}


@dataclass(frozen=True)
class Preview:
    roster: Roster
    reading: Reading
    new_wards: list[str]

    @property
    def new(self) -> list[Entry]:
        return [entry for entry in self.reading.entries if entry.outcome == Outcome.NEW]

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(entry.outcome for entry in self.reading.entries)
        return {outcome.value: counted[outcome] for outcome in Outcome}


def may_import(membership: Membership) -> bool:
    return membership.is_owner and membership.organisation.kind == Organisation.Kind.CARE_HOME


def rosters(membership: Membership) -> QuerySet[Roster]:
    """Only her own, since she is the main caregiver of those whom they added."""
    if not membership.is_owner:
        raise Forbidden
    return membership.rosters.exclude(pk__in=_stale()).defer("sheets").order_by("-created_at")


def access_roster(membership: Membership, roster_id: UUID, *, lock: bool = False) -> Roster:
    hers = rosters(membership)
    if roster := (hers.select_for_update() if lock else hers).filter(pk=roster_id).first():
        return roster
    raise NotFound


def draft(membership: Membership | None, file: IO[bytes], name: str, **choices: Any) -> Roster:
    """Not saved. With no membership it can only be previewed."""
    if membership and not may_import(membership):
        raise ValidationError(_("A roster is imported by whoever runs a care home."))
    try:
        sheets = files.load(file.read(shapes.MOST_MEGABYTES * shapes.MEGABYTE + 1))
        column_keys(sheets)  # It refuses a file with too many layouts.
    except Unreadable as refusal:
        raise ValidationError(wording.refusal(refusal.remark)) from None
    roster = Roster(file_name=scrubbing.clean(name), sheets=[vars(sheet) for sheet in sheets])
    roster.choices = asdict(Choices()) | _likely_settings(membership, sheets)
    if membership:
        roster.member = membership
    _apply(roster, choices)
    return roster


def begin(membership: Membership, file: IO[bytes], name: str, **choices: Any) -> Roster:
    roster = draft(membership, file, name, **choices)
    roster.save()
    older = rosters(membership).filter(imported_at=None).values("pk")[MOST_DRAFTS:]
    Roster.objects.filter(pk__in=older).delete()
    return roster


def choose(roster: Roster, **choices: Any) -> None:
    """Those not given stay as they were."""
    _apply(roster, choices)
    if not Roster.objects.filter(pk=roster.pk, imported_at=None).update(choices=roster.choices):
        raise Stale


def preview(roster: Roster) -> Preview:
    reading = read(_sheets(roster), _choices(roster))
    home = roster.member.organisation if roster.member_id else None
    namesakes.match(reading.entries, _residents(home) if home else [])
    named = {namesakes.key(entry.ward): entry.ward for entry in reading.entries if entry.outcome == Outcome.NEW}
    there = {"", *(namesakes.key(ward.name) for ward in (home.wards.all() if home else []))}
    return Preview(roster, reading, [name for key, name in named.items() if key not in there])


def discard_stale() -> None:
    _stale().delete()


def _stale() -> QuerySet[Roster]:
    return Roster.objects.filter(imported_at=None, created_at__lt=clock.now() - DRAFT_LIFE)


def _sheets(roster: Roster) -> list[Sheet]:
    if roster.sheets is None:
        raise Stale
    return [Sheet(**sheet) for sheet in roster.sheets]


def _choices(roster: Roster) -> Choices:
    return Choices(**{name: value for name, value in roster.choices.items() if name not in SETTINGS})


def _apply(roster: Roster, choices: dict[str, Any]) -> None:
    sheets = _sheets(roster)
    chosen = roster.choices | choices | {"columns": roster.choices["columns"] | choices.get("columns", {})}
    chosen["ward"] = scrubbing.clean(chosen["ward"])
    Elder(name="-", **{name: chosen[name] for name in SETTINGS}).clean_fields(exclude=["organisation", "family"])
    if not all(1 <= number <= len(sheets) for number in chosen["sheets"] or []):
        raise ValidationError({"sheets": _("The file has no such sheet.")})
    if chosen["columns"] and (unknown := sorted(chosen["columns"].keys() - column_keys(sheets))):
        raise ValidationError({"columns": _("The file has no column %(key)s.") % {"key": unknown[0]}})
    roster.choices = chosen


def _residents(home: Organisation) -> list[namesakes.Known]:
    residents = []
    for elder in home.elders.select_related("listing", "ward").order_by("created_at", "pk"):
        if listing := getattr(elder, "listing", None):
            residents.append(namesakes.Known((elder.name, listing.name), listing.born, listing.ward, listing.room))
        else:
            residents.append(namesakes.Known((elder.name,), str(elder.birth_year or ""), str(elder.ward or ""), ""))
    return residents


def _likely_settings(membership: Membership | None, sheets: list[Sheet]) -> dict[str, Any]:
    """Those of the home's newest resident, or else those that go with the file's script."""
    if membership and (newest := membership.organisation.elders.order_by("created_at").values(*SETTINGS).last()):
        return dict(newest)
    text = "".join(cell for _number, cells in sheets[0].lines[:20] for cell in cells)
    letters = "".join(HAN.findall(text))
    settings = {name: str(getattr(Elder(), name)) for name in SETTINGS}
    if not letters:
        return settings | BY_SCRIPT[Elder.Script.ENGLISH]
    changed = sum(letter != folded for letter, folded in zip(letters, fold(letters), strict=True))
    return settings | BY_SCRIPT[Elder.Script.TRADITIONAL] if changed * 10 > len(letters) else settings
