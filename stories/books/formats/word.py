"""The book as DOCX, for a family that wants to go on editing it."""

import io
from itertools import count
from pathlib import Path

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from stories.books.formats import codes, word_styles
from stories.books.manuscript import Manuscript, Picture, Story


def write(manuscript: Manuscript, folder: Path) -> Path:
    writer = _Writer(manuscript, folder)
    writer.front()
    for chapter in manuscript.chapters:
        writer.heading(chapter.key, f"{chapter.number} · {chapter.title}", "Heading 1")
        for story in chapter.stories:
            writer.story(story)
    writer.back()
    writer.document.save(str(folder / "book.docx"))
    return folder / "book.docx"


class _Writer:
    def __init__(self, book: Manuscript, folder: Path) -> None:
        self.book, self.folder, self.document = book, folder, word_styles.blank(book)
        self.scale = 1.414 if book.large_print else 1
        self._bookmarks = count(1)
        # Looking a style up by name reads them all, which a long book would do thousands of times.
        self._style_ids = {name: self.document.styles[name].style_id for name in word_styles.STYLES}

    def front(self) -> None:
        book, footer = self.book, self.document.sections[0].footer.paragraphs[0]
        _field(footer, "PAGE", footer)
        if book.cover:
            self._picture(book.cover, 100, 85).paragraph_format.space_before = Mm(12)
        self._add(book.title, "Title").paragraph_format.space_before = None if book.cover else Mm(50)
        for line in filter(None, [book.subtitle, book.words["told_by"]]):
            self._add(line, "Subtitle")
        self._alone(book.dedication, "Centred")
        self._add(book.words["contents"], "Contents Title")
        rows = []
        for chapter in book.chapters:
            rows.append(self._reference(chapter.key, f"{chapter.number} · {chapter.title}", "toc 1"))
            rows += [self._reference(story.key, story.title, "toc 2") for story in chapter.stories]
        sections = {"album": book.album, "timeline": book.timeline, "people": book.people}
        rows += [self._reference(name, book.words[name], "toc 1") for name in sections if sections[name]]
        # Word adds the page numbers when this field is updated.
        _field(rows[0], r'TOC \o "1-2" \h', rows[-1])

    def story(self, story: Story) -> None:
        self.heading(story.key, story.title, "Heading 2")
        if story.ai_written:
            self._add(self.book.words["ai"], "AI Label")
        for paragraph in story.paragraphs:
            self._add(paragraph, "Body Text")
        if story.note:
            self._add(story.note, "Note")
        for picture in story.pictures:
            self._plate(picture)
        if story.link:
            code = self._add("", "Note")
            code.paragraph_format.keep_with_next = True
            code.add_run().add_picture(io.BytesIO(codes.image(story.link, "png")), width=Mm(22 * self.scale))
            self._add(self.book.words["listen"].replace("\n", " "), "Note")

    def back(self) -> None:
        book = self.book
        self._section("album", book.album)
        for picture in book.album:
            self._plate(picture)
        self._section("timeline", book.timeline)
        for period in book.timeline:
            if period.title:
                self._add(period.title, "Heading 3")
            for moment in period.moments:
                self._add(" · ".join(filter(None, [moment.time, moment.title])), "Normal")
        self._section("people", book.people)
        for person in book.people:
            self._add(person.name, "Heading 3")
            if person.picture:
                self._picture(person.picture, 28, 28, "Normal")
            self._add(person.quote, "Normal")
        self._alone(book.colophon, "Caption")

    def heading(self, key: str, title: str, style: str) -> None:
        element, mark = self._add(title, style)._p, {qn("w:id"): str(next(self._bookmarks))}
        element.insert(1, OxmlElement("w:bookmarkStart", {**mark, qn("w:name"): _bookmark(key)}))
        element.append(OxmlElement("w:bookmarkEnd", mark))

    def _section(self, name: str, content: object) -> None:
        if content:
            self.heading(name, self.book.words[name], "Heading 1")

    def _reference(self, key: str, title: str, style: str) -> Paragraph:
        paragraph, link = self._add(title, style), OxmlElement("w:hyperlink", {qn("w:anchor"): _bookmark(key)})
        link.extend(run._r for run in paragraph.runs)
        paragraph._p.append(link)
        return paragraph

    def _alone(self, lines: list[str], style: str) -> None:
        """On a page of their own."""
        for paragraph in [self._add(line, style) for line in lines][:1]:
            paragraph.paragraph_format.page_break_before = True
            paragraph.paragraph_format.space_before = Mm(50)

    def _plate(self, picture: Picture) -> None:
        self._picture(picture, 105, 75).paragraph_format.keep_with_next = bool(picture.caption)
        if picture.caption:
            self._add(picture.caption, "Caption")

    def _picture(self, picture: Picture, width: int, height: int, style: str = "Centred") -> Paragraph:
        paragraph, wide = self._add("", style), min(width, height * picture.width / picture.height)
        paragraph.add_run().add_picture(str(self.folder / picture.file), width=Mm(wide * self.scale))
        return paragraph

    def _add(self, text: str, style: str) -> Paragraph:
        paragraph = self.document.add_paragraph(text)
        paragraph._p.style = self._style_ids[style]
        return paragraph


def _bookmark(key: str) -> str:
    """Word takes 40 letters, digits and underscores."""
    return key.replace("-", "_")


def _field(first: Paragraph, instruction: str, last: Paragraph) -> None:
    """Makes the paragraphs from first to last the present result of a field."""
    begin, separate, end = (
        OxmlElement("w:fldChar", {qn("w:fldCharType"): kind}) for kind in ("begin", "separate", "end")
    )
    code = OxmlElement("w:instrText")
    code.text = instruction
    for at, part in enumerate([begin, code, separate], start=1):
        run = OxmlElement("w:r")
        run.append(part)
        first._p.insert(at, run)
    last.add_run()._r.append(end)
