"""`sockcheck watch`: judge the table under a camera each time it settles."""

import os
import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck.cli.options import CAMERA, PATH, data_dir_option, data_folder, known_option
from sockcheck.cli.output import say, show_styled
from sockcheck.words import english

if TYPE_CHECKING:
    from sockcheck.camera.sources import LiveCamera, VideoFile
    from sockcheck.camera.table import Table
    from sockcheck.camera.watcher import Watcher
    from sockcheck.game.table.sight import Sight


@click.command(short_help="Judge the table under a camera each time it settles.")
@click.option(
    "--camera",
    metavar=CAMERA,
    default="0",
    show_default=True,
    help="A number from `sockcheck cameras`, a video, an RTSP or MJPEG URL, or `sample`.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one report a line, as JSON.")
@click.option(
    "--profile", type=PATH, metavar="FILE", help="Use this profile, not the one saved for the camera."
)
@data_dir_option
@known_option
def watch(
    camera: str, as_json: bool, profile: Path | None, data_dir: Path | None, known: Path | None
) -> None:
    """Judge the table each time it settles into a new state. Enter checks at once; Ctrl-C stops."""
    from sockcheck.calibration.storage import load_profile
    from sockcheck.camera.sources import LiveCamera, VideoFile
    from sockcheck.camera.watcher import Watcher
    from sockcheck.cli.camera_access import camera_named
    from sockcheck.vision.known.file import load_known
    from sockcheck.vision.pipeline import warm_up

    address = camera_named(camera, data_folder(data_dir))
    saved = address.profile_path(data_folder(data_dir))
    profile = profile or (saved if saved.is_file() else None)
    watcher = Watcher(address.name, load_profile(profile) if profile else None)
    watcher.known = load_known(known) if known else ()
    if profile:
        say(f"Using the profile {profile}.")
    warm_up()
    with closing(VideoFile(address) if address.is_video else LiveCamera(address)) as source:
        _watch(source, watcher, as_json)


def _watch(source: "VideoFile | LiveCamera", watcher: "Watcher", as_json: bool) -> None:
    from sockcheck.camera.sources import VideoFile, status_text
    from sockcheck.cli.onlooker import Onlooker
    from sockcheck.cli.table import describe, json_line
    from sockcheck.game.table.referee import Gap, Settled
    from sockcheck.service.live.sights import sight_without_players

    check_now = threading.Event()
    if not source.address.is_video:
        threading.Thread(target=_listen, args=(check_now,), daemon=True).start()
    said, tables, flickering, onlooker = "connecting", 0, False, Onlooker()
    while said != "ended":
        frame = source.read(watcher.interval)
        if (status := source.status) != said:
            said = status
            say(status_text(source.address, status))
        if source.gap:
            watcher.forget()
            onlooker.tell(Gap())
        if frame is None:
            continue
        if check_now.is_set():
            check_now.clear()
            table: Table | None = watcher.check_now(frame)
        else:
            table = watcher.look(frame)
        if flickering != (flickering := watcher.flickering) and flickering:
            say(english("advice.flicker"))
        if table is not None:
            tables += 1
            sight = sight_without_players(table)
            lines = [
                describe(table.report),
                *(_tally(table, sight, name) for name in sight.division.seats),
                "",
            ]
            if onlooker.tell(Settled(sight)) and sight.pairs:
                say("The table has not been cleared since the monster was taken, so these socks are old.")
            show_styled(json_line(table.report) if as_json else "\n".join(lines))
    if isinstance(source, VideoFile) and source.lost_frames:
        say(f"The video is damaged: at least {source.lost_frames} frames were lost, and went unjudged.")
    if not tables:
        say("The table never came to rest in it, so nothing was judged.")


def _listen(check_now: threading.Event) -> None:
    """Unbuffered, as Python cannot exit while another thread waits in a buffered read."""
    try:
        # A job in the background is stopped by the shell when it reads from the terminal.
        if sys.platform != "win32" and os.isatty(0) and os.tcgetpgrp(0) != os.getpgrp():
            return
        while typed := os.read(0, 1024):
            if b"\n" in typed:
                check_now.set()
    except OSError:
        return


def _tally(table: "Table", sight: "Sight", name: str) -> str:
    """One player's pairs, with the numbers that they have in the table above."""
    numbers = {pair.socks[0]: number for number, pair in enumerate(table.report.pairs, 1)}
    spread = sight.division.spread_of(name)
    verdicts, stacks = (
        [pair.verdict for pair in spread.pairs],
        sum(it.seen == "stacked" for it in spread.laid),
    )
    tally = ", ".join(f"{verdicts.count(v)} {v}" for v in ("match", "odd", "unsure") if v in verdicts)
    pairs = " ".join(str(numbers[pair.socks[0]]) for pair in spread.pairs)
    held = [f"{tally} (pair{'s' * (len(verdicts) > 1)} {pairs})" if verdicts else "no pairs"]
    held += [f"{stacks} stacked"] * bool(stacks) + ["and the monster"] * (sight.division.holder == name)
    return f"  {'seat' if table.seats else 'player'} {name}: {', '.join(held)}"
