"""JPEG, decoded at a half, a quarter or an eighth of its size when that is enough.

Only the first picture is read, so depth maps, gain maps and motion clips after it cost nothing.
"""

import re

from PIL.JpegImagePlugin import JpegImageFile

from sockcheck.vision.intake.bitmaps import rgb_pixels
from sockcheck.vision.intake.colour import icc_to_srgb
from sockcheck.vision.intake.errors import damaged, truncated
from sockcheck.vision.intake.headers import WholeStream, orientation_in, tags_in
from sockcheck.vision.intake.picture import Picture, Pixels

_END_OF_IMAGE = b"\xff\xd9"
_SAMSUNG_TRAILER = b"SEFT"
"""The last bytes of a trailer that can hold other pictures, with end markers of their own."""
_DETAIL_SCAN = re.compile(rb"\xff\xda\0\x08\x01..[^\0]", re.DOTALL)
"""The start of a progressive scan that carries more than each block's average."""
_MARKER = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")
"""Any marker that ends a scan, which is all but the restart markers."""
_READ_AHEAD = bytes(16)
"""libjpeg fills its bit buffer up to eight bytes beyond the last bit that it uses."""


def read_jpeg(data: bytes) -> Picture:
    stream = WholeStream(data)
    header = JpegImageFile(stream)
    whole = _first_picture(data, header, scan_start=stream.tell())

    def decode(long_side: int) -> Pixels:
        image = JpegImageFile(WholeStream(whole))
        width, height = (max(1, side * long_side // max(image.size)) for side in image.size)
        image.draft(None, (width, height))
        return rgb_pixels(image, long_side)

    orientation = orientation_in(tags_in(header.info.get("exif")))
    to_srgb = icc_to_srgb(header.info.get("icc_profile"))
    return Picture(header.width, header.height, decode, orientation, to_srgb, scales=True)


def _first_picture(data: bytes, header: JpegImageFile, scan_start: int) -> bytes:
    """The first picture's bytes, in a form that fails to decode if any of its rows are missing."""
    marker = _MARKER.search(data, scan_start)
    # Zeros at the end were never written, and would decode as rows.
    scan_end = marker.start() if marker else len(data.rstrip(b"\0"))
    end = data.find(_END_OF_IMAGE, scan_end)
    progressive = header.info.get("progressive")
    # Once its first scans are in, a progressive JPEG has every row; web servers often send no more.
    if progressive and (end < 0 or not _DETAIL_SCAN.search(data, scan_start, end)):
        raise truncated()
    scan_of_all_channels = b"\xff\xda\0" + bytes([6 + 2 * header.layers, header.layers])
    if progressive or not data.endswith(scan_of_all_channels, 0, scan_start - 2 * header.layers - 3):
        # With several scans, libjpeg shows nothing until it has seen the end marker.
        return data
    # Samsung's panoramas and some cameras' frames have every row, but no end marker.
    if end >= 0 and not data.endswith(_SAMSUNG_TRAILER):
        _check_segments(data, scan_end, end)
    # At an early marker libjpeg paints the rest grey. With no marker it asks for more bytes instead.
    return b"".join((memoryview(data)[:scan_end], _READ_AHEAD))


def _check_segments(data: bytes, segment: int, end: int) -> None:
    """A marker in the only scan means foreign bytes, unless whole segments lead from it to `end`."""
    while segment < end and data[segment] == 0xFF:
        segment += 2 + int.from_bytes(data[segment + 2 : segment + 4])
    if segment != end:
        raise damaged("JPEG")
