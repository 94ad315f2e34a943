"""The shape of a language model's answer.

Every field is required, as OpenAI's strict mode demands, which also makes `{}` a failure rather than an empty result.
Evidence comes first in each object, so that the model copies her words before it writes its own.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from companion.extraction.proposals import Category, ElementKind, Topic


class _Strict(BaseModel):
    # The schema forbids other keys; an endpoint that adds one anyway has still given a usable answer.
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False}, allow_inf_nan=False)


class Citation(_Strict):
    turn: int = Field(description="The number of a turn whose speaker is the elder.")
    quote: str = Field(description="Whole clauses of that turn, copied exactly.")


class Claim(_Strict):
    evidence: list[Citation]
    text: str = Field(description="The quoted words, tidied only by leaving out fillers.")


class Memory(Claim):
    category: Category
    about: Literal["self", "other"]
    subject: str = Field(description="Her word for the other person; empty when about is self.")
    time_phrase: str = Field(description="Her words for when, exactly; empty if she gave none.")
    confidence: float = Field(description="From 0 to 1.")
    importance: float = Field(description="From 0 to 1.")
    passing: bool = Field(description="Whether it will be over within days.")
    change: Literal["none", "changed", "corrected", "cancelled"] = Field(description="What it does to an earlier fact.")
    replaces: str = Field(description="Her words for the old value, exactly; empty if she gave none.")


class StoryElement(Claim):
    kind: ElementKind


class Story(_Strict):
    sentences: list[Claim]
    title: str
    topic: Topic
    elements: list[StoryElement]
    follow_up: Claim | None
    continues: bool


class Answered(_Strict):
    question_turn: int = Field(description="The number of the companion's turn that asked.")
    answer: Citation


class Findings(_Strict):
    memories: list[Memory]
    stories: list[Story]
    summary: list[Claim]
    answers: list[Answered]
