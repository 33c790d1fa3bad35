import tracemalloc

import numpy as np
import pytest
from PIL import Image

from sockcheck.vision.intake import load
from sockcheck.vision.intake.bitmaps import rgb_pixels
from sockcheck.vision.intake.picture import shrunk
from tests.intake.saving import QUARTERS, enlarged_jpeg, noise, quarters, saved, turned


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "array"])
@pytest.mark.parametrize("size", [(1001, 751), (750, 1000), (1000, 3), (1, 1)], ids=str)
def test_pixels_are_at_least_as_large_as_asked_and_under_twice_that(kind, size):
    image = quarters(*size)
    photo = load(np.asarray(image) if kind == "array" else turned(image, 6, kind))
    for asked in (260, 30, 125, 126, 500, 501, 5000, 250, 1):
        height, width = photo.pixels(asked).shape[:2]
        wanted = min(asked, max(size))
        assert wanted <= max(height, width) < 2 * wanted
        scale = max(height, width) / max(size)
        assert (width, height) == pytest.approx((scale * size[0], scale * size[1]), abs=1.5)


def test_pixels_are_decoded_once_and_cannot_be_changed():
    photo = load(saved(quarters(), "JPEG"))
    assert photo.pixels(90) is photo.pixels(80)
    assert not photo.pixels(90).flags.writeable


def test_a_callers_array_stays_writeable_and_may_be_a_view():
    bgr = np.array(quarters())[..., ::-1].copy()
    assert np.array_equal(load(bgr[..., ::-1]).pixels(192), quarters())
    assert load(bgr).pixels(192).base is bgr
    assert bgr.flags.writeable


def test_fine_stripes_are_averaged_when_shrunk():
    stripes = np.zeros((801, 801, 3), np.uint8)
    stripes[:, ::2] = 255
    assert np.abs(load(stripes).pixels(100).astype(int) - 128).max() <= 20


def test_a_huge_jpeg_is_decoded_small():
    photo = load(enlarged_jpeg(quarters(), 8000, 1024))
    assert photo.pixels(1000).shape == (128, 1000, 3)
    assert np.abs(photo.pixels(1000)[-1, -1] - np.array(QUARTERS[-1])).max() <= 2


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L"])
def test_shrinking_in_strips_gives_the_pixels_of_shrinking_whole(mode):
    image = noise(403, 701).convert(mode)
    assert np.array_equal(rgb_pixels(image, 150), shrunk(np.asarray(image.convert("RGB")), 150))


def test_a_huge_bitmap_is_never_copied_whole():
    photo = load(saved(Image.new("1", (16_000, 2048)), "PNG"))
    tracemalloc.start()
    try:
        assert photo.pixels(1000).shape == (128, 1000, 3)
        assert tracemalloc.get_traced_memory()[1] < photo.width * photo.height
    finally:
        tracemalloc.stop()
