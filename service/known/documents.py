"""What the routes under /known take and give."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from sockcheck.vision.known.naming import LONGEST_NAME, checked_name
from sockcheck.vision.report import Notice
from sockcheck.words import english

if TYPE_CHECKING:
    from sockcheck.vision.box import BoxCheck
    from sockcheck.vision.known.question import SockQuestion
    from sockcheck.vision.known.socks import KnownSock

Name = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(checked_name)]


class KnownSockDocument(BaseModel):
    id: str
    pair: str = Field(description="What a report gives as a sock's `known`.")
    name: str = Field(description="The pair's name, which is empty unless a person has given one.")
    box: str | None = Field(description="Null for a further picture of a sock, which is not counted.")
    picture: str = Field(description="The path of its cut-out.")


class KnownQuestion(BaseModel):
    """Learnt socks come first in `socks`. The photo's are saved only once it is answered."""

    id: str
    kind: Literal["odd", "same"] = Field(description="Is this a true pair? Are these all the same?")
    socks: list[KnownSockDocument]


class BoxWarning(BaseModel):
    code: str = Field(description="As in a report, or `left_over`, `no_socks` or `no_box`.")
    text: str
    socks: list[int] = []


class BoxDocument(BaseModel):
    boxes: dict[str, int] = Field(
        description="The number of socks in each box that was checked, by its name."
    )
    missing: list[KnownSockDocument] = Field(description="Empty if there are warnings.")
    strangers: int = Field(description="Socks in the photo that were not recognised.")
    warnings: list[BoxWarning] = Field(description="If there are any, the photo cannot tell what is missing.")
    questions: list[KnownQuestion] = Field(description="Whether a stranger is a sock that was not seen.")
    elsewhere: int = Field(description="Learnt socks that were taken for another box's, and not looked for.")


class KnownDocument(BaseModel):
    socks: list[KnownSockDocument]
    questions: list[KnownQuestion] = Field(description="About the last photo that was learnt.")
    damaged: list[str] = Field(description="The id and the pair of each stored sock that cannot be read.")
    added: list[str] = Field(description="The ids of the socks that this request added.")
    familiar: int = Field(default=0, description="Pairs of its photo that were known already.")
    unusable: list[KnownSockDocument] = Field(default=[], description="Its socks that could not be learnt.")
    warnings: list[Notice] = Field(default=[], description="Why not.")
    check: BoxDocument | None = Field(default=None, description="The box check, after an answer about it.")


class Naming(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name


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


def of_socks(socks: Iterable["KnownSock"]) -> list[KnownSockDocument]:
    return [KnownSockDocument(**vars(sock), picture=f"/known/socks/{sock.id}.png") for sock in socks]


def of_questions(questions: Iterable["SockQuestion"]) -> list[KnownQuestion]:
    return [
        KnownQuestion(id=one.id, kind=one.kind, socks=of_socks(one.like + one.socks)) for one in questions
    ]


def of_check(check: "BoxCheck") -> BoxDocument:
    return BoxDocument(
        boxes=check.boxes,
        missing=of_socks(check.missing),
        strangers=check.strangers,
        warnings=[BoxWarning(code=code, text=english(f"warning.{code}")) for code in check.warnings],
        questions=of_questions(check.questions),
        elsewhere=check.elsewhere,
    )
