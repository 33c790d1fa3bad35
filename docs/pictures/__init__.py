"""Draws the manual's pictures, from the project's own renders. Each module runs by itself."""

from pathlib import Path

from PIL import Image

IMAGES = Path(__file__).parents[1] / "images"


def save(picture: Image.Image, name: str, width: int) -> None:
    """Write a small JPEG into docs/images/."""
    height = round(picture.height * width / picture.width)
    picture.resize((width, height), Image.Resampling.LANCZOS).save(IMAGES / f"{name}.jpg", quality=78)
