"""A camera's profile: all that calibration found out about one camera over one table."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from sockcheck.calibration.grain import unpack
from sockcheck.calibration.seats import MAX_SEATS, Corners, area
from sockcheck.vision.refusal import Refusal
from sockcheck.vision.report import ImageSize
from sockcheck.vision.view.plane import Plane

VERSION = 1
# A share of the picture. Anything smaller is a slip of the finger, or corners given in crossing order.
MIN_POLYGON_AREA = 0.001


class ProfileError(Refusal):
    """A profile that cannot be made, read or saved. `text` is one line that names the cause."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
        self.text = text


def _enclosing(polygon: Corners) -> Corners:
    if area(polygon) < MIN_POLYGON_AREA:
        raise ValueError("the corners enclose next to nothing; give them in order around the outline")
    return polygon


def _in_picture(fraction: float) -> float:
    if not 0 <= fraction <= 1:
        raise ValueError(f"{fraction:g} is not a fraction of the picture, from 0 to 1")
    return fraction


Fraction = Annotated[
    float, AfterValidator(_in_picture), Field(json_schema_extra={"minimum": 0, "maximum": 1})
]
Polygon = Annotated[
    tuple[tuple[Fraction, Fraction], ...], Field(min_length=3, max_length=64), AfterValidator(_enclosing)
]
Gain = Annotated[float, Field(ge=0.2, le=5)]
Row = tuple[float, float, float]


class _Part(BaseModel):
    # A misspelt key must not pass as a setting that is silently ignored.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Size(_Part):
    width: int = Field(gt=0, le=100_000)
    height: int = Field(gt=0, le=100_000)


class WhiteBalance(_Part):
    """Factors, in linear light, that make the sheet's grey patches grey."""

    red: Gain
    green: Gain
    blue: Gain


class Lens(_Part):
    """OpenCV's radial distortion, with the radius counted in half diagonals of the picture."""

    centre: tuple[Fraction, Fraction]
    k1: float = Field(ge=-1, le=1)
    k2: float = Field(ge=-1, le=1)


class TablePlane(_Part):
    """The table plane: a homography from millimetres on the table to pixels of the undistorted picture."""

    mm_to_pixels: tuple[Row, Row, Row]

    @field_validator("mm_to_pixels")
    @classmethod
    def _invertible(cls, rows: tuple[Row, Row, Row]) -> tuple[Row, Row, Row]:
        if np.abs(rows).max() > 1e9 or np.linalg.matrix_rank(rows) < 3:
            raise ValueError("these numbers describe no plane; calibrate again")
        return rows


class Profile(_Part):
    """Only `image` is needed: seats need no sheet, and a measured table needs no seats."""

    version: int = Field(default=VERSION, ge=1, le=VERSION)
    camera: str = ""
    image: Size
    seats: tuple[Polygon, ...] = Field(default=(), max_length=MAX_SEATS)
    heap: Polygon | None = None
    white_balance: WhiteBalance | None = None
    lens: Lens | None = None
    table: TablePlane | None = None
    grain: str | None = None

    @field_validator("grain")
    @classmethod
    def _readable(cls, text: str | None) -> str | None:
        if text:
            unpack(text)
        return text

    @property
    def size(self) -> ImageSize:
        return ImageSize(self.image.width, self.image.height)

    @property
    def plane(self) -> Plane | None:
        """The table's plane in millimetres, or None if the profile was made without the sheet."""
        if self.table is None:
            return None
        lens = self.lens or Lens(centre=(0.5, 0.5), k1=0, k2=0)
        centre = lens.centre[0] * self.image.width, lens.centre[1] * self.image.height
        return Plane(self.size, np.array(self.table.mm_to_pixels), centre, lens.k1, lens.k2)
