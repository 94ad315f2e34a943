from core.models.accounts import ApiToken, Membership, Organisation, User, Ward
from core.models.base import Row
from core.models.elders import Access, Consent, Elder, Family, Invitation, Role
from core.models.ledger import DoomedFile, LedgerEntry
from core.models.operations import Attempt, AuditEvent, Chore, Job, Visit
from core.models.sources import Conversation, Derived, Mark, Recording, SourceKind, Span, Speaker, Turn

__all__ = [
    "Access",
    "ApiToken",
    "Attempt",
    "AuditEvent",
    "Chore",
    "Consent",
    "Conversation",
    "Derived",
    "DoomedFile",
    "Elder",
    "Family",
    "Invitation",
    "Job",
    "LedgerEntry",
    "Mark",
    "Membership",
    "Organisation",
    "Recording",
    "Role",
    "Row",
    "SourceKind",
    "Span",
    "Speaker",
    "Turn",
    "User",
    "Visit",
    "Ward",
]
