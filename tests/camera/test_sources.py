import time
from contextlib import closing
from functools import cache

import numpy as np
import pytest

from sockcheck.camera import capture, incoming, sources
from sockcheck.camera.address import Address, CameraError, parse_address
from sockcheck.camera.devices import measure
from sockcheck.camera.replay import Replay
from sockcheck.camera.sources import LiveCamera, VideoFile
from tests.camera.waiting import eventually
from training.video.film import write_video
from training.video.stream import MjpegCamera, as_jpeg

RATE = 20


def grey(level, width=160):
    return np.full((width * 3 // 4, width, 3), level, np.uint8)


@cache
def numbered(number, width=160):
    return as_jpeg(grey(number % 250, width))


@pytest.fixture
def phone():
    with MjpegCamera(numbered, RATE) as phone:
        yield phone


@pytest.fixture
def camera(phone, monkeypatch):
    monkeypatch.setattr(capture, "READ_SECONDS", 0.5)
    for module in (sources, incoming):
        monkeypatch.setattr(module, "FROZEN_SECONDS", 0.7)
    with closing(LiveCamera(parse_address(phone.url))) as camera:
        eventually(camera.read)
        yield camera


@pytest.mark.parametrize("name", ["a video: é.avi", "video.mp4"])
def test_a_file_is_timed_by_its_own_rate(tmp_path, name):
    path = write_video(tmp_path / name, (grey(number * 4) for number in range(50)), 25)
    with closing(VideoFile(parse_address(str(path)))) as video:
        frames = list(iter(lambda: video.read(0.4), None))
    assert [frame.seconds for frame in frames] == pytest.approx([0, 0.4, 0.8, 1.2, 1.6])
    assert [frame.pixels.mean() for frame in frames] == pytest.approx([0, 40, 80, 120, 160], abs=4)
    assert video.status == "ended"


def test_a_file_that_was_cut_short_gives_the_frames_that_it_has(tmp_path):
    path = write_video(tmp_path / "cut.avi", (grey(number) for number in range(200)), 25)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with closing(VideoFile(parse_address(str(path)))) as video:
        assert 50 < len(list(iter(video.read, None))) < 150


@pytest.mark.parametrize("content", [b"", b"no video at all" * 100])
def test_a_file_that_is_no_video_is_refused(tmp_path, content):
    (path := tmp_path / "game.mp4").write_bytes(content)
    with pytest.raises(CameraError, match="is not a video"):
        VideoFile(parse_address(str(path)))


def test_a_replay_repeats_its_frame_while_paused_and_after_its_end(tmp_path):
    path = write_video(tmp_path / "two.avi", [grey(50), grey(200)], 50)
    with closing(Replay(parse_address(str(path)))) as replay:
        frames = []
        for replay.paused in (False, True, False, False):
            frames.append(replay.read(0.02))
    assert [frame.pixels.mean() for frame in frames] == pytest.approx([50, 50, 200, 200], abs=3)
    assert [frame.seconds for frame in frames] == pytest.approx([0, 0.02, 0.04, 0.06])
    assert replay.status == "ended"


def test_a_device_is_read_after_its_warm_up_and_says_what_to_do_once_it_stops(tmp_path, monkeypatch):
    path = write_video(tmp_path / "device.avi", (grey(number * 10) for number in range(10)), 25)
    monkeypatch.setattr(capture, "WARM_UP_SECONDS", -1)
    monkeypatch.setattr(capture.cv2, "CAP_V4L2", capture.cv2.CAP_ANY)
    grabs = capture.open_capture(Address("device", "0", str(path)))
    assert next(grabs)().mean() == pytest.approx(10 * capture.WARM_UP_FRAMES, abs=3)
    with pytest.raises(CameraError, match="plug it in"):
        list(grabs)


def test_the_first_frames_are_skipped():
    sent = iter(range(10_000))
    with (
        MjpegCamera(lambda _: numbered(next(sent)), RATE) as phone,
        closing(LiveCamera(parse_address(phone.url))) as camera,
    ):
        assert eventually(camera.read).pixels.mean() >= capture.WARM_UP_FRAMES


def test_a_slow_reader_gets_the_newest_frame_and_no_backlog(phone, camera):
    before = phone.frame
    time.sleep(1)
    assert camera.read().pixels.mean() > before + RATE / 2


def test_a_machine_that_decodes_slower_than_frames_come_builds_no_backlog(phone, camera, monkeypatch):
    decoded = []

    def slowly(picture, decode=capture.decode):
        time.sleep(4 / RATE)
        decoded.append(decode(picture))
        return decoded[-1]

    phone.frame_at = lambda number: numbered(number % 100)
    monkeypatch.setattr(capture, "decode", slowly)
    eventually(lambda: len(decoded) >= 6)
    phone.frame_at, before = (lambda number: numbered(200 + number % 2)), len(decoded)
    eventually(lambda: decoded[-1].mean() > 150)
    # Decoding every frame would by now have left 18 older ones to get through.
    assert sum(pixels.mean() < 150 for pixels in decoded[before:]) < 8


def test_an_unplugged_camera_is_noticed_and_reconnected(phone, camera):
    phone.plugged = False
    eventually(lambda: camera.status == "lost")
    phone.plugged = True
    eventually(lambda: camera.status == "live")
    assert phone.connections >= 2


def test_a_stream_that_falls_silent_times_out(phone, camera):
    phone.frame_at = lambda _: None
    eventually(lambda: camera.status == "lost" and phone.connections > 1)
    phone.frame_at = numbered
    eventually(lambda: camera.status == "live")


def test_a_frozen_picture_is_noticed_and_reconnected(phone, camera):
    phone.frame_at = lambda _: numbered(7)
    eventually(lambda: camera.status == "frozen" and phone.connections > 1)
    phone.frame_at = numbered
    eventually(lambda: camera.status == "live")


def test_a_frozen_camera_that_is_slow_to_reopen_stays_frozen_until_its_picture_moves():
    camera, now = incoming.Incoming(parse_address("0"), capture.READ_SECONDS), time.monotonic()
    for second in range(12):
        camera._bring_in(grey(7), now + second)
    camera.read()
    assert camera.status == "frozen"
    camera._bring_in(grey(7), now + 18)
    assert (camera.read(), camera.status) == (None, "frozen")
    camera._bring_in(grey(8), now + 19)
    assert camera.read() and camera.status == "live"


def test_a_damaged_frame_is_skipped(phone, camera):
    phone.frame_at = lambda number: numbered(number)[: 200 if number % 2 else None]
    before = phone.frame
    assert eventually(lambda: (frame := camera.read()) and frame.pixels.mean() > before + 5)


def test_a_new_size_in_mid_stream_comes_through_unstretched(phone, camera):
    phone.frame_at = lambda number: numbered(number, 320)
    assert eventually(lambda: (frame := camera.read()) and frame.pixels.shape == (240, 320, 3))


def test_a_patient_camera_waits_for_its_stream(phone):
    phone.plugged = False
    with pytest.raises(CameraError, match="gives no picture"):
        LiveCamera(parse_address(phone.url))
    with closing(LiveCamera(parse_address(phone.url), patient=True)) as camera:
        assert camera.status == "lost"
        phone.plugged = True
        eventually(lambda: camera.status == "live")


def test_the_rate_is_counted_and_not_taken_from_the_stream():
    # FFmpeg claims 25 frames a second for every Motion JPEG stream.
    with MjpegCamera(numbered, 8) as phone:
        delivery = measure(parse_address(phone.url))
    assert (delivery.image.width, delivery.image.height) == (160, 120)
    assert 4 <= delivery.frames_per_second <= 12


def test_a_file_that_is_damaged_midway_is_read_on_and_counts_its_losses(tmp_path):
    path = write_video(tmp_path / "hole.mp4", (grey(number % 250) for number in range(400)), 25)
    video = bytearray(path.read_bytes())
    start, end = video.index(b"mdat"), video.index(b"moov")
    hole = slice(start + (end - start) // 4, start + (end - start) // 2)
    video[hole] = b"\xff" * (hole.stop - hole.start)
    path.write_bytes(video)
    with closing(VideoFile(parse_address(str(path)))) as file:
        frames = list(iter(file.read, None))
    assert frames[-1].seconds == pytest.approx(399 / 25)
    assert 50 < file.lost_frames <= 400 - len(frames)
