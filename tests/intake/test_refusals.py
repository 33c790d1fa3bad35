import io
import pickle
import random
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageFile

from sockcheck.vision.intake import PhotoError, load
from tests.intake.saving import P3_COLORANTS, matrix_profile, noise, quarters, saved, turned

KINDS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF"]


def refusal(source):
    with pytest.raises(PhotoError) as caught:
        load(source).pixels(100)
    assert str(caught.value) == caught.value.text
    assert "\n" not in caught.value.text
    return caught.value.code


def test_each_bad_file_is_refused_by_its_cause(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "words.jpg").write_text("BMX bikes are no socks")
    assert refusal(tmp_path / "absent.jpg") == "missing"
    assert refusal("no\0such") == "missing"
    assert refusal("") == "missing"
    assert refusal("long" * 200) == "unreadable"
    assert refusal(tmp_path) == "unreadable"
    assert refusal(tmp_path / "empty.jpg") == "empty"
    assert refusal(tmp_path / "words.jpg") == "not_an_image"
    assert refusal(b"\0\0\0\x14ftypqt  \0\0\0\0qt  ") == "not_an_image"
    assert refusal(b"\xff\x0a a JPEG XL") == "unsupported"
    assert refusal(saved(noise(), "TIFF", tiffinfo={254: 1, 50706: b"\1\4\0\0"})) == "unsupported", "a DNG"
    assert refusal(b"\x89PNG\r\n\x1a\n" + b"\0\0\0\0 ?! " * 20) == "damaged"


@pytest.mark.parametrize(
    "array", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((3, 9, 9), np.uint8)]
)
def test_an_array_must_be_rgb_bytes(array):
    assert refusal(array) == "unsupported"


WITH_LITTLE_MEMORY = """
import os, resource, sys
import sockcheck.vision.intake.heif
from sockcheck.vision.intake import PhotoError, load

heic = sys.stdin.buffer.read()
for spare_mb in (2, 5, 10, 15, 20, 1000):
    if os.fork() == 0:
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + spare_mb * 1_000_000,) * 2)
        try:
            print(load(heic).pixels(100).ndim, flush=True)
        except PhotoError as error:
            print(error.code, flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to limit a process's memory")
def test_a_sound_heic_is_too_large_and_not_damaged_when_memory_is_short():
    heic = saved(quarters(2400, 1800), "HEIF")
    done = subprocess.run([sys.executable, "-c", WITH_LITTLE_MEMORY], input=heic, capture_output=True)
    assert done.stdout.decode().split() == ["too_large"] * 5 + ["3"], done.stderr


def test_an_array_must_have_pixels():
    assert refusal(np.zeros((0, 9, 3), np.uint8)) == "empty"


def test_what_is_no_source_at_all_is_a_type_error():
    with pytest.raises(TypeError, match="not int"):
        load(3)


def test_a_refusal_can_cross_to_another_process():
    assert pickle.loads(pickle.dumps(PhotoError("empty", "Nothing."))).code == "empty"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("kept", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("lenient", [False, True])
def test_a_file_cut_short_is_reported_however_pillow_is_set(kind, kept, lenient, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", lenient)
    whole = saved(noise(), kind)
    assert refusal(whole[: round(kept * len(whole))]) == "truncated"


@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}, {"progressive": True}], ids=str)
@pytest.mark.parametrize("patch", [b"\xff\xd9", bytes(50_000)], ids=["end marker", "zeros"])
@pytest.mark.parametrize("kept", [0.1, 0.5, 0.9])
def test_a_jpeg_cut_short_and_patched_is_not_judged_on_its_grey_remainder(options, patch, kept):
    whole = saved(noise(), "JPEG", **options)
    before, first_scan, *_ = whole.split(b"\xff\xda")
    assert refusal(whole[: len(before) + round(kept * len(first_scan))] + patch) == "truncated"


def test_a_jpeg_that_runs_into_other_data_is_not_judged_on_its_grey_remainder():
    # Found by fuzzing: libjpeg stops at any marker, and not only at the end marker.
    whole = saved(noise(), "JPEG")
    for seed in range(100):
        other_data = random.Random(seed).randbytes(3000) + b"\xff\xd9"
        assert refusal(whole[: len(whole) // 2] + other_data) in ("truncated", "damaged")


def test_a_comment_may_follow_a_jpegs_pixels():
    whole, comment = saved(noise(), "JPEG"), b"\xff\xfe\0\x07socks"
    assert np.array_equal(load(whole[:-2] + comment + whole[-2:]).pixels(192), load(whole).pixels(192))
    assert refusal(whole[: len(whole) // 2] + comment + whole[-2:]) == "truncated"


@pytest.mark.parametrize(("kind", "options"), [("WEBP", {}), ("HEIF", {}), ("AVIF", {"speed": 10})])
def test_a_download_that_broke_off_in_reserved_room_is_reported(kind, options):
    whole = saved(noise(512, 384), kind, quality=90, **options)
    assert refusal(whole[: len(whole) // 4].ljust(len(whole), b"\0")) == "truncated"
    assert load(whole + bytes(100_000)).pixels(512).shape == (384, 512, 3), "padding after it is no loss"


def test_a_jpeg_that_really_ends_in_grey_is_read():
    assert (load(saved(Image.new("RGB", (64, 64), (128, 128, 128)), "JPEG")).pixels(64) == 128).all()


def test_a_photo_whose_second_picture_is_cut_short_is_still_read():
    both = saved(noise(), "MPO", save_all=True, append_images=[noise()])
    assert np.array_equal(load(both[:-2000]).pixels(192), load(both).pixels(192))


def test_past_the_pixel_limit_the_header_alone_is_refused():
    jpeg = bytearray(saved(noise(), "JPEG"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 20_000, 20_000)
    png = bytearray(saved(noise(), "PNG"))
    struct.pack_into(">II", png, 16, 60_000, 60_000)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    heic = bytearray(saved(noise(), "HEIF"))
    struct.pack_into(">II", heic, heic.index(b"ispe") + 8, 20_000, 20_000)
    gif = bytearray(saved(noise(), "GIF"))
    struct.pack_into("<HH", gif, 6, 20_000, 20_000)
    for data in (jpeg, png, heic, gif):
        with pytest.raises(PhotoError, match="limit is 250 megapixels") as caught:
            load(data)
        assert caught.value.code == "too_large"


def test_a_frame_too_large_for_its_decoder_is_not_called_damaged():
    # Found by fuzzing.
    gif = b"GIF89a" + struct.pack("<HHBBBcHHHHB", 8, 8, 0, 0, 0, b",", 0, 0, 60_000, 60_000, 0) + bytes(9)
    assert refusal(gif) == "too_large"


def test_a_heic_that_decodes_to_another_size_than_it_states_is_damaged():
    # Found by fuzzing: the report's coordinates would not have fitted the photo.
    heic = bytearray(saved(noise(48, 32), "HEIF"))
    struct.pack_into(">I", heic, heic.index(b"clap") + 12, 255)
    assert refusal(heic) == "damaged"


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        # Most of what a reader decides on is near the start.
        at = chance.randrange(min(len(data), chance.choice([64, 900, len(data)])))
        data[at : at + chance.choice([0, 1, 1, 1, 4])] = chance.choice([b"\0", b"\xff", chance.randbytes(1)])
    return bytes(data)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("error")
def test_any_mangled_file_gives_pixels_of_its_stated_size_or_a_refusal(kind, capfd):
    chance = random.Random(kind)
    whole = turned(noise(48, 32), 6, kind, icc_profile=matrix_profile(P3_COLORANTS))
    for _ in range(150):
        try:
            photo = load(mutated(whole, chance))
            if photo.width * photo.height < 1_000_000:
                assert photo.pixels(1_000_000).shape == (photo.height, photo.width, 3)
        except PhotoError as error:
            assert error.text.endswith(".")
    assert capfd.readouterr().err == ""


def test_a_raw_file_is_refused_with_advice():
    dng = bytearray(saved(noise().convert("L"), "TIFF", tiffinfo={50706: b"\1\4\0\0"}))
    # Its first image is the sensor's mosaic, which Pillow cannot open.
    struct.pack_into("<H", dng, dng.index(struct.pack("<HHI", 262, 3, 1)) + 8, 32803)
    for raw in (dng, b"FUJIFILMCCD-RAW 0201", b"\0\0\0\x10ftypcrx \0\0\0\1"):
        with pytest.raises(PhotoError, match="Save the photo as a JPEG") as caught:
            load(raw)
        assert caught.value.code == "unsupported"


def test_a_format_with_a_lower_limit_states_it_before_decoding():
    webp = bytearray(saved(Image.new("RGB", (8, 8)), "WEBP", lossless=True))
    struct.pack_into("<I", webp, 21, 16_000 | 12_000 << 14)
    tiff = bytearray(saved(noise(), "TIFF"))
    for tag in (256, 257):
        struct.pack_into("<I", tiff, tiff.index(struct.pack("<HHI", tag, 4, 1)) + 8, 14_000)
    for data, limit in ((webp, "52 megapixels for WebP"), (tiff, "178 megapixels for TIFF")):
        with pytest.raises(PhotoError, match=limit) as caught:
            load(data)
        assert caught.value.code == "too_large"


def test_a_panorama_that_lacks_rows_is_not_saved_by_its_trailer():
    whole = saved(noise(), "JPEG")
    assert refusal(whole[: len(whole) // 2] + b"\0\0\0\0Panorama_Shot_Info\0\0SEFT") == "truncated"


def test_a_pillow_image_of_a_file_cut_short_is_refused():
    assert refusal(Image.open(io.BytesIO(saved(noise(), "PNG")[:9000]))) == "truncated"


@pytest.mark.parametrize(
    ("dtype", "layout"),
    [(np.uint8, {"bigtiff": True, "byteorder": ">"}), (np.float32, {}), (np.uint32, {})],
    ids=["big-endian BigTIFF", "floating point", "32 bits a channel"],
)
def test_a_sound_tiff_that_cannot_be_read_is_not_called_damaged(dtype, layout):
    tifffile.imwrite(file := io.BytesIO(), np.asarray(noise(), dtype), photometric="rgb", **layout)
    assert refusal(file.getvalue()) == "unsupported"
