import io
from zipfile import ZipFile

from django.core.files.base import ContentFile

from core.access import Purpose, access_elder
from stories import review
from stories.books.models import Edition, Preview
from tests.support.factories import told

PAGES = {
    "book": ("view",),
    "book_cover": ("edit",),
    "book_chapter": ("edit", "stage"),
    "book_story": ("edit", "printed_thread_id"),
}
API_PURPOSES = dict.fromkeys(["update_book", "update_book_chapter", "update_book_story", "make_book"], "edit")


def furnish(elder, daughter):
    """The edition stands in for a real one, which takes a typesetter."""
    thread = told(elder, "看社戏", "我十岁那年，村里搭台唱了三天戏。")
    review.confirm(access_elder(daughter, elder.pk, Purpose.EDIT), thread.pk, version=thread.version)
    edition, epub = Edition(elder=elder, state="ready", page_count=1), io.BytesIO()
    ZipFile(epub, "w").close()
    edition.epub.save("book.epub", ContentFile(epub.getvalue()))
    Preview(edition=edition, number=1).image.save("page.jpg", ContentFile(b"page"))
    return {"stage": "childhood", "printed_thread_id": thread.pk, "file_format": "epub"}
