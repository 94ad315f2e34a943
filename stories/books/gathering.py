"""From the plan to a manuscript. Every word and photo comes through the scope, and is noted as held."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils import translation

from core import clock
from core.access import Scope
from core.sources.overlays import SPAN_DETAILS
from memory.graph import reading as graph
from providers.ports import Language
from providers.text import in_script
from stories import reading
from stories.album import reading as album
from stories.album.models import Photo
from stories.books import holdings, people, pictures, punctuation, wording
from stories.books.errors import Fault, NotMade
from stories.books.manuscript import Chapter, Manuscript, Moment, Period, Person, Picture, Story
from stories.books.models import UNPLACED
from stories.books.plan import Placed, Plan, printable_photos
from stories.listening import links
from stories.models import PolishedSentence, StorySentence, StoryThread
from stories.portal import prose

Sentence = TypeVar("Sentence", StorySentence, PolishedSentence)

_LANGUAGES: dict[str, Language] = {"zh-Hans": "zh-Hans", "zh-Hant": "zh-Hant"}


class Gathering:
    def __init__(self, scope: Scope, plan: Plan, folder: Path) -> None:
        if not plan.stories:
            raise NotMade(Fault.EMPTY)
        self.scope, self.plan = scope, plan
        self.holds: set[str] = set()
        revisions = [placed.revision for placed in plan.stories]
        self.told = _by_revision(reading.readable(scope, StorySentence).filter(revision__in=revisions))
        self.polished = _by_revision(reading.readable(scope, PolishedSentence).filter(revision__in=revisions))
        self.links = links.for_print(scope, revisions)
        known = graph.people(scope)
        texts = {_key(one): [row.text for row in self.told[one.revision.pk]] for one in plan.stories}
        self.named = people.named_in(texts, scope.elder, known)

        printable = printable_photos(scope).in_bulk()
        self.cover = printable.get(plan.book.cover_id) if plan.book.cover_id else None
        self.photos = album.by_story(scope, [placed.thread.pk for placed in plan.stories])
        self.loose = list(album.loose(scope)) if plan.book.with_album else []
        shown = [
            *([self.cover] if self.cover else []),
            *self.loose,
            *(p for some in self.photos.values() for p in some),
        ]
        # A photo of someone alone is the better portrait.
        of_people = album.by_person(scope, known)
        crowd = [photo for some in of_people.values() for photo in some]
        self.portraits = {
            one.node_id: min(theirs, key=crowd.count)
            for one in self.named
            if one.node_id and (theirs := [photo for photo in of_people[one.node_id] if photo in shown])
        }
        self.copies = pictures.copy(shown, folder)

    def manuscript(self, *, large_print: bool) -> Manuscript:
        plan, book_id, now = self.plan, uuid4(), clock.now().astimezone(self.scope.elder.zone)
        name = self._set(self.scope.elder.name)
        with translation.override(plan.script.lower()):
            chapters = [
                Chapter(
                    f"chapter-{at}",
                    wording.chapter_number(at),
                    self._set(part.title),
                    [*map(self._story, part.stories)],
                )
                for at, part in enumerate(plan.chapters, start=1)
            ]
            stories = [story for chapter in chapters for story in chapter.stories]
            return Manuscript(
                id=str(book_id),
                language=plan.script,
                title=self._set(plan.title),
                subtitle=self._set(plan.book.subtitle),
                teller=name,
                dedication=list(filter(None, map(self._set, plan.book.dedication.splitlines()))),
                cover=next(iter(self._pictures([self.cover])), None),
                chapters=chapters,
                album=self._pictures(photo for photo in self.loose if photo != self.cover),
                timeline=self._timeline(),
                people=list(map(self._person, self.named)),
                colophon=wording.colophon(name, stories, now.date()),
                words=wording.headings(name),
                made_at=now.isoformat(timespec="seconds"),
                large_print=large_print,
                aigc=wording.aigc(book_id) if any(story.ai_written for story in stories) else "",
            )

    def _story(self, placed: Placed) -> Story:
        thread, told = placed.thread, self.told[placed.revision.pk]
        polished = self.polished[placed.revision.pk] if placed.is_polished else []
        # The timeline and the people quote her own wording, whichever the story is printed in.
        self.holds |= {holdings.of_words(row.pk, row.text) for row in told}
        self.holds |= {holdings.of_words(row.pk, row.text) for row in polished}
        self.holds.add(holdings.of_words(thread.pk, thread.title))
        if link := self.links.get(thread.pk, ""):
            self.holds.add(holdings.of_link(thread.pk))
        paragraphs = [
            punctuation.paragraph((self._converted(one.text) for one in sentences), self.plan.script)
            for sentences in prose.paragraphs(polished or told)
        ]
        note = wording.edited_by(list(dict.fromkeys(self._set(row.written_by) for row in told if row.written_by)))
        shown = self._pictures(self.photos[thread.pk])
        return Story(_key(placed), self._set(thread.title), paragraphs, shown, link, note, ai_written=bool(polished))

    def _timeline(self) -> list[Period]:
        """In the order of her life, whatever the book's. It shows her phrase, never a computed date."""
        moments: dict[str, list[Moment]] = defaultdict(list)
        for placed in sorted(self.plan.stories, key=lambda one: one.order_in_life):
            if placed.when or placed.stage_in_life != UNPLACED:
                time = _capitalised(self._set(placed.when.phrase)) if placed.when else ""
                moments[placed.stage_in_life].append(Moment(time, self._set(placed.thread.title), _key(placed)))
        stages = [*StoryThread.Stage.choices, (UNPLACED, self.plan.part(UNPLACED).title)]
        periods = [Period(self._set(str(label)), moments[stage]) for stage, label in stages if moments[stage]]
        born = self.scope.elder.birth_year
        return [Period("", [Moment(*wording.birth(born))]), *periods] if periods and born else periods

    def _person(self, named: people.Named) -> Person:
        name = " · ".join(filter(None, [_capitalised(named.name), named.relation]))
        portrait = self._pictures([self.portraits.get(named.node_id) if named.node_id else None])
        quote = punctuation.paragraph([self._converted(named.quote)], self.plan.script)
        return Person(self._set(name), quote, named.stories, next(iter(portrait), None))

    def _pictures(self, photos: Iterable[Photo | None]) -> list[Picture]:
        found = []
        for photo in photos:
            if photo and photo.pk in self.copies:
                self.holds.add(holdings.of_photo(photo))
                when = "" if photo.when in photo.caption else photo.when
                caption = " · ".join(filter(None, map(self._set, [photo.caption, when])))
                found.append(Picture(*self.copies[photo.pk], caption))
        return found

    def _set(self, text: str) -> str:
        return punctuation.typeset(self._converted(text), self.plan.script)

    def _converted(self, text: str) -> str:
        """Only when the family asks for the script that is not hers."""
        other = _LANGUAGES.get(self.plan.script) if self.plan.script != self.scope.elder.script else None
        return in_script(text, other) if other else text


def _by_revision(rows: QuerySet[Sentence]) -> dict[UUID, list[Sentence]]:
    found = defaultdict(list)
    for row in rows.prefetch_related(SPAN_DETAILS):
        found[row.revision_id].append(row)
    return found


def _key(placed: Placed) -> str:
    return f"story-{placed.thread.pk.hex}"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
