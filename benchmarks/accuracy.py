"""Scores sockcheck on labelled folders and on rendered scenes that training never saw.

python -m benchmarks.accuracy SET... [--kinds] [--spoilt] [--limits] [--data ROOT] [--photos N]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import accuracy_photos as photos
from benchmarks.accuracy_photos import Labelled
from benchmarks.accuracy_tally import Tally, tally
from training import stock, validation

Spoil = Callable[[Labelled], Labelled]
SPOILT: dict[str, Spoil] = {
    "turned": photos.turned,
    "mirrored": photos.mirrored,
    "messenger": photos.messenger,
    "webcam": photos.webcam,
}
LIMITS: dict[str, Spoil] = {
    **{f"socks of {n} px": partial(photos.shrunk, length=n) for n in (120, 90, 70, 55, 35)},
    **{f"light {n}/255": partial(photos.dimmed, level=n) for n in (100, 60, 40, 25)},
    **{f"blur {n:.1%}": partial(photos.blurred, share=n) for n in (0.008, 0.015, 0.03)},
}
RENDERED = {"rendered-tiles": False, "rendered-fabric": True}
RENDERED_PHOTOS = 60
SHARES: dict[str, stock.Share] = {"validation": "validation", "kept-aside": "kept aside"}
COLUMNS = "photos", "socks found", "phantoms", "right", "wrong", "unsure", "missed", "right part"


def _pairs(counts: Counter[str]) -> str:
    rest = " | ".join(str(counts[name]) for name in ("wrong", "unsure", "missed"))
    return f"{counts['right']}/{counts['pairs']} | {rest} | {counts['well placed']}/{counts['placed']}"


def _row(name: str, total: Tally) -> None:
    socks = "{found}/{socks} | {phantoms}".format_map(total.counts)
    rest = "{unlaid} | {hands}/{photos}".format_map(total.counts)
    print(f"| {name} | {socks} | {_pairs(total.counts)} | {rest} | {total.brier:.4f} |", flush=True)


def _sets(name: str, data: Path) -> Iterator[tuple[str, Iterable[Labelled]]]:
    """A share of the validation set is one set for each kind of scene."""
    if name in SHARES:
        own = stock.load_stock(data, SHARES[name])
        for kind in stock.MANIFEST["scenes"]:
            yield kind, map(photos.labelled, validation.scenes(own, SHARES[name], kind))
    elif name in RENDERED:
        yield (
            name,
            photos.rendered(RENDERED[name], RENDERED_PHOTOS, stock.textures_kept_aside(data / "textures")),
        )
    else:
        yield Path(name).name, photos.from_folder(Path(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("sets", nargs="+", help=f"a folder with a labels.json, or one of {', '.join(SHARES | RENDERED)}")
    add("--kinds", action="store_true", help="each kind of difference on its own")
    add("--spoilt", nargs="*", choices=list(SPOILT), help="again, spoilt in these ways or all")
    add("--limits", action="store_true", help="again, ever smaller, dimmer and more blurred")
    add("--data", type=Path, default=Path("../shared"), help="the root of the folders in training/data.json")
    add("--known", type=Path, help="a file from `sockcheck learn`")
    add("--photos", type=int, help="at most so many photos of each set")
    asked = parser.parse_args()
    ways = {} if asked.spoilt is None else {name: SPOILT[name] for name in asked.spoilt or SPOILT}
    print("|", " | ".join((*COLUMNS, "firm but not laid", "with a hand", "Brier")), "|")
    for name, whole in (one for given in asked.sets for one in _sets(given, asked.data)):
        chosen = list(islice(whole, asked.photos))
        total = tally(chosen, asked.known)
        _row(name, total)
        for kind, counts in sorted(total.kinds.items()) if asked.kinds else ():
            print(f"| - {kind} | | | {_pairs(counts)} |")
        for way, spoil in (ways | (LIMITS if asked.limits else {})).items():
            _row(f"{name}, {way}", tally(map(spoil, chosen), asked.known))


if __name__ == "__main__":
    main()
