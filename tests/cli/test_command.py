import errno
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import sockcheck
from sockcheck import samples
from sockcheck.cli import batch, output
from sockcheck.cli.destinations import destinations, save_picture
from sockcheck.cli.main import COMMANDS
from sockcheck.cli.opening import queued
from tests.processes import COMMAND, start
from tests.processes import sockcheck as run
from tests.service.photos import photo_of

ODD, MATCH = str(samples.FOLDER / "odd-pair.jpg"), str(samples.FOLDER / "all-match.jpg")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture(autouse=True)
def beside_two_photos(tmp_path, monkeypatch):
    """An empty table is searched for long, so one pair serves wherever any photo will do."""
    monkeypatch.chdir(tmp_path)
    Path("pair.jpg").write_bytes(photo_of("m"))
    Image.new("RGB", (640, 480), (190, 160, 120)).save("bare.png")


def reports(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def imported_by(*arguments):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True
    )
    return {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}


@pytest.mark.parametrize(
    ("photos", "status"),
    [
        (["pair.jpg"], 0),
        (["pair.jpg", "grey.jpg"], 3),
        (["grey.jpg", ODD], 1),
        ([ODD, "absent.jpg"], 2),
    ],
)
def test_the_exit_status_is_the_worst_outcome(photos, status):
    Path("grey.jpg").write_bytes(photo_of("m", grey=True))
    assert run(*photos).returncode == status


def test_json_is_one_line_a_photo_in_order_and_an_error_stops_nothing():
    Path("none").mkdir()
    result = run("--json", "absent.jpg", ODD, "none", "bare.png")
    absent, odd, folder, bare = reports(result)
    assert absent == {"source": "absent.jpg", "error": {"code": "missing", "text": "There is no such file."}}
    assert odd == json.loads(json.dumps(sockcheck.verify(ODD).to_dict()))
    assert (odd["summary"], bare["summary"]) == ("1 of 5 pairs is odd.", "No socks found.")
    assert folder["error"] == {"code": "empty", "text": "There are no photos in this folder."}
    assert (bare["verdict"], bare["image"]) == ("no_pairs", {"width": 640, "height": 480})
    assert result.stderr == ""


def test_a_fault_in_the_judge_stops_nothing_and_never_reads_as_a_verdict(monkeypatch, capsys):
    monkeypatch.setattr(batch, "judge_photo", lambda photo, pairing: 1 / 0)
    assert batch.judge_all(queued([ODD, MATCH]), "laid", None, None, as_json=True) == 2
    assert [json.loads(line)["error"]["code"] for line in capsys.readouterr().out.splitlines()] == [
        "failed"
    ] * 2


def test_each_bad_file_gets_one_line_that_names_it_and_the_cause():
    Path("empty.jpg").touch()
    Path("words.jpg").write_text("socks")
    Path("cut.jpg").write_bytes(Path(ODD).read_bytes()[:9000])
    result = run("absent.jpg", "empty.jpg", "words.jpg", "cut.jpg")
    causes = {
        "absent.jpg": "no such file",
        "empty.jpg": "empty",
        "words.jpg": "not an image",
        "cut.jpg": "cut short",
    }
    assert result.stdout == ""
    for line, (name, cause) in zip(result.stderr.splitlines(), causes.items(), strict=True):
        assert line.startswith(f"{name}: ") and cause in line.removeprefix(name)


def test_a_photo_may_come_from_standard_input():
    with Path(ODD).open("rb") as photo:
        (report,) = reports(run("-", "--json", stdin=photo))
    assert (report["source"], report["verdict"]) == ("-", "odd_pair")


def test_options_may_stand_between_photos_and_a_name_may_start_with_a_dash():
    shutil.copy("pair.jpg", "-pair.jpg")
    result = run("pair.jpg", "--json", "pair.jpg", "--", "-pair.jpg")
    assert [report["source"] for report in reports(result)] == ["pair.jpg", "pair.jpg", "-pair.jpg"]


def test_a_folder_is_judged_and_drawn_photo_by_photo():
    shutil.copy(ODD, "Söckchen.JPG")
    Image.open("pair.jpg").crop((0, 0, 1280, 964)).save("small.png", compress_level=1)
    for name in ("pair.jpg", "bare.png"):
        Path(name).unlink()
    result = run(".", "--json", "--annotate", "drawn")
    assert [report["source"] for report in reports(result)] == ["Söckchen.JPG", "small.png"]
    with Image.open("drawn/Söckchen.checked.jpg") as odd, Image.open("drawn/small.checked.jpg") as small:
        assert odd.width > small.width


@pytest.mark.parametrize("name", ["out.jpg", "out.png", "out.webp"])
def test_an_earlier_picture_may_be_replaced(name):
    assert run("pair.jpg", "--annotate", name).returncode == 0
    assert destinations(name, ["pair.jpg"]) == [Path(name)]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line_and_never_reads_as_a_verdict():
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*COMMAND, "pair.jpg"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and "No space" in result.stderr


@posix_only
def test_a_disk_that_fills_up_leaves_the_picture_that_was_there():
    import resource

    save_picture(Image.open("bare.png"), Path("out.png"))
    before = {file: file.read_bytes() for file in Path().iterdir()}
    result = run(
        ODD, "--annotate", "out.png", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert result.returncode == 2 and "cannot be written" in result.stderr
    assert {file: file.read_bytes() for file in Path().iterdir()} == before and len(before) == 3


def test_a_closed_pipe_is_known_by_the_error_that_windows_gives(monkeypatch):
    class ClosedOnWindows(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", ClosedOnWindows())
    monkeypatch.setattr(os, "_exit", sys.exit)
    with pytest.raises(SystemExit, match="141"):
        output.show("a report")


@pytest.mark.parametrize(
    "arguments",
    [
        ["pair.jpg", "--annotate", "pair.jpg/{}.jpg"],
        ["pair.jpg", "--profile", "{}"],
        ["pair.jpg", "--models", "{}"],
        ["print", "sheet", "absent/{}.pdf"],
        ["serve", "--port", "0", "--data-dir", "pair.jpg/{}"],
        ["serve", "--allow-host", "{}"],
        ["watch", "--camera", "sample", "--profile", "{}"],
    ],
    ids=" ".join,
)
def test_no_message_lets_the_users_text_steer_the_terminal(arguments):
    result = run(*(argument.format("\x1b]0;title\x07") for argument in arguments))
    assert "\\x1b]0;title" in result.stderr
    assert "\x1b" not in result.stdout + result.stderr


def test_best_pairing_never_puts_odd_socks_together():
    (report,) = reports(run(ODD, "--pairing", "best", "--json"))
    assert report["pairs"]
    assert "odd" not in {pair["verdict"] for pair in report["pairs"]}


def test_a_picture_that_cannot_be_written_fails_but_the_verdict_is_given():
    result = run(ODD, "--annotate", "pair.jpg/out.jpg")
    assert result.returncode == 2
    assert "odd" in result.stdout
    assert result.stderr.count("\n") == 1 and "cannot be written" in result.stderr


def test_a_name_too_long_for_its_picture_spoils_no_other_photo():
    shutil.copy("pair.jpg", long := "x" * 250 + ".jpg")
    result = run(long, "pair.jpg", "--json", "--annotate", ".")
    assert [report["source"] for report in reports(result)] == [long, "pair.jpg"]
    assert result.returncode == 2 and result.stderr.count("\n") == 1 and "too long" in result.stderr
    assert Path("pair.checked.jpg").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--help"),
        (["--json"], "name a photo"),
        (["print"], "print deck"),
        (["-", "-"], "once"),
        (["pair.jpg", "--pairing", "worst"], "laid"),
        (["pair.jpg", "--annotate", "pair.jpg"], "overwritten"),
        (["pair.jpg", "--profile", "absent.json"], "absent.json"),
        (["pair.jpg", "--models", "."], "model"),
    ],
)
def test_bad_usage_exits_with_2_and_says_why(arguments, cause):
    result = run(*arguments)
    assert result.returncode == 2
    assert cause in result.stderr and "Traceback" not in result.stderr


def test_help_lists_every_command():
    listing = run("--help").stdout
    assert all(f"  {name}  " in listing for name in COMMANDS.commands)


def test_help_imports_neither_opencv_nor_onnx_runtime():
    modules = imported_by("--help")
    assert {"sockcheck.cli.main", "sockcheck.cli.watch"} <= modules
    assert not modules & {"cv2", "onnxruntime", "numpy", "PIL"}


@pytest.mark.parametrize("name", [*COMMANDS.commands, "print deck", "print sheet"])
def test_each_command_has_its_own_help(name):
    result = run(*name.split(), "-h")
    assert result.returncode == 0 and result.stdout.startswith(f"Usage: sockcheck {name} ")


def test_judging_a_jpeg_imports_nothing_that_it_does_not_use():
    modules = imported_by(MATCH)
    assert "onnxruntime" in modules
    unused = {
        "fastapi",
        "filelock",
        "requests",
        "pillow_heif",
        "platformdirs",
        "pydantic",
        "reportlab",
        "rich",
    }
    assert not modules & {*unused, "av", "PIL.ImageCms", "PIL.ImageDraw"}


def test_an_ascii_terminal_gets_the_table_whatever_the_name():
    shutil.copy(ODD, "靴下.jpg")
    result = run("靴下.jpg", env=os.environ | {"PYTHONIOENCODING": "latin-1"})
    assert result.returncode == 1
    assert result.stdout.isascii() and "x odd" in result.stdout


@posix_only
@pytest.mark.parametrize(
    ("interrupt", "status"),
    [
        (lambda process: process.stdout.close(), 141),
        (lambda process: process.send_signal(signal.SIGINT), 130),
    ],
    ids=["closed pipe", "Ctrl-C"],
)
def test_being_stopped_is_quiet_and_never_reads_as_a_verdict(interrupt, status):
    with start(*["pair.jpg"] * 200) as process:
        process.stdout.readline()
        interrupt(process)
        assert process.stderr.read() == ""
        assert process.wait() == status


@posix_only
def test_the_progress_bar_goes_to_the_terminal_and_the_reports_to_the_pipe():
    terminal, its_end = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(
        [*COMMAND, "--json", "pair.jpg", "pair.jpg"], stdout=subprocess.PIPE, stderr=its_end, env=environment
    ) as process:
        os.close(its_end)
        shown = b""
        while b"2/2" not in shown:
            shown += os.read(terminal, 4096) or pytest.fail("the bar never reached its end")
        assert [json.loads(line)["source"] for line in process.stdout] == ["pair.jpg", "pair.jpg"]
    os.close(terminal)
    assert b"pair.jpg" not in shown
