"""The audit trail, in plain words."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core import audit
from core.access import Purpose, Scope
from core.models import AuditEvent, Consent, Elder, Role
from core.portal.pages import elder_page, paged, show

PAGE_SIZE = 50
WORDINGS = {
    "addition.added": _("Added something beside a story"),
    "addition.removed": _("Removed something from beside a story"),
    "family.joined": _("Added them to a family’s archive"),
    "family.left": _("Took them out of a family’s archive"),
    "access.removed": _("Removed someone's access"),
    "companion.updated": _("Worked through a conversation"),
    "consent.granted": _("Recorded a consent"),
    "consent.withdrawn": _("Withdrew a consent"),
    "conversation.erased": _("Deleted a conversation"),
    "device.moved": _("Moved a device to someone else"),
    "device.paired": _("Paired a device"),
    "device.renamed": _("Renamed a device"),
    "device.revoked": _("Unpaired a device"),
    "elder.enrolled": _("Added them to Weilu"),
    "elder.erased": _("Removed them from Weilu"),
    "elder.exported": _("Downloaded the data"),
    "elder.imported": _("Brought the archive in"),
    "elder.updated": _("Changed the settings"),
    "import.confirmed": _("Started an import"),
    "import.undone": _("Undid an import"),
    "import.uploaded": _("Uploaded a recording or a transcript"),
    "invitation.accepted": _("Accepted an invitation"),
    "invitation.created": _("Made an invitation link"),
    "invitation.withdrawn": _("Cancelled an invitation link"),
    "device.lent": _("Lent them the ward's tablet"),
    "presence.changed": _("Changed where they are"),
    "ward.changed": _("Changed their ward"),
    "ward.created": _("Added a ward"),
    "ward.closed": _("Closed a ward"),
    "ward.staff_removed": _("Removed someone from a ward’s staff"),
    "reminder.added": _("Added a reminder"),
    "reminder.removed": _("Removed a reminder"),
    "alert.acknowledged": _("Answered an alert"),
    "book.arranged": _("Changed the book's cover or contents"),
    "book.made": _("Made the book"),
    "boundary.added": _("Listed a topic to avoid, or someone who has died"),
    "boundary.removed": _("Took something off the topics to avoid"),
    "question.sent": _("Sent a question or a photo"),
    "question.withdrawn": _("Withdrew a question"),
    "entity.dismissed": _("Took a mistaken entry off the map"),
    "entity.restored": _("Put an entry back on the map"),
    "channel.added": _("Added a way to reach a contact"),
    "channel.removed": _("Removed a way to reach a contact"),
    "contact.added": _("Added an emergency contact"),
    "contact.changed": _("Changed an emergency contact"),
    "contact.removed": _("Removed an emergency contact"),
    "contact.tested": _("Sent a test to an emergency contact"),
    "conversation.moved_in": _("Moved a call here from someone else"),
    "conversation.moved_out": _("Moved a call to someone else"),
    "memory.cleared": _("Cleared all memories"),
    "name.mended": _("Mended a name everywhere"),
    "name.unmended": _("Undid the mending of a name"),
    "observation.added": _("Added a note or a photo"),
    "observation.deleted": _("Deleted a note or a photo"),
    "person.merged": _("Merged two people into one"),
    "person.parted": _("Parted two people again"),
    "support.granted": _("Let support look"),
    "support.revoked": _("Ended support’s access"),
    "story.approved": _("They approved a story"),
    "story.declined": _("Turned down new material for a story"),
    "story.merged": _("Merged two stories"),
    "story.polished": _("Asked for an AI wording of a story"),
    "story.split": _("Split a story"),
    "story.updated": _("Changed a story's title or state"),
    "words.not_hers": _("Marked some words as someone else's"),
    "words.restored": _("Put back some words"),
    "memory.confirmed": _("Confirmed a memory"),
    "memory.corrected": _("Corrected a memory"),
    "memory.deleted": _("Deleted a memory"),
    "photo.added": _("Added a photo"),
    "photo.deleted": _("Deleted a photo"),
    "photo.described": _("Changed what is written with a photo"),
    "photo.restored": _("Put back a photo"),
    "photos.erased": _("Erased the deleted photos for good"),
    "voice_link.made": _("Made a public link to a story"),
    "voice_link.revoked": _("Revoked a story's public link"),
    "recordings.erased": _("Erased the voice recordings"),
    "story.confirmed": _("Confirmed a story"),
    "story.rejected": _("Rejected a story"),
    "story.revised": _("Revised a story"),
    "words.erased": _("Erased all conversations, memories and stories"),
    "words.retracted": _("Took back some words, with all that came from them"),
    "words.sealed": _("Kept some words private"),
}
DETAILS = {"kind": dict(Consent.Kind.choices), "role": dict(Role.choices), "presence": dict(Elder.Presence.choices)}


@elder_page(Purpose.MANAGE)
def history(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, audit.history(scope), PAGE_SIZE)
    events = [(event, WORDINGS.get(event.action, _("Made a change")), _detail(event)) for event in page]
    return show(request, scope, "elders/history", page=page, events=events)


def _detail(event: AuditEvent) -> str:
    return next((str(labels.get(event.detail[key], "")) for key, labels in DETAILS.items() if key in event.detail), "")
