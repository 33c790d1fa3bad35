"""The photos of fabric socks that the judge of cloth is fitted on: real socks first, and drawn ones."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from sockcheck.vision.intake import load
from sockcheck.vision.pixels import resized
from training import shop, validation
from training.drawers import LEARNT, TWINS, Laying, drawers
from training.living_room import room_with
from training.scenes.crumple import crumpled
from training.scenes.lookalike import KNITTED_CHANGES
from training.scenes.noise import Array, Rng, log_uniform, pick
from training.scenes.photos import new_pair, shot_of
from training.scenes.sprite import Placed, Sprite
from training.scenes.stage import Stage
from training.scenes.wash import bed, tip_out
from training.stock import MANIFEST, Stock

DRAWN = "drawn"
"""The source of the generator's own socks."""
PHOTOGRAPHED = "homes", "real", "pairs"
COMPOSED = "near", "look-alikes", "drawer", "twins", "shop", "askew"
"""The labelled folders of real socks that are fitted on."""
SOURCES = {
    **dict.fromkeys(("real", "near", "look-alikes"), "laundromat"),
    **dict.fromkeys(("pairs", "drawer"), "drawer"),
    "twins": "SockFinder",
}
"""Of the folders that have one. Those of the drawer, which is partly cut from `pairs`, are not told apart."""
MESSENGER_SIDE, MESSENGER_QUALITY = 640, 70
SEED = validation.SEEDS["validation"]


@dataclass(frozen=True)
class ClothPhoto:
    """Two socks match if their designs are equal. The couples that were `laid` are by index."""

    kind: str
    photo: Path | Array
    boxes: Array
    designs: Sequence[object]
    sources: Sequence[str]
    laid: Sequence[tuple[int, int]] = ()


Lessons = tuple[ClothPhoto, list[ClothPhoto]]
"""A photo to learn from, and others of the same drawer."""


def _rngs(kind: str) -> Iterator[Rng]:
    return (
        np.random.default_rng([SEED, number, *kind.encode()]) for number in range(MANIFEST["cloth"][kind])
    )


def _in_twos(count: int) -> list[tuple[int, int]]:
    return [(at, at + 1) for at in range(0, count, 2)]


def labelled(root: Path) -> Iterator[ClothPhoto]:
    """The labelled folders. In `homes` only the flat pairs show the same of both socks."""
    shops = shop.sources_in(root)

    def source(name: str, label: dict[str, Any], design: str) -> str:
        if name == "askew":  # The designs of `real` are letters.
            return SOURCES["real" if len(design) == 1 else "drawer"]
        return SOURCES.get(name) or (shops[design] if name == "shop" else str(label["origin"]))

    for name in (*PHOTOGRAPHED, *COMPOSED):
        for label in json.loads((root / "photos" / name / "labels.json").read_text())["photos"]:
            designs = [sock["design"] for sock in label["socks"]]
            boxes = np.array([sock["box"] for sock in label["socks"]], float)
            sources = [source(name, label, design) for design in designs]
            kind = "homes, not flat" if name == "homes" and "flat" not in label["tags"] else name
            yield ClothPhoto(
                kind, root / "photos" / name / label["file"], boxes, designs, sources, label["laid"]
            )


def passed_on(one: ClothPhoto) -> ClothPhoto:
    """The photo as a messenger passes it on: small, and with the blocks of a hard JPEG."""
    photo = load(one.photo)
    zoom = min(MESSENGER_SIDE / max(photo.width, photo.height), 1)
    small = resized(photo.pixels(MESSENGER_SIDE), (round(photo.width * zoom), round(photo.height * zoom)))
    _, jpeg = cv2.imencode(".jpg", small[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, MESSENGER_QUALITY))
    picture = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
    return replace(one, kind="passed on", photo=picture, boxes=one.boxes * zoom)


def _from_the_shop(
    rng: Rng, kind: str, socks: Sequence[tuple[shop.ShopSock, str | None]], stock: Stock
) -> ClothPhoto:
    """Those socks in twos, each with the change that it names."""
    sprites = [
        shop.worn(rng, shop.CHANGES[change](rng, one.sprite) if change else one.sprite)
        for one, change in socks
    ]
    pairs = [([sprites[a], sprites[b]], None) for a, b in _in_twos(len(socks))]
    length, mishap = (
        log_uniform(rng, 170, 340),
        pick(rng, ("none", "none", "none", "two lights", "two lights", "from a chair")),
    )
    lengths = [length * first.length / shop.LENGTH for (first, _), _ in pairs]
    truth = room_with(rng, mishap, pairs, lengths, True, stock.textures)  # type: ignore[arg-type]
    designs, sources = [(one.name, change) for one, change in socks], [one.source for one, _ in socks]
    return ClothPhoto(kind, truth.picture, truth.boxes, designs, sources, _in_twos(len(socks)))


def laid_from_the_shop(root: Path, stock: Stock) -> Iterator[ClothPhoto]:
    """Each sock beside itself, beside one that is nearest in colour, or beside itself with a part dyed."""
    socks = shop.shop_socks(root)
    nearest = shop.nearest_in_colour(socks)
    for rng in _rngs("laid"):
        chosen = []
        for at in rng.choice(len(socks), 6, replace=False):
            same, other = (socks[at], None), (socks[pick(rng, nearest[at, :3])], None)
            chosen += [same, pick(rng, (*[same] * 4, *[other] * 4, (socks[at], "dyed")))]
        yield _from_the_shop(rng, "shop, laid anew", chosen, stock)


def variants_from_the_shop(root: Path, stock: Stock) -> Iterator[ClothPhoto]:
    """Each sock beside itself, as it is or in another cut or colour. Shops sell most designs in several."""
    socks = shop.shop_socks(root)
    for rng in _rngs("variants"):
        chosen = [socks[at] for at in rng.choice(len(socks), 6, replace=False)]
        changes = [pick(rng, (None, "recut", "recut", "redyed")) for _ in chosen]
        pairs = [((one, None), (one, change)) for one, change in zip(chosen, changes, strict=True)]
        yield _from_the_shop(rng, "shop, variants", [sock for pair in pairs for sock in pair], stock)


def laid_and_drawn(stock: Stock) -> Iterator[ClothPhoto]:
    """Drawn socks, which show another side each. A change that does not show on both teaches nothing."""
    for rng in _rngs("drawn"):
        length = rng.uniform(150, 260)
        pairs = [
            new_pair(rng, True, length, pick(rng, KNITTED_CHANGES) if at % 2 else None) for at in range(6)
        ]
        shot = shot_of(rng, pairs, length, stock.textures)
        designs = [(at, bool(pair.change and side)) for at, pair in enumerate(pairs) for side in (0, 1)]
        laid = [couple for couple, pair in zip(_in_twos(12), pairs, strict=True) if pair.shows]
        yield ClothPhoto("drawn", shot.picture, np.array(shot.boxes, float), designs, [DRAWN] * 12, laid)


def washes(root: Path, stock: Stock) -> Iterator[ClothPhoto]:
    """Pairs that were crumpled and tipped out."""
    socks = shop.shop_socks(root)
    for rng in _rngs("washes"):
        chosen = [socks[at] for at in rng.choice(len(socks), 10, replace=False) for _ in range(2)]
        length = log_uniform(rng, 170, 240)
        stage = Stage(rng, bed(rng, (int(length * 4.2), int(length * 5.6)), length, stock), lumpy=True)
        sprites: list[Sprite] = [crumpled(rng, shop.worn(rng, one.sprite)) for one in chosen]
        tip_out(rng, stage, [Placed(one, scale=length / shop.LENGTH) for one in sprites])
        truth = validation.photographed(rng, "wash", stage, length)
        names, sources = [one.name for one in chosen], [one.source for one in chosen]
        yield ClothPhoto("shop, washed", truth.picture, truth.boxes, names, sources)
    for truth in validation.washes(stock, "validation"):
        designs = [at // 2 for at in range(len(truth.boxes))]
        yield ClothPhoto("drawn, washed", truth.picture, truth.boxes, designs, [DRAWN] * len(designs))


def lessons(root: Path, stock: Stock) -> Iterator[Lessons]:
    """Drawers in which half the designs are look-alikes of the others, and not all were learnt."""
    socks = shop.shop_socks(root)
    nearest = shop.nearest_in_colour(socks)
    for rng in _rngs("drawers"):
        firsts = rng.choice(len(socks), TWINS, replace=False)
        own = [(socks[at], None) for at in (*firsts, *nearest[firsts, 0])]
        lesson = _from_the_shop(rng, "shop, learnt", [one for one in own[:LEARNT] for _ in range(2)], stock)
        plays = [[own[at] for at in rng.integers(len(own), size=10)] for _ in range(2)]
        yield lesson, [_from_the_shop(rng, "shop, learnt", play, stock) for play in plays]

    def drawn(laying: Laying) -> ClothPhoto:
        boxes = np.array(laying.shot.boxes, float)
        return ClothPhoto("drawn, learnt", laying.shot.picture, boxes, laying.designs, [DRAWN] * len(boxes))

    for drawer in drawers(stock, "validation"):
        yield drawn(drawer.lesson), [*map(drawn, drawer.plays)]
