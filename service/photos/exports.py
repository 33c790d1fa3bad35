"""A photo as it leaves the service: a preview, a full-size or annotated JPEG, or a bug report."""

import io
import json
import zipfile
from importlib.metadata import version

from PIL import Image

from sockcheck.vision.annotate import annotate
from sockcheck.vision.intake import Photo
from sockcheck.vision.report import Report

PREVIEW_SIDE_PX = 1500
"""The least long side at which one sock of a player's ten can still be shown enlarged."""
PREVIEW_QUALITY = 85
FULL_QUALITY = 95
"""High enough that the saved photo is judged much as the original was."""


def preview_jpeg(photo: Photo, long_side: int = PREVIEW_SIDE_PX) -> bytes:
    """The photo upright and reduced, in a format that every browser shows."""
    return as_jpeg(Image.fromarray(photo.pixels(long_side)), PREVIEW_QUALITY)


def full_jpeg(photo: Photo) -> bytes:
    """The photo upright at full size. It is encoded afresh, so it no longer says where it was taken."""
    return as_jpeg(Image.fromarray(photo.pixels(max(photo.width, photo.height))), FULL_QUALITY)


def annotated_jpeg(photo: Photo, report: Report) -> bytes:
    """The picture that `sockcheck --annotate` draws."""
    return as_jpeg(annotate(photo, report), FULL_QUALITY)


def bug_report(photo: Photo, report: Report) -> bytes:
    """A ZIP of a photo and what this version of sockcheck made of it."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("photo.jpg", full_jpeg(photo))
        files.writestr("report.json", json.dumps(report.to_dict()), zipfile.ZIP_DEFLATED)
        files.writestr("version.txt", f"sockcheck {version('sockcheck')}\n")
    return archive.getvalue()


def as_jpeg(image: Image.Image, quality: int) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()
