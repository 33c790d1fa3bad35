import io

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from sockcheck import verify
from sockcheck.vision.intake import load
from tests.intake.saving import (
    ADOBE_COLORANTS,
    P3_COLORANTS,
    QUARTERS,
    colours_of,
    converted,
    matrix_profile,
    noise,
    quarters,
    saved,
)

P3 = matrix_profile(P3_COLORANTS)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"])
def test_display_p3_comes_out_as_srgb(kind):
    wide = converted(quarters(), P3)
    assert np.abs(colours_of(load(np.asarray(wide))) - QUARTERS).max() > 20
    assert np.abs(colours_of(load(saved(wide, kind, icc_profile=P3))) - QUARTERS).max() <= 4


@pytest.mark.parametrize(
    "profile",
    [P3, matrix_profile(ADOBE_COLORANTS, gamma=2.2), matrix_profile(P3_COLORANTS, gamma=1.0)],
    ids=["Display P3", "Adobe RGB", "linear"],
)
def test_any_colour_is_converted_as_littlecms_does(profile):
    expected = ImageCms.profileToProfile(noise(), io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    assert np.array_equal(load(saved(noise(), "PNG", icc_profile=profile)).pixels(192), expected)


@pytest.mark.parametrize("profile", [SRGB, b"no profile at all", P3[:200]], ids=["sRGB", "rubbish", "cut"])
def test_an_srgb_or_broken_profile_changes_nothing(profile):
    assert np.array_equal(load(saved(noise(), "PNG", icc_profile=profile)).pixels(192), noise())


def without_profile(image):
    return Image.fromarray(np.asarray(image))


def test_a_heic_may_name_display_p3_by_its_code_point():
    heic = saved(without_profile(converted(quarters(), P3)), "HEIF", color_primaries=12, quality=95)
    assert np.abs(colours_of(load(heic)) - QUARTERS).max() <= 4


def test_an_avif_may_name_display_p3_by_its_code_point():
    avif = saved(without_profile(converted(quarters(), P3)), "AVIF", quality=95)
    assert b"colrnclx\0\x01" in avif
    assert np.abs(colours_of(load(avif.replace(b"colrnclx\0\x01", b"colrnclx\0\x0c"))) - QUARTERS).max() <= 4


@pytest.mark.parametrize(("signal", "level"), [(0.58, 255), (0.38, 101)], ids=["paper white", "grey card"])
def test_hdr_reference_levels_land_where_they_do_in_srgb(signal, level):
    # ITU-R BT.2408 puts paper white (203 nits) at 58 % of the PQ signal, and a grey card (26 nits) at 38 %.
    grey = Image.new("RGB", (64, 64), (round(255 * signal),) * 3)
    heic = saved(grey, "HEIF", color_primaries=9, transfer_characteristics=16, quality=95)
    assert np.abs(colours_of(load(heic)) - level).max() <= 3


def png_naming(image, primaries, transfer, **options):
    (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([primaries, transfer, 0, 1]))
    return saved(without_profile(image), "PNG", pnginfo=chunks, **options)


def test_a_png_may_name_its_colours_by_code_point_which_counts_before_its_profile():
    wide = png_naming(converted(quarters(), P3), 12, 13, icc_profile=SRGB)
    assert np.abs(colours_of(load(wide)) - QUARTERS).max() <= 4
    grey_card = png_naming(Image.new("RGB", (64, 64), (97,) * 3), 9, 16)
    assert np.abs(colours_of(load(grey_card)) - 101).max() <= 3


def test_the_colours_in_an_hdr_png_are_named_as_they_are(shared):
    (pair,) = verify(shared / "inputs" / "hdr.png").pairs
    assert {*pair.differences[0].colours} == {"red", "blue"}
