import io
import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from sockcheck.vision.intake import load
from tests.intake.saving import QUARTERS, colours_of, exif, quarters, saved, turned

LOSSY_LEVELS = 4


def assert_is_the_test_picture(source):
    photo = load(source)
    assert (photo.width, photo.height) == (192, 128)
    assert photo.pixels(192).shape == (128, 192, 3)
    assert photo.pixels(192).dtype == np.uint8
    assert np.abs(colours_of(photo) - QUARTERS).max() <= LOSSY_LEVELS


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF"])
def test_every_format_gives_the_same_pixels(kind):
    assert_is_the_test_picture(saved(quarters(), kind))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(kind, orientation):
    assert_is_the_test_picture(turned(quarters(), orientation, kind))


def test_a_png_may_give_its_orientation_after_its_pixels():
    png = turned(quarters(), 6, "PNG")
    start, end = png.index(b"eXIf") - 4, png.index(b"IDAT") - 4
    assert_is_the_test_picture(png[:start] + png[end:-12] + png[start:end] + png[-12:])


@pytest.mark.parametrize(
    "block",
    [b"Exif\0\0", b"Exif\0\0rubbish!" * 9, b"Exif\0\0MM\0*\xff\xff\xff\xff", exif(6)[:19], exif(0), exif(9)],
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.filterwarnings("error")
def test_broken_exif_is_ignored_without_a_word(kind, block):
    assert_is_the_test_picture(saved(quarters(), kind, exif=block))


@pytest.mark.parametrize(
    "options",
    [{"progressive": True}, {"restart_marker_rows": 1}, {"subsampling": 0}, {"keep_rgb": True}],
    ids=str,
)
def test_every_kind_of_jpeg_is_read(options):
    assert_is_the_test_picture(saved(quarters(), "JPEG", **options))


@pytest.mark.parametrize("kind", ["MPO", "PNG", "GIF", "TIFF"])
def test_only_the_first_of_several_pictures_is_read(kind):
    others = [Image.new("RGB", (192, 128))]
    assert_is_the_test_picture(saved(quarters(), kind, save_all=True, append_images=others))


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG"])
def test_a_motion_clip_after_the_photo_is_ignored(kind):
    assert_is_the_test_picture(saved(quarters(), kind) + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 40)


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("RGBA", "PNG"), ("RGBA", "HEIF")]
)
def test_other_modes_give_the_same_pixels(mode, kind):
    assert_is_the_test_picture(saved(quarters().convert(mode), kind))


def test_a_palette_gives_the_same_pixels():
    assert_is_the_test_picture(saved(quarters().quantize(4), "PNG"))


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
def test_sixteen_bit_colour_is_scaled(suffix):
    deep = np.asarray(quarters())[..., ::-1].astype(np.uint16) * 257
    assert_is_the_test_picture(cv2.imencode(suffix, deep)[1].tobytes())


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "HEIF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(kind):
    grey = Image.fromarray(np.full((64, 64), 100 * 257, np.uint16))
    assert np.abs(colours_of(load(saved(grey, kind))) - 100).max() <= 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF"])
def test_grey_comes_out_as_three_equal_channels(kind):
    pixels = load(saved(quarters().convert("L"), kind)).pixels(192)
    assert pixels.shape == (128, 192, 3)
    assert np.ptp(pixels, axis=2).max() == 0


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [("RGBA", "PNG", {}), ("LA", "PNG", {}), ("RGBA", "WEBP", {}), ("P", "PNG", {"transparency": 0})],
)
def test_what_is_transparent_shows_as_white(mode, kind, options):
    assert (colours_of(load(saved(Image.new(mode, (64, 64)), kind, **options))) == 255).all()


@pytest.mark.parametrize("name", ["PHOTO.JPG", "photo.heic", "photo", "Söckchen 靴下.jpg"])
def test_the_name_of_a_file_does_not_matter(tmp_path, name):
    (tmp_path / name).write_bytes(saved(quarters(), "PNG"))
    assert_is_the_test_picture(tmp_path / name)
    assert load(str(tmp_path / name)).name == str(tmp_path / name)


def test_files_as_phones_write_them_open_at_their_upright_size(shared):
    folder = shared / "photos" / "formats"
    for label in json.loads((folder / "labels.json").read_text())["photos"]:
        photo = load(folder / label["file"])
        assert (photo.width, photo.height) == (label["width"], label["height"])
        if photo.width * photo.height < 50e6:
            height, width = photo.pixels(1000).shape[:2]
            assert width / height == pytest.approx(photo.width / photo.height, rel=0.005)


def test_a_jpeg_does_not_wait_for_the_libraries_of_other_formats():
    script = "import sys; from sockcheck.vision.intake import load; load(sys.stdin.buffer.read()).pixels(9); "
    script += "print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], input=saved(quarters(), "JPEG"), capture_output=True
    )
    modules = set(result.stdout.decode().split())
    assert "PIL.JpegImagePlugin" in modules
    assert not modules & {"pillow_heif", "PIL.AvifImagePlugin", "PIL.PngImagePlugin"}


@pytest.mark.parametrize(
    "trailer",
    [b"", b"\0\0\0\0Panorama_Shot_Info\0\0SEFT", b"\0\0\xff\xd8\xff a preview \xff\xd9 SEFH SEFT"],
    ids=["nothing", "text", "a picture"],
)
def test_a_jpeg_with_every_row_needs_no_end_marker(trailer):
    assert_is_the_test_picture(saved(quarters(), "JPEG")[:-2] + trailer)


def test_a_bigtiff_is_read():
    tiff = saved(quarters(), "TIFF", big_tiff=True)
    assert tiff.startswith(b"II+")
    assert_is_the_test_picture(tiff)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", [1, 3, 6])
def test_a_pillow_image_is_turned_upright_by_its_exif_each_time(kind, orientation):
    image = Image.open(io.BytesIO(turned(quarters(), orientation, kind)))
    assert_is_the_test_picture(image)
    assert_is_the_test_picture(image)
    assert load(image).name == "<image>"


def test_an_open_file_is_read_from_its_start_and_left_open(tmp_path):
    (path := tmp_path / "socks.png").write_bytes(saved(quarters(), "PNG"))
    with path.open("rb") as file, Image.open(path) as image:
        assert_is_the_test_picture(file)
        assert_is_the_test_picture(file)
        assert load(file).name == load(image).name == str(path)
    with path.open() as text, pytest.raises(TypeError, match="opened as binary"):
        load(text)
