"""One verdict for each settled table, and none in between: python -m benchmarks.camera_rounds

Games for two to four are written as Motion JPEG files and read back through OpenCV, as `watch` does.
Every other game has a profile with seats.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sockcheck.calibration.calibrate import with_seats
from sockcheck.calibration.seats import preset
from sockcheck.camera.address import parse_address
from sockcheck.camera.capture import Frame
from sockcheck.camera.sources import VideoFile
from sockcheck.camera.watcher import Watcher
from training.video.film import Film, Settled, random_rounds, write_video

ROUNDS_A_GAME = 5
RATE = 8


def tally(tables: Sequence[Settled], told: Sequence[tuple[float, int]]) -> Counter[str]:
    """`told` holds the time of each verdict and its number of pairs. What is amiss is printed."""
    counts = Counter(
        {"settled tables": len(tables), "with exactly one verdict": 0, "with the true number of pairs": 0}
    )
    for table in tables:
        found = [pairs for seconds, pairs in told if table.start <= seconds < table.end]
        true = len("".join(table.pairs))
        counts["with exactly one verdict"] += len(found) == 1
        counts["with the true number of pairs"] += found[-1:] == [true]
        if found != [true]:
            print(f"  {table.start:.1f} s: {true} pairs were laid, and the verdicts had {found}")
    stray = [seconds for seconds, _ in told if not any(t.start <= seconds < t.end for t in tables)]
    for seconds in stray:
        print(f"  {seconds:.1f} s: a verdict during motion")
    counts["verdicts during motion"] = len(stray)
    return counts


def summarise(counts: Counter[str]) -> bool:
    """Prints the counts, and says whether each table had one verdict and there was no other."""
    for name, count in counts.items():
        print(f"{name:30} {count}")
    return (
        counts["with exactly one verdict"] == counts["settled tables"]
        and not counts["verdicts during motion"]
    )


def play(seed: int, rounds: int, width: int, folder: Path) -> Counter[str]:
    players = 2 + seed % 3
    film = Film(seed, players, (width, width * 9 // 16), RATE)
    profile = with_seats(None, Frame(film.table.picture, 0).rgb(), *preset(players), "") if seed % 2 else None
    path = write_video(folder / "game.avi", film.game(random_rounds(seed, players, rounds), rest=1.1), RATE)
    watcher, told = Watcher("", profile), []
    with closing(VideoFile(parse_address(str(path)))) as video:
        while frame := video.read(watcher.interval):
            if table := watcher.look(frame):
                told.append((frame.seconds, len(table.report.pairs)))
    print(f"seed {seed}: {rounds} rounds, {players} players, {'with' if profile else 'no'} profile")
    return tally(film.settled, told)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    counts = Counter({"rounds": options.rounds})
    with TemporaryDirectory() as folder:
        for game, done in enumerate(range(0, options.rounds, ROUNDS_A_GAME)):
            rounds = min(ROUNDS_A_GAME, options.rounds - done)
            counts.update(play(options.seed + game, rounds, options.width, Path(folder)))
    return summarise(counts)


if __name__ == "__main__":
    sys.exit(not main())
