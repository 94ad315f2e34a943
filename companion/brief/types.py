"""The frozen values that a call starts from."""

from dataclasses import dataclass, field
from datetime import datetime

from providers.choices import Choices
from providers.ports import Language

AREAS = ("childhood", "work", "family", "hobbies", "joy", "hardship", "legacy")


@dataclass(frozen=True)
class Budgets:
    brief_facts: int = 3
    brief_characters: int = 1600
    """Of Chinese. English is given proportionally more."""
    recall_items: int = 3
    recall_deadline_ms: int = 2000


@dataclass(frozen=True)
class Switches:
    story_continuation: bool = True
    """Whether the brief holds a lead."""
    family_requests: bool = True
    prepare_replies: bool = True
    in_call_guidance: bool = False


@dataclass(frozen=True)
class Persona:
    """All that a release settles for one call, as `opsconfig` hands it over."""

    version: str
    rules: str
    """The system prompt's trusted part, in her language."""
    end_of_turn_ms: int = 1500
    providers: Choices = field(default_factory=Choices)
    budgets: Budgets = Budgets()
    switches: Switches = Switches()
    bundle: int = 0
    """Its number. Zero for the environment's settings with the shipped persona."""
    release: int = 0
    """The number of the release that chose the bundle. Zero before the first, and in an evaluation."""


@dataclass(frozen=True)
class Fact:
    """A memory as a reply may use it. `text` is close to her words, so 我 and "I" in it mean her."""

    id: str
    text: str
    category: str
    said_at: datetime
    about: str = "self"
    version: int = 1


@dataclass(frozen=True)
class Lead:
    """A story that the companion may offer to take up. Optional, and never a fact."""

    thread_id: str
    version: int
    title: str
    question: str = ""
    question_id: str = ""


@dataclass(frozen=True)
class Recap:
    """What she said in an earlier conversation, in brief."""

    conversation_id: str
    generation: int
    text: str
    said_at: datetime


@dataclass(frozen=True)
class Request:
    """A question or a photo from her family. Code offers it, so no model is shown it beforehand."""

    id: str
    asker: str
    text: str
    has_photo: bool = False


@dataclass(frozen=True)
class Brief:
    language: Language
    generated_at: datetime
    """In her time zone."""
    region: str = "CN"
    numbers: tuple[tuple[str, str], ...] = ()
    """The emergency numbers that ops staff have corrected for her region, by name."""
    address: str = ""
    """What to call her; empty means no form of address at all."""
    preferences: str = ""
    """How she likes to be talked with, as a caregiver wrote it."""
    facts: tuple[Fact, ...] = ()
    lead: Lead | None = None
    avoid: tuple[str, ...] = ()
    """Topics that she declined and questions that she has answered: neither is raised again."""
    recaps: tuple[Recap, ...] = ()
    departed: tuple[str, ...] = ()
    """People who have died, by relation or by name."""
    last_words: tuple[Recap, ...] = ()
    """How her last call ended, while its extraction is still to come."""
    request: Request | None = None
    areas: tuple[str, ...] = AREAS
    """The parts of her life that the guide may open, those not yet told first."""
    asked: tuple[str, ...] = ()
    """The bank's questions that she has heard, by key."""
    library_questions: tuple[str, ...] = ()
    """A few that ops staff have added and she has not heard."""
    characters: int = Budgets.brief_characters
    """The room that it has as text."""
    strategy_version: int = 2
