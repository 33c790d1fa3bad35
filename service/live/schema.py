"""What the camera's routes take and give. Every point is a fraction, 0 to 1, of the picture's size."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from sockcheck.calibration.advice import Advice
from sockcheck.calibration.advice import Code as FramingCode
from sockcheck.calibration.profile import Polygon
from sockcheck.calibration.seats import MAX_SEATS, MIN_SEATS, Corners
from sockcheck.game.table.referee import State
from sockcheck.game.table.waiting import Stage, Waiting
from sockcheck.vision.doubt import Code as WarningCode
from sockcheck.vision.report import ImageSize, Report

Status = Literal["off", "connecting", "live", "frozen", "lost", "ended"]

AFRESH = "A person agrees that the socks on the table are this round's, and replace what was counted."
SENDER = "Any text that tells the one browser that is the camera from others."


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CameraChoice(BaseModel):
    """A camera that can be chosen. The size and rate are measured, and null where nothing was measured."""

    source: str = Field(description="What to send to `PUT /camera`.", examples=["0"])
    kind: Literal["device", "stream", "file", "sample", "browser"]
    name: str
    image: ImageSize | None
    frames_per_second: float | None


class ChooseCamera(Request):
    source: str = Field(
        max_length=2000,
        description="A `source` from `GET /cameras`, the RTSP or HTTP address of a stream, or `browser`.",
        examples=["sample"],
    )
    trust: str | None = Field(
        default=None,
        max_length=200,
        description="The `fingerprint` from a 409 `untrusted_certificate`, to trust it from now on.",
    )
    sender: str | None = Field(default=None, max_length=100, description=SENDER)


class Pace(BaseModel):
    interval: float = Field(description="Seconds from this frame to the next; longer while nothing moves.")


class SeatPreset(Request):
    players: int = Field(strict=True, ge=MIN_SEATS, le=MAX_SEATS)


class SeatPlan(BaseModel):
    """Each polygon is a list of [x, y], in fractions of the picture."""

    seats: Sequence[Sequence[Sequence[float]]]
    heap: Sequence[Sequence[float]]


class DrawnSeats(Request):
    seats: Annotated[list[Polygon], Field(min_length=1, max_length=MAX_SEATS)]
    heap: Polygon | None = None


class GameToReferee(Request):
    game: str = Field(max_length=100, description="The game's id.")
    players: Annotated[list[str | None], Field(max_length=MAX_SEATS)] | Literal["usual"] | None = Field(
        default=None,
        description="Who sits in each seat, null for an empty one. Left out: the game's own seats or, "
        "if it has none, its players in order. `usual`: the same, but those among the `sitters` stay put.",
    )


class Sitters(Request):
    sitters: list[Annotated[str, Field(max_length=100)] | None] = Field(
        max_length=MAX_SEATS, description="For each seat a player's `picture`, or name; null if empty."
    )


class Grab(Request):
    player: str | None = Field(description="Who grabbed the monster; null when nobody could.")
    round: int | None = Field(default=None, description="The game's round as the sender last saw it.")
    afresh: bool = Field(default=False, description=AFRESH)


class SeatState(BaseModel):
    """A seat, and how many pairs lay in it when the table last settled. It gives no verdict away."""

    polygon: Corners
    player: str | None
    pairs: int
    covered: bool = Field(description="A hand covers its socks, or they are being moved.")
    monster: bool = Field(description="The monster token lies here.")


class RoundState(BaseModel):
    """Where the camera is in the game that it referees."""

    game: str
    stage: Stage = Field(
        description="`searching` until the grab, `checking` until the hands are away, `asking` while the "
        "game waits for a person's answer, `clearing` until the seats are empty."
    )
    state: State = Field(description="The referee's state, of which `stage` is a summary.")
    waiting: Waiting | None = Field(
        description="What keeps the camera from scoring; null while people search."
    )
    proposed: str | None = Field(description="The only player whose seat shows its full count.")
    grabber: str | None
    tied: list[str] = Field(
        description="In the decider, the players between whom people must decide. `waiting` says why."
    )


class CameraAdvice(BaseModel):
    """Something to change about the camera, the light or the table."""

    code: Literal["flicker"] | FramingCode | WarningCode
    text: str
    value: int | None = Field(default=None, description="The number that `text` names, if it does.")


class CalibrationState(BaseModel, json_schema_serialization_defaults_required=True):
    views: int = Field(default=0, description="Views of the sheet taken for the calibration in progress.")
    measured: bool = Field(default=False, description="The profile has a table plane.")
    stale: bool = Field(
        default=False, description="The camera was bumped or resized, so the profile is not used."
    )
    advice: list[Advice] = Field(
        default=[], description="What the last view, or the finished calibration, showed."
    )


class CameraState(BaseModel, json_schema_serialization_defaults_required=True):
    """The defaults are those with no camera."""

    status: Status = "off"
    text: str = Field(default="No camera is chosen.", description="The status as a sentence.")
    source: str | None = Field(default=None, description="The camera in use, without any password.")
    video: bool = Field(default=False, description="It is a recording, and shows no real table.")
    image: ImageSize | None = None
    moving: bool = False
    settled: bool = Field(
        default=False, description="The picture is at rest and judged, so `advice` is complete."
    )
    seats_from: Literal["profile", "clusters"] = "clusters"
    seats: list[SeatState] = Field(
        default=[], description="Presets run clockwise from the bottom of the picture."
    )
    saved_seats: list[Corners] = Field(default=[], description="The profile's seats, even while it is stale.")
    sitters: list[str | None] = Field(description="Who last sat in each seat, as `PUT /camera/sitters`.")
    heap: Corners | None = None
    advice: list[CameraAdvice] = Field(default=[], description="What to change; empty when all is well.")
    tables: int = Field(description="How often the table has been judged; it grows with each new state.")
    round: RoundState | None = None
    calibration: CalibrationState = CalibrationState()


class Check(BaseModel):
    """The table as last judged. `GET /camera/table.jpg` is the picture that it was judged from."""

    tables: int
    report: Report | None = Field(description="Null in a game before the grab, and before the first check.")
    counted: bool = Field(default=False, description="This very check counted the pairs of a game's round.")
