import json
import signal
import subprocess
import sys
import threading
import time

import cv2
import numpy as np
import pytest

from sockcheck.calibration.storage import save_profile
from sockcheck.camera.address import parse_address
from tests.camera.tables import lay, seated, tabletop
from tests.camera.waiting import PATIENCE_SECONDS
from tests.processes import sockcheck
from training.video.film import Film, Round, write_video
from training.video.stream import MjpegCamera, as_jpeg


def test_watch_prints_one_report_for_each_settled_table_and_none_in_between(tmp_path):
    film = Film(1, 3, rate=8)
    rounds = [
        Round(("=====", "=x", "==="), 0, "away"),
        Round(("==", "=====", "===="), 1, "frozen", fidget=True),
    ]
    video = write_video(tmp_path / "game.avi", film.game(rounds), film.rate)
    done = sockcheck("watch", "--camera", video, "--json", "--data-dir", tmp_path)
    assert done.returncode == 0, done.stderr
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    assert [len(report["pairs"]) for report in reports] == [len("".join(one.pairs)) for one in film.settled]


def test_watch_takes_the_profile_saved_for_its_camera(tmp_path):
    picture = lay(tabletop(seed=1), "==", "", monster=0)
    video = write_video(tmp_path / "still.avi", [picture] * 3, 2)
    save_profile(seated(picture, 2), parse_address(str(video)).profile_path(tmp_path))
    *_, first, second = (
        sockcheck("watch", "--camera", video, "--data-dir", tmp_path).stdout.strip().splitlines()
    )
    assert first.startswith("  seat 1: ") and first.endswith("(pairs 1 2), and the monster")
    assert second == "  seat 2: no pairs"


def test_watch_on_a_stream_checks_on_enter_reconnects_and_never_shows_the_password(tmp_path):
    def never_still(number):
        return as_jpeg(
            cv2.resize(np.random.default_rng(number).integers(0, 255, (9, 16, 3), np.uint8), (320, 180))
        )

    with MjpegCamera(never_still, 10, "ann:hunter2") as phone:
        url = phone.url.replace("//", "//ann:hunter2@") + "?token=hunter2"
        command = [
            sys.executable,
            "-m",
            "sockcheck",
            "watch",
            "--camera",
            url,
            "--json",
            "--data-dir",
            tmp_path,
        ]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, text=True, **pipes) as watch:
            # Reading a line has no timeout of its own.
            (guard := threading.Timer(PATIENCE_SECONDS, watch.kill)).start()
            try:
                said = [watch.stderr.readline()]
                print(file=watch.stdin, flush=True)
                report = json.loads(watch.stdout.readline())
                for phone.plugged in (False, True):
                    said.append(watch.stderr.readline())
                watch.send_signal(signal.SIGINT)
                assert watch.wait(60) == 130
                rest = watch.stdout.read() + watch.stderr.read()
            finally:
                guard.cancel()
                watch.kill()
    assert [line.split()[0] for line in said] == ["Watching", "The", "Watching"] and "reconnecting" in said[1]
    assert report["source"] == f"{phone.url}?token=***"
    assert "hunter2" not in "".join([*said, rest])


@pytest.mark.parametrize("command", ["watch", "cameras"])
def test_a_camera_that_refuses_gets_one_line_without_its_password(command):
    with MjpegCamera(lambda _: None, 10, "ann:secret") as phone:
        done = sockcheck(command, "--camera", phone.url.replace("//", "//ann:hunter2@"))
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert line.startswith(f"The camera {phone.url} gives no picture")


def test_the_sample_video_ships_and_can_be_measured():
    delivery = json.loads(sockcheck("cameras", "--camera", "sample", "--json").stdout)
    assert (delivery["image"], delivery["frames_per_second"]) == ({"width": 1920, "height": 1080}, 10)


def test_ctrl_c_is_quiet_while_a_stream_stutters(tmp_path):
    frame = as_jpeg(np.random.default_rng(0).integers(0, 255, (180, 320, 3), np.uint8))

    def stuttering(number):
        time.sleep(1.2 * (number > 12))
        return frame

    with MjpegCamera(stuttering, 10) as phone:
        command = [sys.executable, "-m", "sockcheck", "watch", "--camera", phone.url, "--data-dir", tmp_path]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, text=True, **pipes) as watch:
            assert watch.stderr.readline().startswith("Watching")
            for pause in (2, 0.2):
                time.sleep(pause)
                watch.send_signal(signal.SIGINT)
            assert (watch.communicate(timeout=PATIENCE_SECONDS)[1], watch.returncode) == ("", 130)


def test_watch_says_when_socks_lay_there_as_the_monster_was_last_taken(tmp_path):
    top = tabletop()
    scored = lay(top, "==", "=", monster=0)
    pictures = [scored, np.full_like(scored, (200, 0, 0)), scored, lay(top), lay(top, "=")]
    video = write_video(tmp_path / "game.avi", [picture for picture in pictures for _ in range(3)], 2)
    done = sockcheck("watch", "--camera", video, "--json", "--data-dir", tmp_path)
    assert [len(json.loads(line)["pairs"]) for line in done.stdout.splitlines()] == [3, 0, 3, 0, 1]
    assert done.stderr.count("these socks are old") == 1
