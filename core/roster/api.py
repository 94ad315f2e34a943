"""Rosters in the API: upload one, look at it, change how it is read, import it, undo it."""

from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.models import Elder
from core.people import accounts
from core.roster import drafts, enrolling, models, undoing, wording
from core.roster.reader.rows import LONGEST_PLACE
from core.roster.reader.shapes import Outcome, Remark


class RosterRemark(Shape):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.SerializerMethodField()

    def get_message(self, remark: Remark) -> str:
        return wording.remark(remark)


class RosterContact(Shape):
    name = serializers.CharField()
    relation = serializers.CharField()
    phones = serializers.ListField(child=serializers.CharField())


class RosterRow(Shape):
    sheet = serializers.CharField()
    row = serializers.IntegerField()
    outcome = serializers.CharField(help_text="new, known, skipped or error.")
    name = serializers.CharField()
    born = serializers.CharField(help_text="1940, 1940-03 or 1940-03-05: as much as is certain.")
    ward = serializers.CharField()
    room = serializers.CharField()
    address = serializers.CharField()
    dialect = serializers.CharField()
    contacts = RosterContact(many=True)
    remarks = RosterRemark(many=True)


class RosterColumn(Shape):
    key = serializers.CharField()
    heading = serializers.CharField()
    role = serializers.CharField()
    example = serializers.CharField()
    holds_ids = serializers.BooleanField(help_text="Its values were dropped.")


class RosterLayout(Shape):
    sheets = serializers.ListField(child=serializers.CharField())
    columns = RosterColumn(many=True)


class RosterSheet(Shape):
    number = serializers.IntegerField()
    name = serializers.CharField()
    rows = serializers.IntegerField()
    is_read = serializers.BooleanField()


class RosterPreview(Shape):
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows by outcome.")
    new_wards = serializers.ListField(child=serializers.CharField())
    sheets = RosterSheet(many=True, source="reading.sheets")
    layouts = RosterLayout(many=True, source="reading.layouts")
    remarks = RosterRemark(many=True, source="reading.remarks")


class StayingResident(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    has_talked = serializers.BooleanField()


class RosterUndoing(Shape):
    removed = serializers.IntegerField()
    staying = StayingResident(many=True, help_text="Those who have been in use since. Nothing of theirs is touched.")


class RosterChoices(Body):
    columns = serializers.DictField(
        child=serializers.RegexField(f"^({'|'.join(wording.ROLES)})$"), required=False, help_text="Roles by column key."
    )
    sheets = serializers.ListField(child=serializers.IntegerField(), required=False, allow_null=True)
    date_order = serializers.ChoiceField(
        [str(order) for order in wording.DATE_ORDERS if order], allow_blank=True, required=False
    )
    first_row = serializers.IntegerField(min_value=1, required=False, allow_null=True)
    ward = serializers.CharField(
        max_length=LONGEST_PLACE, required=False, allow_blank=True, help_text="For rows with none."
    )
    script = serializers.ChoiceField(Elder.Script.choices, required=False)
    dialect = serializers.ChoiceField(Elder.Dialect.choices, required=False)
    region = serializers.ChoiceField(Elder.Region.choices, required=False)
    time_zone = serializers.CharField(required=False)


class Roster(Shape):
    id = serializers.UUIDField()
    file_name = serializers.CharField()
    created_at = serializers.DateTimeField()
    imported_at = serializers.DateTimeField(allow_null=True)
    added = serializers.IntegerField()
    choices = RosterChoices()


class RosterDetail(Roster):
    preview = RosterPreview(allow_null=True, help_text="Until it is imported.")
    undoing = RosterUndoing(allow_null=True, help_text="Once it is imported: what undoing it would do.")


class NewRoster(Body):
    file = serializers.FileField(help_text="xlsx, xls or CSV, as multipart/form-data.")


class RosterImport(Body):
    skip_errors = serializers.BooleanField(default=False, help_text="Import the other rows although some have errors.")


class RosterRowFilter(Shape):
    outcome = serializers.RegexField(f"^({'|'.join(Outcome)})$", required=False)


class RostersView(ApiView):
    parser_classes = (MultiPartParser,)

    @operation("rosters", "list_rosters", returns=Roster(many=True))
    def get(self, request: Request, organisation_id: UUID) -> Response:
        return self.listing(Roster, drafts.rosters(accounts.access_membership(self.user, organisation_id)))

    @operation("rosters", "upload_roster", body=NewRoster, returns=RosterDetail, status=201)
    def post(self, request: Request, organisation_id: UUID) -> Response:
        """It adds no one yet. A draft is kept for a day."""
        membership = accounts.access_membership(self.user, organisation_id)
        drafts.rosters(membership)
        file = self.body(NewRoster)["file"]
        return Response(_detail(drafts.begin(membership, file, file.name)), 201)


class OneRosterView(ApiView):
    def roster(self, organisation_id: UUID, roster_id: UUID) -> models.Roster:
        return drafts.access_roster(accounts.access_membership(self.user, organisation_id), roster_id)


class RosterView(OneRosterView):
    @operation("rosters", "read_roster", returns=RosterDetail)
    def get(self, request: Request, **ids: UUID) -> Response:
        return Response(_detail(self.roster(**ids)))

    @operation("rosters", "change_roster", body=RosterChoices, returns=RosterDetail)
    def patch(self, request: Request, **ids: UUID) -> Response:
        """Changes how a draft is read."""
        roster = self.roster(**ids)
        drafts.choose(roster, **self.body(RosterChoices))
        return Response(_detail(roster))

    @operation("rosters", "undo_roster", returns=RosterUndoing)
    def delete(self, request: Request, **ids: UUID) -> Response:
        """Discards a draft, or removes the residents and wards that an import made and no one has used since."""
        roster = self.roster(**ids)
        return Response(RosterUndoing(undoing.undo(roster.member, roster.pk)).data)


class RosterRowsView(OneRosterView):
    @operation("rosters", "list_roster_rows", returns=RosterRow(many=True), parameters=[RosterRowFilter])
    def get(self, request: Request, **ids: UUID) -> Response:
        """Of a draft."""
        entries = drafts.preview(self.roster(**ids)).reading.entries
        wanted = self.query(RosterRowFilter).get("outcome")
        return self.listing(RosterRow, [entry for entry in entries if wanted in (None, entry.outcome)])


class RosterImportView(OneRosterView):
    @operation("rosters", "import_roster", body=RosterImport, returns=Roster)
    def post(self, request: Request, **ids: UUID) -> Response:
        """The caller becomes each new resident's main caregiver. No consent is recorded."""
        roster = self.roster(**ids)
        return Response(Roster(enrolling.enrol(roster.member, roster.pk, **self.body(RosterImport))).data)


def _detail(roster: models.Roster) -> Any:
    preview, undo = (None, undoing.foresee(roster)) if roster.imported_at else (drafts.preview(roster), None)
    return RosterDetail(vars(roster) | {"preview": preview, "undoing": undo}).data
