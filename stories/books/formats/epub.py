"""The book as EPUB 3. The templates escape every word, and the reader's own fonts and size apply."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.template.loader import render_to_string

from stories.books.formats import CONTENT_TYPES, codes
from stories.books.manuscript import Chapter, Manuscript


@dataclass(frozen=True)
class Section:
    key: str
    template: str
    title: str
    chapter: Chapter | None = None


def write(manuscript: Manuscript, folder: Path) -> Path:
    sections = list(_sections(manuscript))
    titles = {story.key: (chapter.key, story.title) for chapter in manuscript.chapters for story in chapter.stories}
    context = {
        "book": manuscript,
        "words": manuscript.words,
        "sections": sections,
        "modified": datetime.fromisoformat(manuscript.made_at).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "people": [(person, [(key, *titles[key]) for key in person.keys]) for person in manuscript.people],
        "timeline": [
            (period, [(moment, titles[moment.key][0] if moment.key else "") for moment in period.moments])
            for period in manuscript.timeline
        ],
    }
    with ZipFile(folder / "book.epub", "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", CONTENT_TYPES["epub"], ZIP_STORED)
        archive.writestr("META-INF/container.xml", render_to_string("book/container.xml"))
        for name in ("package.opf", "style.css"):
            archive.writestr(f"book/{name}", render_to_string(f"book/{name}", context))
        for section in sections:
            page = render_to_string(f"book/{section.template}.xhtml", {**context, "section": section})
            archive.writestr(f"book/{section.key}.xhtml", page.lstrip())
        for picture in manuscript.pictures:
            archive.write(folder / picture.file, f"book/{picture.file}", ZIP_STORED)
        for story in manuscript.stories:
            if story.link:
                archive.writestr(f"book/{story.key}.png", codes.image(story.link, "png"))
    return folder / "book.epub"


def _sections(book: Manuscript) -> Iterator[Section]:
    def named(**present: object) -> Iterator[Section]:
        return (Section(name, name, book.words[name]) for name, content in present.items() if content)

    yield from named(cover=True, dedication=book.dedication, contents=True)
    yield from (Section(chapter.key, "chapter", chapter.title, chapter) for chapter in book.chapters)
    yield from named(album=book.album, timeline=book.timeline, people=book.people, about=True)
