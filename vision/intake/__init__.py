"""Photos as people really save them, turned into upright sRGB pixels."""

from sockcheck.vision.intake.errors import MAX_FILE_BYTES, PhotoError
from sockcheck.vision.intake.photo import Photo, Pixels, Source, load

__all__ = ["MAX_FILE_BYTES", "Photo", "PhotoError", "Pixels", "Source", "load"]
