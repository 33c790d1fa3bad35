"""One table, saved in every way that people save photos, through the command and through the service."""

import io
import json

import cv2
import numpy as np
import pytest
from PIL import Image

import sockcheck
from tests.intake.saving import P3_COLORANTS, converted, enlarged_jpeg, matrix_profile, saved, turned
from tests.processes import sockcheck as run
from tests.service.photos import photo_of

P3 = matrix_profile(P3_COLORANTS)
CLIP = b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 40
GAIN_MAP = b'<rdf:Description xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"/>'


def with_second_picture(table, second, **options):
    return saved(table, "MPO", save_all=True, append_images=[second], **options)


def with_transparent_border(table):
    """What lies under the border is black, as editors leave it."""
    layer = Image.new("RGBA", table.size)
    layer.paste(table.crop((8, 8, table.width - 8, table.height - 8)), (8, 8))
    return saved(layer, "PNG", compress_level=1)


WAYS = {
    **{f"orientation-{n}.jpg": lambda table, n=n: turned(table, n, quality=90) for n in range(1, 9)},
    "broken-exif.jpg": lambda table: saved(table, "JPEG", exif=b"Exif\0\0MM\0*\xff\xff\xff\xff"),
    "progressive.jpg": lambda table: saved(table, "JPEG", progressive=True),
    "phone.HEIC": lambda table: turned(converted(table, P3), 6, "HEIF", icc_profile=P3, quality=60),
    "photo.avif": lambda table: saved(table, "AVIF", speed=10),
    "photo.webp": lambda table: saved(table, "WEBP", method=0, quality=90),
    "multi-picture.jpg": lambda table: with_second_picture(table, Image.new("RGB", table.size)),
    "ultra-hdr.jpg": lambda table: with_second_picture(table, table.convert("L").reduce(4), xmp=GAIN_MAP),
    "motion.jpg": lambda table: saved(table, "JPEG") + CLIP,
    "display-p3.jpg": lambda table: saved(converted(table, P3), "JPEG", icc_profile=P3),
    "cmyk.jpg": lambda table: saved(table.convert("CMYK"), "JPEG"),
    "16-bit.png": lambda table: cv2.imencode(".png", np.uint16(257) * np.array(table)[..., ::-1])[1].data,
    "palette.png": lambda table: saved(table.quantize(256), "PNG", compress_level=1),
    "transparent.png": with_transparent_border,
    "really-a-jpeg.png": lambda table: saved(table, "JPEG"),
    "Söckchen 靴下.JPG": lambda table: saved(table, "JPEG"),
    "200-megapixel.jpg": lambda table: enlarged_jpeg(table, 16320, 12288),
}
OTHERS = {
    "greyscale.jpg": lambda table: saved(table.convert("L"), "JPEG"),
    "cut-short.jpg": lambda table: (whole := saved(table, "JPEG"))[: len(whole) * 3 // 4],
}


@pytest.fixture(scope="module")
def table():
    """A matching pair and, to its right, an odd one. They lie above the middle, so that a flip shows."""
    return Image.open(io.BytesIO(photo_of("mo"))).crop((0, 0, 1280, 964))


@pytest.fixture(scope="module")
def folder(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("Fotos für Oma")
    for name, save in (WAYS | OTHERS).items():
        (folder / name).write_bytes(save(table))
    return folder


@pytest.fixture(scope="module")
def from_the_command(folder):
    """The report on each file, from one call on the folder."""
    result = run("--json", folder)
    assert result.stderr == ""
    return dict(zip(sorted(WAYS | OTHERS), map(json.loads, result.stdout.splitlines()), strict=True))


def boxes(report):
    """From left to right, as shares of the photo's size."""
    size = [report["image"]["width"], report["image"]["height"]] * 2
    return np.array(sorted(sock["box"] for sock in report["socks"])) / size


def verdicts(report):
    """From left to right."""
    lefts = {sock["id"]: sock["box"][0] for sock in report["socks"]}
    return [pair["verdict"] for pair in sorted(report["pairs"], key=lambda pair: lefts[pair["socks"][0]])]


@pytest.mark.parametrize("name", WAYS)
def test_a_photo_gets_the_same_verdicts_however_it_is_saved(name, from_the_command):
    report = from_the_command[name]
    assert (report["verdict"], verdicts(report)) == ("odd_pair", ["match", "odd"])
    assert boxes(report) == pytest.approx(boxes(from_the_command["orientation-1.jpg"]), abs=0.02)


def test_a_greyscale_photo_cannot_prove_a_match_and_says_so(from_the_command):
    report = from_the_command["greyscale.jpg"]
    assert "greyscale" in {warning["code"] for warning in report["warnings"]}
    assert verdicts(report)[0] == "unsure"


@pytest.mark.parametrize("name", [*WAYS, "greyscale.jpg"])
def test_the_service_reports_what_the_command_does(name, folder, from_the_command, judging):
    reply = judging.http.post("/verify", files={"file": (name, (folder / name).read_bytes())})
    assert reply.json() == from_the_command[name] | {"source": name}


def test_a_photo_cut_short_is_refused_by_both(folder, from_the_command, judging):
    reply = judging.http.post("/verify", content=(folder / "cut-short.jpg").read_bytes())
    assert from_the_command["cut-short.jpg"]["error"]["code"] == "truncated"
    assert (reply.status_code, reply.json()["code"]) == (422, "truncated")


def test_the_python_call_takes_a_path_its_bytes_or_its_pixels(folder):
    path = folder / "orientation-1.jpg"
    reports = [
        sockcheck.verify(source, name="table")
        for source in (path, path.read_bytes(), np.asarray(Image.open(path)))
    ]
    assert isinstance(reports[0], sockcheck.Report) and reports[0].verdict == "odd_pair"
    assert reports[0] == reports[1] == reports[2]


def test_the_python_call_raises_the_public_error():
    with pytest.raises(sockcheck.PhotoError, match="not an image"):
        sockcheck.verify(b"socks")
    with pytest.raises(AttributeError):
        sockcheck.judge  # noqa: B018
