"""The few facts that are read straight from a file's bytes, because the decoders hide or mishandle them."""

import io
import struct
from contextlib import suppress

from PIL import ExifTags, Image

from sockcheck.vision.intake.errors import truncated

_NEVER_WRITTEN = bytes(65_536)
"""How a broken-off download ends if its room was reserved. Padding in metadata is shorter than this."""


class WholeStream(io.BytesIO):
    """Bytes that a decoder must not run out of, whatever leniency the host program has set in Pillow."""

    def read(self, size: int | None = -1, /) -> bytes:
        chunk = super().read(size)
        if size and not chunk:
            raise truncated()
        return chunk


def tags_in(exif: object) -> Image.Exif:
    """The tags of an EXIF block or a TIFF; none if it is broken, as the photo is still worth judging."""
    tags = Image.Exif()
    if isinstance(exif, bytes):
        with suppress(SyntaxError, ValueError, OSError, struct.error):
            tags.load(exif)
    return tags


def orientation_in(tags: Image.Exif) -> int:
    orientation = tags.get(ExifTags.Base.Orientation, 1)
    return int(orientation) if orientation in range(1, 9) else 1


def check_riff_is_whole(data: bytes) -> None:
    """Refuse a WebP that is shorter than it says it is."""
    _check_reaches(data, 8 + int.from_bytes(data[4:8], "little"))


def meta_box(data: bytes) -> bytes:
    """The box that describes a HEIC's or AVIF's images. Refuses a file that ends before its images do."""
    start = 0
    found: dict[bytes, slice] = {}
    # What follows these two, such as a motion clip, is no part of the photo.
    while not {b"meta", b"mdat"} <= found.keys() and start + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, start)
        if size == 1:
            size = int.from_bytes(data[start + 8 : start + 16])
        # A size of 0 means "to the end of the file". Boxes that are only padding may be all zeros.
        end = start + size if size else len(data)
        if kind in (b"meta", b"mdat") or end > len(data):
            _check_reaches(data, end)
        found[kind] = slice(start, start + size)
        if size < 8:
            break
        start += size
    return data[found.get(b"meta", slice(0))]


def _check_reaches(data: bytes, end: int) -> None:
    # These formats' decoders make up a picture from zeros without a complaint.
    if end > len(data) or data.endswith(_NEVER_WRITTEN, 0, end):
        raise truncated()


def code_points_in(kind: str, data: bytes) -> tuple[int, int]:
    """An AVIF's or PNG's colour primaries and transfer curve as H.273 numbers them; 0 where it names none."""
    if kind == "AVIF":
        points = meta_box(data).partition(b"colrnclx")[2]
        return int.from_bytes(points[:2]), int.from_bytes(points[2:4])
    if kind == "PNG":
        points = data[: data.find(b"IDAT")].partition(b"\0\0\0\4cICP")[2]
        return int.from_bytes(points[:1]), int.from_bytes(points[1:2])
    return 0, 0
