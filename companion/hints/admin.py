"""What became of each hint. There are no words to show."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from companion.hints.models import Hint
from core.admin import OpsAdmin, short_id


@admin.register(Hint)
class HintAdmin(OpsAdmin[Hint]):
    about = _("Whether each hint reached the model, the vendor or the device in time.")
    list_display = ["created_at", "trigger", "fate", "taker", "call", "revision", "based_on_turn"]
    fields = ["created_at", "trigger", "fate", "taker", "call", "revision", "based_on_turn", "expires_at", "settled_at"]
    list_filter = ["fate", "trigger", "taker", "created_at"]
    search_fields = ["conversation__id__startswith", "conversation__elder__id__startswith"]
    search_help_text = _("Search by id.")

    @admin.display(description=_("conversation"))
    def call(self, hint: Hint) -> str | None:
        return short_id(hint.conversation_id)
