"""Bearer tokens for the API. Like a session, a token ends when its user's password changes."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core.custody import ledger
from core.errors import NotFound
from core.models import ApiToken, User
from core.people import tokens
from core.people.throttle import Limit

ISSUED = Limit("API token", 100, timedelta(hours=1))


def issue(user: User, name: str) -> tuple[ApiToken, str]:
    """The row and its secret, which cannot be read again."""
    secret = tokens.new_token()
    token = ApiToken(user=user, name=name, digest=tokens.digest(secret), password_stamp=user.get_session_auth_hash())
    token.clean_fields()
    ISSUED.spend(user.pk)
    token.save()
    return token, secret


def holder(secret: str) -> User | None:
    token = ApiToken.objects.select_related("user").filter(digest=tokens.digest(secret), user__is_active=True).first()
    return token.user if token and token.password_stamp == token.user.get_session_auth_hash() else None


def live(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.filter(password_stamp=user.get_session_auth_hash()).order_by("-created_at")


@transaction.atomic
def revoke(user: User, token_id: UUID) -> None:
    if not ledger.remove(None, live(user).filter(pk=token_id)):
        raise NotFound


@transaction.atomic
def revoke_all(user: User) -> None:
    ledger.remove(None, user.api_tokens.all())
