"""Reminders, birthdays and care facts."""

from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from companion.care import about, models, reminders
from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape


class Reminder(Shape):
    id = serializers.UUIDField()
    text = serializers.CharField(help_text="For a birthday, whose it is; empty for her own.")
    is_birthday = serializers.BooleanField()
    repeat = serializers.ChoiceField(models.Reminder.Repeat.choices)
    first_day = serializers.DateField()
    set_by = serializers.CharField(help_text="Empty when she set it herself.")


class Occasion(Shape):
    reminder = Reminder()
    day = serializers.DateField()
    heard = serializers.BooleanField()
    undelivered = serializers.BooleanField(help_text="Its day has passed, and she never heard it.")


class NewReminder(Body):
    text = serializers.CharField(max_length=models.LONGEST_TEXT)
    day = serializers.DateField()
    repeat = serializers.ChoiceField(models.Reminder.Repeat.choices, default=models.Reminder.Repeat.ONCE.value)


class NewBirthday(Body):
    whose = serializers.CharField(max_length=60, allow_blank=True, default="", help_text="Empty for her own.")
    month = serializers.IntegerField(min_value=1, max_value=12)
    day = serializers.IntegerField(min_value=1, max_value=31)
    lunar = serializers.BooleanField(default=False)


class CareFact(Shape):
    category = serializers.CharField()
    content = serializers.CharField()
    said_at = serializers.DateTimeField()


class CareFacts(Shape):
    facts = CareFact(many=True)


class RemindersView(ApiView):
    @operation("care", "list_reminders", returns=Occasion(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """By day: each that fell in the last month or falls today, and the next of every reminder."""
        return self.listing(Occasion, reminders.occasions(access_elder(self.user, elder_id, Purpose.VIEW)))

    @operation("care", "add_reminder", body=NewReminder, returns=Reminder, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.CARE)
        return Response(Reminder(reminders.add(scope, **self.body(NewReminder))).data, 201)


class BirthdaysView(ApiView):
    @operation("care", "add_birthday", body=NewBirthday, returns=Reminder, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.CARE)
        return Response(Reminder(reminders.add_birthday(scope, **self.body(NewBirthday))).data, 201)


class ReminderView(ApiView):
    @operation("care", "remove_reminder")
    def delete(self, request: Request, elder_id: UUID, reminder_id: UUID) -> Response:
        reminders.remove(access_elder(self.user, elder_id, Purpose.CARE), reminder_id)
        return Response(status=204)


class CareFactsView(ApiView):
    @operation("care", "read_care_facts", returns=CareFacts)
    def get(self, request: Request, elder_id: UUID) -> Response:
        """All that care staff see of what she says."""
        headings = about.facts(access_elder(self.user, elder_id, Purpose.VIEW))
        return Response(CareFacts({"facts": [fact for heading in headings for fact in heading.facts]}).data)
