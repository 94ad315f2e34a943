"""An empty Word document with the book's page and named styles, so that one change restyles all of it."""

from datetime import UTC, datetime
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle

from stories.books.manuscript import Manuscript

SOFT, EMBER, INK = RGBColor(0x5B, 0x4D, 0x41), RGBColor(0x9C, 0x3D, 0x18), RGBColor(0, 0, 0)
# Those that Word has on Windows, and finds a match for elsewhere.
LATIN_FONT = "Georgia"
CHINESE = {"zh-Hant": ("PMingLiU", "zh-TW")}
SIMPLIFIED = ("SimSun", "zh-CN")
# By name: size, space before and space after, all in sizes of the text; colour; alignment.
STYLES = {
    "Normal": (1, 0, 0.3, INK, Align.LEFT),
    "Body Text": (1, 0, 0.3, INK, Align.JUSTIFY),
    "Title": (2.4, 2, 0.6, INK, Align.CENTER),
    "Subtitle": (1.1, 0.8, 0.5, SOFT, Align.CENTER),
    "Heading 1": (1.7, 2, 1.2, INK, Align.CENTER),
    "Heading 2": (1.25, 1.6, 0.5, INK, Align.LEFT),
    "Heading 3": (1, 1, 0.2, EMBER, Align.LEFT),
    "Caption": (0.85, 0.2, 0.8, SOFT, Align.CENTER),
    "Centred": (1, 0.5, 0.3, INK, Align.CENTER),
    "Note": (0.85, 0, 0.3, SOFT, Align.RIGHT),
    "AI Label": (0.85, 0, 0.6, EMBER, Align.LEFT),
    "Contents Title": (1.7, 2, 1.2, INK, Align.CENTER),
    "toc 1": (1, 0.8, 0.1, INK, Align.LEFT),
    "toc 2": (0.95, 0, 0.1, INK, Align.LEFT),
    "Footer": (0.8, 0, 0, SOFT, Align.CENTER),
}
CUSTOM_PROPERTIES = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/custom-properties"
 xmlns:vt="http://schemas.openxmlformats.org/officeDocument/2006/docPropsVTypes"><property
 fmtid="{{D5CDD505-2E9C-101B-9397-08002B2CF9AE}}" pid="2" name="AIGC"><vt:lpwstr>{}</vt:lpwstr></property>
</Properties>"""


def blank(book: Manuscript) -> Document:
    document = docx.Document()
    scale, size = (1.414, 18.0) if book.large_print else (1.0, 11.5)
    page = document.sections[0]
    page.page_width, page.page_height = (Mm(210), Mm(297)) if book.large_print else (Mm(148), Mm(210))
    page.left_margin = page.right_margin = Mm(19 * scale)
    page.top_margin = page.bottom_margin = Mm(22 * scale)
    page.different_first_page_header_footer = True
    for name, (relative, before, after, colour, alignment) in STYLES.items():
        style = _style(document, name, book.language)
        style.font.size, style.font.color.rgb, style.font.italic = Pt(round(size * relative * 2) / 2), colour, False
        style.font.bold = name.startswith("Heading") or name in ("Title", "Contents Title", "toc 1")
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.alignment = Pt(size * before), Pt(size * after), alignment
        layout.line_spacing = 1.4 if name == "Body Text" else 1.15
        layout.page_break_before = name in ("Heading 1", "Contents Title")
    document.styles["Body Text"].paragraph_format.first_line_indent = Pt(size * (1.3 if book.language == "en" else 2))
    document.styles["toc 2"].paragraph_format.left_indent = Pt(size)
    about = document.core_properties
    about.title, about.author, about.language, about.comments = book.title, book.teller, book.language, ""
    about.created = about.modified = datetime.fromisoformat(book.made_at).astimezone(UTC)
    if book.aigc:
        package, content = document.part.package, CUSTOM_PROPERTIES.format(escape(book.aigc)).encode()
        part = Part(PackURI("/docProps/custom.xml"), CONTENT_TYPE.OFC_CUSTOM_PROPERTIES, content, package)
        package.relate_to(part, RELATIONSHIP_TYPE.CUSTOM_PROPERTIES)
    return document


def _style(document: Document, name: str, language: str) -> ParagraphStyle:
    """Less the template's theme fonts and rules, which would win over ours."""
    styles = document.styles
    style: ParagraphStyle = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for themed in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
        themed.getparent().remove(themed)
    font, tag = CHINESE.get(language, SIMPLIFIED)
    style.font.name = LATIN_FONT
    letters = style.element.get_or_add_rPr()
    letters.rFonts.set(qn("w:eastAsia"), font)
    if language != "en":
        # Quotation marks and ellipses are in both fonts, and Chinese needs the wide ones.
        letters.rFonts.set(qn("w:hint"), "eastAsia")
    letters.append(OxmlElement("w:lang", {qn("w:val"): "en-US", qn("w:eastAsia"): tag}))
    return style
