import json
from contextlib import closing

import cv2
import numpy as np
import pypdfium2
import pytest

from sockcheck.calibration.calibrate import Calibration
from sockcheck.calibration.monster import find_monster
from sockcheck.calibration.seats import preset
from sockcheck.calibration.storage import load_profile
from sockcheck.camera.address import parse_address
from sockcheck.service.live.feed import Feed
from tests.camera.tables import lay
from tests.processes import sockcheck
from training.video.film import write_video
from training.video.sheet_views import CORNERS, Pinhole
from training.video.tabletop import Tabletop


def photo(path, rgb):
    cv2.imwrite(str(path), rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 95])
    return path


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_the_sheet_has_the_board_at_its_true_size_and_the_token(tmp_path, paper, size):
    assert sockcheck("print", "sheet", tmp_path / "sheet.pdf", "--paper", paper).returncode == 0
    pages = list(pypdfium2.PdfDocument(tmp_path / "sheet.pdf"))
    board, token = (np.array(page.render(4 * 25.4 / 72).to_pil().convert("RGB")) for page in pages)
    assert pages[0].get_size() == pytest.approx(size, abs=1)
    (calibration := Calibration()).add(board)
    assert calibration.finish(None, "")[0].plane.scale_at((400, 500)) == pytest.approx(4, rel=0.003)
    assert find_monster(token) is not None
    # Printers cannot reach the outer 10 mm.
    assert board[:40].min() == board[-40:].min() == board[:, :40].min() == board[:, -40:].min() == 255


def test_calibrating_from_a_camera_takes_each_place_where_the_sheet_rests(tmp_path):
    camera = Pinhole(20, k1=-0.1)
    views = [camera.see_sheet(place, 1.5) for place in ((0.5, 0.5), *CORNERS[::2])]
    video = write_video(tmp_path / "slide.avi", (view for view in views for _ in range(3)), 2)
    done = sockcheck("calibrate", "--camera", video, "--views", 3, "--players", 4, "--data-dir", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "tilt of 20 degrees" in done.stdout and done.stdout.endswith("The set-up is good enough.\n")
    profile = load_profile(parse_address(str(video)).profile_path(tmp_path))
    assert (profile.seats, profile.heap) == preset(4) and profile.lens.k1 < -0.04


def test_seats_need_no_sheet_and_a_later_sheet_keeps_them(tmp_path):
    out, seats = tmp_path / "profile.json", ("--seat", "0,0.7 1,0.7 1,1 0,1", "--seat", "0,0; 1,0; 0.5, 0.3")
    bare = photo(tmp_path / "bare.jpg", np.full((1080, 1920, 3), (150, 110, 80), np.uint8))
    assert sockcheck("calibrate", bare, *seats, "--out", out).returncode == 0
    assert load_profile(out).table is None
    done = sockcheck(
        "calibrate", photo(tmp_path / "far.jpg", Pinhole(distance=1680).see_sheet()), "--out", out
    )
    assert done.returncode == 3 and "Socks will be 75 pixels long; lower the camera" in done.stdout
    assert load_profile(out).seats[1] == ((0, 0), (1, 0), (0.5, 0.3)) and load_profile(out).table


def test_once_the_camera_has_moved_neither_seats_nor_calibration_are_dropped_unasked(tmp_path):
    out, sheet = tmp_path / "profile.json", photo(tmp_path / "sheet.jpg", Pinhole().see_sheet())
    moved = photo(tmp_path / "moved.jpg", cv2.resize(Pinhole().see_sheet(), (1600, 900)))
    sockcheck("calibrate", sheet, "--players", 2, "--out", out)
    before = out.read_bytes()
    for flags, dropped in (((), "seats"), (("--players", 3, "--no-sheet"), "calibration")):
        done = sockcheck("calibrate", moved, *flags, "--out", out)
        assert done.returncode == 2 and f"drops its {dropped}" in done.stderr and "--no-keep" in done.stderr
        assert out.read_bytes() == before
    sockcheck("calibrate", moved, "--players", 3, "--out", out)
    assert len(load_profile(out).seats) == 3 and load_profile(out).table
    sockcheck("calibrate", sheet, "--no-keep", "--out", out)
    assert not load_profile(out).seats and load_profile(out).table


def test_the_service_builds_on_a_calibration_that_the_command_made_meanwhile(tmp_path):
    video = write_video(tmp_path / "sheet.avi", [Pinhole().see_sheet()[..., ::-1]] * 3, 2)
    feed = Feed(parse_address(str(video)), tmp_path)
    with closing(feed.source):
        feed.frame = feed.source.read(0)
        assert sockcheck("calibrate", "--camera", video, "--data-dir", tmp_path).returncode == 0
        feed.set_seats(*preset(2), keep=True)
    profile = load_profile(feed.address.profile_path(tmp_path))
    assert profile.table and len(profile.seats) == 2 and profile == feed.profile


def test_a_failed_calibration_overwrites_nothing(tmp_path):
    bare = photo(tmp_path / "bare.jpg", np.zeros((90, 160, 3), np.uint8))
    before = bare.read_bytes()
    done = sockcheck("calibrate", bare, "--out", tmp_path / "profile.json")
    assert done.returncode == 2 and "The sheet was not found" in done.stderr
    done = sockcheck("calibrate", bare, "--players", 2, "--out", bare)
    assert done.returncode == 2 and "not a profile" in done.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_calibrating_again_replaces_a_cameras_damaged_profile_and_keeps_a_copy(tmp_path):
    video = write_video(tmp_path / "bare.avi", [np.full((720, 1280, 3), 120, np.uint8)] * 3, 2)
    path = parse_address(str(video)).profile_path(tmp_path)
    path.parent.mkdir()
    path.write_text('{"version": 2}')
    done = sockcheck("calibrate", "--camera", video, "--players", 3, "--data-dir", tmp_path)
    assert done.returncode == 0 and f"kept as {path.name}.old" in done.stderr
    assert len(load_profile(path).seats) == 3
    assert path.with_suffix(".json.old").read_text() == '{"version": 2}'


def test_a_tilted_photo_is_judged_by_its_profile_in_its_own_pixels(tmp_path):
    camera, top, scale = Pinhole(28, distance=1000), Tabletop(3, 2, (1920, 1080)), 1.85
    flat = lay(top, "===", "==", scattered=True)[..., ::-1]
    seen = camera.see(flat, scale, np.zeros(2), 0, np.full_like(flat, np.median(flat, axis=(0, 1))))
    out, sheet = tmp_path / "profile.json", photo(tmp_path / "sheet.jpg", camera.see_sheet())
    sockcheck("calibrate", sheet, "--players", 2, "--out", out)
    report = json.loads(sockcheck(photo(tmp_path / "table.jpg", seen), "--json", "--profile", out).stdout)
    assert report["image"] == {"width": 1920, "height": 1080} and len(report["pairs"]) == 5
    boxes = {sock["id"]: np.reshape(sock["box"], (2, 2)) for sock in report["socks"]}
    middles = np.array(
        [np.mean([boxes[sock] for sock in pair["socks"]], axis=(0, 1)) for pair in report["pairs"]]
    )
    slots = np.array([top.slot(seat, index) for seat, count in enumerate((3, 2)) for index in range(count)])
    for true in camera.to_pixels((slots - top.size / 2) / scale):
        assert np.linalg.norm(middles - true, axis=1).min() < 12
