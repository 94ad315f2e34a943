"""Where each page stands in the console, and what it calls the tables and columns that no family ever sees."""

from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from core.models.base import Row

GROUPS = {
    "releases": pgettext_lazy("console", "Releases"),
    "health": pgettext_lazy("console", "Health"),
    "costs": pgettext_lazy("console", "Costs"),
    "fleet": pgettext_lazy("console", "Fleet"),
    "content": pgettext_lazy("console", "Content"),
    "accounts": pgettext_lazy("console", "Accounts"),
}
PLACES = {
    "opsconfig.release": "releases",
    "opsconfig.agentbundle": "releases",
    "opsconfig.personaversion": "releases",
    "evaluation": "releases",
    "opsconfig": "releases",
    "console.deadletter": "health",
    "core.conversation": "health",
    "core.job": "health",
    "safety.alert": "health",
    "companion.extractionrun": "health",
    "usage.spending": "costs",
    "usage": "costs",
    "devices": "fleet",
    "opsconfig.devicegroup": "fleet",
    "search": "content",
    "safety.crisisnumbers": "content",
    "core.organisation": "accounts",
    "core.elder": "accounts",
    "core.user": "accounts",
    "auth": "accounts",
    "support": "accounts",
    "core.auditevent": "accounts",
}
"""By model or by app, in the order shown. Whatever is not here comes last under health."""

TABLES = {
    "auth.group": (_("staff role"), _("staff roles")),
    "companion.extractionrun": (_("extraction run"), _("extraction runs")),
    "core.auditevent": (_("audit event"), _("audit events")),
    "core.conversation": (_("conversation"), _("extraction and sync")),
    "core.elder": (_("elder"), _("elders")),
    "core.job": (_("job"), _("jobs")),
    "core.organisation": (_("organisation"), _("organisations")),
    "core.user": (_("user"), _("users")),
    "notifications.notice": (_("alert kept after erasure"), _("alerts kept after erasure")),
    "safety.alert": (_("alert"), _("alerts")),
}
COLUMNS: dict[str, StrOrPromise] = {
    "acknowledged_at": _("acknowledged"),
    "action": _("action"),
    "actor": _("done by"),
    "attempts": _("attempts"),
    "candidate": _("bundle on trial"),
    "conversation": _("conversation"),
    "created_at": _("created"),
    "detail": _("detail"),
    "elder": _("elder"),
    "elder_id": _("elder"),
    "ended_at": _("ended"),
    "engine": _("engine"),
    "erased_elder": _("erased elder"),
    "error": _("error"),
    "event": _("event"),
    "fallback": _("release to roll back to"),
    "format_version": _("format version"),
    "generation": _("generation"),
    "groups": _("device groups"),
    "id": "ID",
    "kind": _("kind"),
    "last_turn_at": _("last turn"),
    "number": pgettext_lazy("console", "number"),
    "organisation": _("organisation"),
    "percent": _("percentage"),
    "run_after": _("next try"),
    "stable": _("bundle for the rest"),
    "state": _("state"),
    "target_id": _("target"),
    "trial_device_id": _("trial device"),
}
STAGES = {
    "wait": _("Waiting out her pause"),
    "recognition": _("Speech recognition"),
    "commit": _("Saving her turn"),
    "recall": pgettext_lazy("stage", "Recall"),
    "first_sentence": _("First sentence"),
    "synthesis": _("Speech synthesis"),
    "first_audio": _("First audio"),
}
QUEUES = {"celery": _("Extraction"), "media": _("Recordings and books"), "sync": _("Sync")}
JOBS = {
    "book.build": _("Making a book"),
    "book.review": _("Checking a book for withdrawn words"),
    "conversation.extract": _("Extracting from a conversation"),
    "demo.voice": _("Voicing the demo"),
    "evaluation.baseline": _("Taking a baseline report"),
    "evaluation.run": _("Evaluating a bundle"),
    "import.part": _("Working through part of an import"),
    "import.read": _("Reading an imported file"),
    "import.stage": _("Dividing an import into parts"),
    "import.undo": _("Undoing an import"),
    "letter.send": _("Sending a weekly letter"),
    "memory.deleted": _("Clearing up after a deleted memory"),
    "memory.graph": _("Updating the graph"),
    "memory.graph.compact": _("Compacting the graph"),
    "memory.graph.snapshot": _("Taking a snapshot of the graph"),
    "memory.observation": _("Digesting an observation"),
    "memory.profile": _("Rebuilding a profile"),
    "recording.step": _("Transcribing a recording"),
    "search.index": _("Indexing for search"),
    "story.polish": _("Polishing a story"),
    "wish.settle": _("Carrying out a request to forget"),
}
REASONS = {
    "timeout": _("Timed out"),
    "connection": _("No connection"),
    "key": _("Key refused"),
    "rate_limit": _("Rate limit"),
    "rejected": _("Request refused"),
    "server": _("Server error"),
    "unreadable": _("Unreadable answer"),
}
GATE_ITEMS = {
    "memory": pgettext_lazy("proposal", "memory"),
    "sentence": pgettext_lazy("proposal", "story sentence"),
    "title": pgettext_lazy("proposal", "title"),
    "element": pgettext_lazy("proposal", "story element"),
    "follow_up": pgettext_lazy("proposal", "follow-up question"),
    "summary": pgettext_lazy("proposal", "summary"),
    "answer": pgettext_lazy("proposal", "answer"),
}
GATE_REASONS = {
    reason: label
    for label, reasons in (
        (_("The quote is not hers"), "no_quote unknown_line quote_not_found not_her_words hidden_words"),
        (_("Something she did not say"), "language number unsupported_words time_phrase change"),
        (_("The sense was changed"), "negation cropped question recombined"),
        (_("About the wrong person"), "subject"),
        (_("Dreamt, or taken back"), "dreamt corrected"),
        (_("Malformed"), "not_a_question not_asked no_sentence empty too_long"),
    )
    for reason in reasons.split()
}


def place(model: type[Model]) -> tuple[str, int]:
    """Its group, and its rank there."""
    for key in model._meta.label_lower, model._meta.app_label:
        if key in PLACES:
            return PLACES[key], list(PLACES).index(key)
    return "health", len(PLACES)


def name(model: type[Model]) -> None:
    """Migrations read what a model declares, so they do not change."""
    # The pages for history and deleting have a crumb for the app, which leads to its groups.
    model._meta.app_config.verbose_name = pgettext_lazy("console", "Overview")
    if names := TABLES.get(model._meta.label_lower):
        model._meta.verbose_name, model._meta.verbose_name_plural = names
    if model.__str__ is Row.__str__:
        model.__str__ = _by_id  # type: ignore[method-assign, assignment]
    for field in (*model._meta.fields, *model._meta.many_to_many):
        if field.name in COLUMNS and "verbose_name" not in field.deconstruct()[3]:
            field.verbose_name = COLUMNS[field.name]


def _by_id(row: Model) -> str:
    return f"{capfirst(row._meta.verbose_name)} {row.pk}"
