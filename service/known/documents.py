"""What the routes under /known take and give."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from sockcheck.vision.report import Notice


class KnownSockDocument(BaseModel):
    id: str
    pair: str = Field(description="What a report gives as a sock's `known`.")
    picture: str = Field(description="The path of its cut-out.")


class KnownQuestion(BaseModel):
    """These socks are saved only once it is answered."""

    id: str
    kind: Literal["odd", "same"] = Field(description="Is this a true pair? Are these all the same?")
    socks: list[KnownSockDocument]


class KnownDocument(BaseModel):
    socks: list[KnownSockDocument]
    questions: list[KnownQuestion]
    added: list[str] = Field(description="The ids of the socks that this request added.")
    familiar: int = Field(default=0, description="Pairs of its photo that were known already.")
    unusable: list[KnownSockDocument] = Field(default=[], description="Its socks that could not be learnt.")
    warnings: list[Notice] = Field(default=[], description="Why not.")


class BoxDocument(BaseModel):
    missing: list[KnownSockDocument]
    strangers: int = Field(description="Socks in the photo that were not recognised.")
    warnings: list[Notice] = Field(description="If there are any, the photo cannot tell what is missing.")
    elsewhere: int = Field(description="Learnt socks that were taken for another box's, and not looked for.")


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    yes: bool


class Ruling(BaseModel):
    """A person's verdict on two socks, by their ids in the report on a game's photo."""

    model_config = ConfigDict(extra="forbid")

    game: str
    photo: str
    socks: list[int] = Field(min_length=2, max_length=2)
    match: bool
