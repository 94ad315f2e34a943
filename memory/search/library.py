"""Reading what ops staff wrote. Nothing of hers is ever written here."""

from django.db.models import QuerySet

from memory.search.models import Article


def published(language: str) -> QuerySet[Article]:
    return Article.objects.filter(published=True, language=language).order_by("created_at", "pk")
