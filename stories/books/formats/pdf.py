"""The book for print. The template is fixed, and reads the manuscript as JSON, so no text can run as markup."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path

from PIL import Image

from providers.machine.typesetter import MissingGlyph, Typesetter, TypesettingFailed
from stories.books.errors import Fault, NotMade
from stories.books.formats import codes
from stories.books.manuscript import Manuscript

TEMPLATES = Path(__file__).with_name("typst")
PREVIEW_PAGES = 24
PREVIEW_WIDTH = 760
_TAIL = 1024
_PRIVATE_USE = re.compile("[\\ue000-\\uf8ff\\U000f0000-\\U0010ffff]")
"""Old systems kept the rare characters of names here. A font that has a glyph for one has some other glyph."""


def write(manuscript: Manuscript, folder: Path, typesetter: Typesetter) -> Path:
    data = json.dumps(asdict(manuscript), ensure_ascii=False)
    if private := _PRIVATE_USE.search(data):
        raise NotMade(Fault.GLYPH, character=private[0], place=manuscript.place_of(private[0]))
    shutil.copytree(TEMPLATES, folder, dirs_exist_ok=True)
    (folder / "book.json").write_text(data, encoding="utf-8")
    for story in manuscript.stories:
        if story.link:
            (folder / f"{story.key}.svg").write_bytes(codes.image(story.link, "svg"))
    # PDF/A embeds every font, and makes Typst refuse a character that it would otherwise print as a box.
    _compile(manuscript, folder, typesetter, "book.pdf", "--pdf-standard=a-2u")
    if manuscript.aigc:
        _label(folder / "book.pdf", manuscript.aigc)
    return folder / "book.pdf"


def page_count(pdf: Path) -> int:
    found = re.search(rb"/Type/Pages/Count (\d+)", pdf.read_bytes())
    assert found
    return int(found[1])


def previews(manuscript: Manuscript, folder: Path, typesetter: Typesetter) -> list[Path]:
    """JPEGs of the first pages of what `write` set in this folder."""
    inches = 8.27 if manuscript.large_print else 5.83
    options = (f"--pages=1-{PREVIEW_PAGES}", f"--ppi={PREVIEW_WIDTH / inches:.0f}")
    _compile(manuscript, folder, typesetter, "page-{0p}.png", *options)
    pages = sorted(folder.glob("page-*.png"))
    for page in pages:
        with Image.open(page) as image:
            image.convert("RGB").save(page.with_suffix(".jpg"), quality=82)
    return [page.with_suffix(".jpg") for page in pages]


def _compile(manuscript: Manuscript, folder: Path, typesetter: Typesetter, output: str, *options: str) -> None:
    try:
        typesetter.compile(folder / "book.typ", output, *options)
    except MissingGlyph as missing:
        character = missing.text[:20]
        raise NotMade(Fault.GLYPH, character=character, place=manuscript.place_of(character)) from None
    except TypesettingFailed as failure:
        raise NotMade(Fault.OTHER, str(failure)) from None


def _label(pdf: Path, aigc: str) -> None:
    """Typst writes no key of ours in the document information, so an incremental update replaces that object."""
    content = pdf.read_bytes()
    tail = re.search(rb"trailer\s*<<(.*/Info (\d+) 0 R.*)>>\s*startxref\s*(\d+)", content[-_TAIL:], re.DOTALL)
    assert tail
    trailer, number, previous = tail.groups()
    start = content.rindex(b"\n%s 0 obj\n<<" % number)
    before = content[start : content.index(b">>\nendobj", start)]
    info = before + b"/AIGC<%s>>>\nendobj\n" % aigc.encode("ascii").hex().encode()
    table = b"xref\n0 1\n0000000000 65535 f \n%s 1\n%010d 00000 n \n" % (number, len(content) + 1)
    ending = b"trailer\n<<%s/Prev %s>>\nstartxref\n%d\n%%%%EOF\n" % (trailer, previous, len(content) + len(info))
    with pdf.open("ab") as file:
        file.write(info + table + ending)
