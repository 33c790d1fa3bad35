"""Counts the generated whole tables on which a pair goes to the wrong player, and is not in doubt.

python -m benchmarks.grouping_owners [--tables 200] [--seed 900000] [--crowded]

Socks are true outlines. Each seat is drawn round its player's pairs and then pushed aside, as children cannot
see its lines. For photos, the same table is proposed from a last round in which all sat a little differently.
"""

import argparse
import cmath
from collections import Counter

import numpy as np

from benchmarks.grouping import KEPT_ASIDE, from_outlines
from benchmarks.grouping_tables import LENGTH, WholeTable, whole_table
from sockcheck.game.round.clusters import overview_of
from sockcheck.game.round.geometry import box_around, centre, corners
from sockcheck.game.round.owners import likely_owners
from sockcheck.game.round.picture import JudgedPicture
from sockcheck.game.round.spread import Laid
from sockcheck.game.rules.setup import Player
from sockcheck.game.table.division import Division, Seat
from sockcheck.vision.find.scene import box_round

MOST_SHIFT = 1.5
"""Sock lengths by which a seat lies beside its player's pairs."""
WANDER = 0.6
"""Sock lengths by which the middle of a player's pairs typically moves from round to round, each way."""


def picture_and_owners(table: WholeTable) -> tuple[JudgedPicture, dict[int, str]]:
    """What a finder without faults would show, and who really laid each sock."""
    scene, (groups, doubt) = table.outlines(), from_outlines(table)
    picture = JudgedPicture(
        table.size,
        {number: box_round(sock.outline) for number, sock in enumerate(scene.socks)},
        tuple(
            tuple(
                Laid(str(one), "match", socks=(one, other))
                for one, other in zip(*[iter(group)] * 2, strict=True)
            )
            for group in groups
        ),
        heaps=tuple(box_round(heap.outline) for heap in scene.heaps),
        is_ungrouped=doubt,
    )
    return picture, dict(enumerate(str(player) for player, socks in enumerate(table.spreads) for _ in socks))


def tally_of(seed: int, crowded: bool) -> Counter[str]:
    picture, truth = picture_and_owners(whole_table(seed, crowded))
    rng, (width, height) = np.random.default_rng(seed), picture.size
    boxes = {
        name: box_around([picture.socks[s] for s in truth if truth[s] == name]) for name in truth.values()
    }
    seats = {}
    for name, box in boxes.items():
        shift = cmath.rect(rng.uniform(0, MOST_SHIFT) * LENGTH, rng.uniform(0, 2 * np.pi))
        polygon = [corner + shift for corner in corners(box)]
        seats[name] = Seat(tuple((at.real / width, at.imag / height) for at in polygon), "drawn")
    owners = Division(picture, seats).owners
    wrong = [pair for pair in picture.pairs if owners[pair.id][0] != truth.get(pair.socks[0])]
    silent = (
        any(truth.get(pair.socks[0]) not in owners[pair.id] for pair in wrong) and not picture.is_ungrouped
    )
    doubt = picture.is_ungrouped or any(len(owners[pair.id]) > 1 for pair in picture.pairs)

    overview = overview_of(picture, "")
    last = {
        name: centre(box) - picture.middle + complex(*rng.normal(0, WANDER * LENGTH, 2))
        for name, box in boxes.items()
    }
    players = tuple(map(Player, boxes))
    real = {cluster.id: truth.get(cluster.spread.laid[0].socks[0]) for cluster in overview.clusters}
    grabbers = {
        count: next((it for it in players if list(truth.values()).count(it.name) == 2 * count), None)
        for count in (4, 5)
    }
    tally = Counter(wrong=int(bool(wrong)), silent=int(silent), doubt=int(doubt))
    for case, grabber, turn in (
        ("from the same side", grabbers[5], 1),
        ("after a grab with four pairs", grabbers[4], 1),
        ("from another side", grabbers[5], 1j ** rng.integers(1, 4)),
    ):
        if grabber is not None and not picture.is_ungrouped:
            proposed = likely_owners(overview, {it: last[it] * turn for it in last}, players, grabber)
            is_wrong = any(real[cluster] != name for cluster, name in proposed.items())
            tally[f"{case}: {'wrong' if is_wrong else 'right' if proposed == real else 'asked'}"] += 1
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=KEPT_ASIDE, help="the first table")
    parser.add_argument("--crowded", action="store_true", help="players close to the heap and to each other")
    asked = parser.parse_args()
    seeds = range(asked.seed, asked.seed + asked.tables)
    tally = sum((tally_of(seed, asked.crowded) for seed in seeds), Counter[str]())
    print(
        f"Under the camera, {tally['wrong']} of {asked.tables} tables give a pair to the wrong player,"
        f" {tally['silent']} with no doubt; {tally['doubt']} have a doubt in all"
    )
    for case in sorted(case for case in tally if ":" in case):
        print(f"Proposals for a photo {case}, {tally[case]}")
    raise SystemExit(tally["silent"] > 0)


if __name__ == "__main__":
    main()
