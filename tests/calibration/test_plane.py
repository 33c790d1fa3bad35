import cv2
import numpy as np
import pytest

from sockcheck.calibration.calibrate import Calibration
from sockcheck.calibration.judging import view_with
from sockcheck.calibration.monster import find_monster
from sockcheck.calibration.profile import ProfileError
from sockcheck.vision.intake import load
from training.video.sheet_views import CORNERS, PRINT_PIXELS_PER_MM, Pinhole, printed

MIDDLE = (0.5, 0.5)


def calibrated(*pictures, **options):
    calibration = Calibration(**options)
    for picture in pictures:
        calibration.add(picture)
    return calibration.finish(None, "test")


def error_mm(camera, profile):
    pixels = camera.table_points()
    return camera.worst_error_mm(profile.plane.to_table(pixels), pixels)


@pytest.mark.parametrize(
    ("tilt", "heading", "paper"), [(0, 0, "a4"), (20, 120, "letter"), (35, 0, "a4"), (35, 250, "a4")]
)
def test_one_view_gives_the_table_plane_within_two_millimetres(tilt, heading, paper):
    camera = Pinhole(tilt, heading)
    profile, advice = calibrated(camera.see_sheet(paper=paper))
    assert error_mm(camera, profile) < 2
    assert profile.plane.tilt_degrees == pytest.approx(tilt, abs=3)
    assert profile.lens is None and [one.code for one in advice] == ["good"]


def test_sliding_the_sheet_about_measures_the_lens():
    camera = Pinhole(35, 70, k1=-0.12, k2=0.03)
    views = [camera.see_sheet(place, turn=1.5) for place in (MIDDLE, *CORNERS)]
    assert error_mm(camera, calibrated(views[0])[0]) > 10
    assert error_mm(camera, calibrated(*views)[0]) < 2


def test_a_sheet_held_at_an_angle_tells_of_the_lens_and_leaves_the_plane_alone():
    camera = Pinhole(10, k1=-0.12, k2=0.03)
    held = [Pinhole(25, 90 * n, 700, -0.12, 0.03).see_sheet(place, 1.5) for n, place in enumerate(CORNERS)]
    assert error_mm(camera, calibrated(camera.see_sheet(), *held)[0]) < 2


def test_a_board_that_the_printer_shrank_still_gives_millimetres():
    picture = Pinhole().see_sheet()
    true, shrunk = (calibrated(picture, board_mm=mm)[0].plane.scale_at((960, 540)) for mm in (180, 171))
    assert (true, shrunk) == pytest.approx((1.75, 1.75 / 0.95), rel=0.003)


def test_the_grey_patches_take_a_lamps_colour_out():
    picture = Pinhole().see_sheet(light=(1.0, 0.88, 0.68))
    paper = view_with(load(picture), calibrated(picture)[0]).flat.pixels(1920).reshape(-1, 3)
    brightest = paper[paper[:, 1] > 190].mean(axis=0)
    assert np.ptp(brightest) < 4


def test_a_camera_too_high_is_told_to_come_down():
    [advice] = calibrated(Pinhole(distance=1680).see_sheet())[1]
    assert (advice.code, advice.value) == ("socks_small", 75)
    assert advice.text.startswith("Socks will be 75 pixels long; lower the camera")


def test_a_steep_tilt_is_named():
    advice = calibrated(Pinhole(45, distance=650).see_sheet())[1]
    assert [(one.code, one.value) for one in advice][1:] == [("tilted", 45)]


def test_a_view_of_no_use_is_refused():
    calibration, view = Calibration(), Pinhole().see_sheet()
    calibration.add(view)
    for picture, code in (
        (np.zeros_like(view), "sheet_not_found"),
        (view, "same_view"),
        (view[::2], "other_size"),
    ):
        with pytest.raises(ProfileError) as refusal:
            calibration.add(picture)
        assert refusal.value.code == code
    assert len(calibration.views) == 1


def test_the_top_view_shows_a_square_as_a_square_and_leads_back_to_the_picture():
    camera = Pinhole(30, 10, k1=-0.12, k2=0.03)
    profile = calibrated(*(camera.see_sheet(place, turn=1.5) for place in (MIDDLE, *CORNERS)))[0]
    corners = camera.to_pixels(np.array([(150, 0), (350, 0), (350, 200), (150, 200)], float))
    dotted = cv2.circle(
        np.zeros((1080, 1920, 3), np.uint8), corners[2].round().astype(int).tolist(), 5, (255,) * 3, -1
    )
    view = view_with(load(dotted), profile)
    above = view.from_photo(corners)
    sides = np.linalg.norm(above - np.roll(above, 1, axis=0), axis=1)
    assert np.ptp(sides) < 0.01 * sides.mean()
    flat = view.flat.pixels(max(view.width, view.height))
    assert np.argwhere(flat[..., 0] > 128).mean(axis=0)[::-1] == pytest.approx(above[2], abs=1.5)
    assert view.to_photo(above) == pytest.approx(corners, abs=0.1)


@pytest.mark.parametrize("camera", [Pinhole(35, distance=1200), Pinhole(distance=1000, size=(1280, 720))])
def test_the_printed_token_is_found_where_it_lies(camera):
    table = np.full((*camera.size[::-1], 3), 120, np.uint8)
    page = np.dstack([printed(page=1)[90 * PRINT_PIXELS_PER_MM : 240 * PRINT_PIXELS_PER_MM]] * 3)
    marker = np.argwhere(page[..., 0] < 10)  # Nothing else is black.
    offset = ((marker.min(axis=0) + marker.max(axis=0)) / 2)[::-1] - np.array(page.shape[1::-1]) / 2
    at = np.array([300.0, -120.0])
    found = find_monster(camera.see(page, PRINT_PIXELS_PER_MM, at, 0, table))
    assert found == pytest.approx(
        camera.to_pixels([at + offset / PRINT_PIXELS_PER_MM])[0] / camera.size, abs=0.005
    )


def test_the_board_is_not_the_monster():
    assert find_monster(Pinhole().see_sheet()) is None
