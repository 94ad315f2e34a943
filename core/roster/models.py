from django.db import models

from core.models import Elder, Membership, Row, Ward


class Roster(Row):
    """One file: a draft while it is previewed, and afterwards the record that lets its import be undone."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="rosters")
    file_name = models.CharField(max_length=160)
    # Its cells, less every ID number. The file itself is never stored, and these go when it is imported.
    sheets = models.JSONField(null=True)
    choices = models.JSONField(default=dict)
    imported_at = models.DateTimeField(null=True)
    added = models.PositiveIntegerField(default=0)
    new_wards = models.ManyToManyField(Ward, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(imported_at=None) | models.Q(sheets__isnull=True),
                name="imported_roster_has_no_cells",
            )
        ]


class Listing(Row):
    """What a roster said of one resident. A later import knows her by it, though she is renamed or moved."""

    elder = models.OneToOneField(Elder, models.CASCADE, related_name="listing")
    roster = models.ForeignKey(Roster, models.SET_NULL, null=True, related_name="listings")
    name = models.CharField(max_length=60)
    born = models.CharField(max_length=10, blank=True)
    ward = models.CharField(max_length=60, blank=True)
    room = models.CharField(max_length=60, blank=True)
    # Each has name, relation and phones. Weilu tells them nothing.
    contacts = models.JSONField(default=list)
