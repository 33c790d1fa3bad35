"""Trains and exports the network that marks what keeps a sock from being seen."""

from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sockcheck.vision.describe.cutout import FILL, HEIGHT, WIDTH
from sockcheck.vision.describe.visibility import SEEN_SIZE
from sockcheck.vision.models.folder import SHIPPED
from training import shop, weights
from training.deck_pictures import sock_pictures
from training.fit import Pool, Run, fit
from training.scenes import mishaps
from training.scenes.design import plain_design, tile_design
from training.scenes.drawer import all_over, drawer_design
from training.scenes.light import room_light, snapshot
from training.scenes.motifs import PLAIN_SHAPES, stamp_motif
from training.scenes.noise import Array, Rng, bright, grey, log_uniform, pale, pick, yarn
from training.scenes.patches import reach_in
from training.scenes.rags import cut_from
from training.scenes.socks import sock
from training.scenes.sprite import Placed, Sprite, bent, cut_out, on_card
from training.scenes.stage import Stage
from training.scenes.surfaces import surface
from training.scenes.things import any_thing
from training.scenes.twins import look_alikes
from training.segmenter_network import Segmenter
from training.stock import load_stock

NEW, OLD = 10, 6
POOL, NEEDS = 12000, (0.03, 0.12)
CELL = 4
"""Pixels of a cut-out to a cell of the answer."""
DRAWN_LENGTH = 150
RENEWAL = 0.15
"""The share of examples for which a new sock is drawn, and for which a new surface is."""
REAL = 0.4
"""The share of socks that were photographed. Their logos show what is no thing on a sock."""
TRAINING_DECKS = range(4)
FIGURES = 0.3
"""The share of socks with one large figure printed on them, which stands out much as a toy would."""


class Visibility(nn.Module):
    """The segmenter, which already tells socks from clutter, under a new last layer.

    It is not told the outline, which may or may not take in what lies on the sock.
    """

    def __init__(self) -> None:
        super().__init__()
        self.segmenter = Segmenter()
        weights.load_onnx(self.segmenter, SHIPPED / "segmenter.onnx")
        for unused in ("wash", "fine", "coarse", "layers8", "layers4"):
            getattr(self.segmenter, unused).requires_grad_(False)
        self.near, self.far = nn.Conv2d(32, 3, 3, padding=1), nn.Conv2d(64, 3, 1)
        for layer in (self.near, self.far):
            nn.init.zeros_(layer.weight)
            nn.init.constant_(layer.bias, -2)  # type: ignore[arg-type]

    def forward(self, pixels: Tensor) -> Tensor:
        """From RGB (N, H, W, 3), 0 to 255, to the logits of a thing, of glare and of a blank back."""
        at4, at8 = self.segmenter.features(pixels.permute(0, 3, 1, 2))
        return self.near(at4) + F.interpolate(self.far(at8), scale_factor=2, mode="bilinear")  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Example:
    """A uint8 cut-out, and the share of each cell of its sock that each cause hides, from 0 to 255."""

    pixels: Array
    hidden: Array


def _with_a_figure(rng: Rng, sprite: Sprite) -> Sprite:
    """The sock with a doodle or a creature printed on it, nearly as wide as the sock is."""
    inside = (sprite.alpha if sprite.printed is None else sprite.printed) > 0.5
    depth, colours = cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, 3), sprite.colours.copy()
    y, x = pick(rng, np.argwhere(depth > depth.max() * 0.7))
    # Every third doodle has a face.
    number = PLAIN_SHAPES + 3 * int(rng.integers(9999)) + pick(rng, (0, 0, 0, 1, 2))
    size, line = depth[y, x] * rng.uniform(1.5, 2.6), pick(rng, (None, None, grey(rng, 0, 0.2)))
    stamp_motif(colours, number, bright(rng), (x, y), size, rng.normal(0, 15), line)
    return replace(sprite, colours=colours)


class Examples:
    """Lays one sock at a time as a cut-out shows it. Drawing is slow, so drawings are used again."""

    def __init__(self, rng: Rng, data: Path) -> None:
        self._rng, self._stock = rng, load_stock(data, "training")
        self._real = [one.sprite for one in shop.shop_socks(data)]
        self._deck = [
            cut_out(picture)
            for seed in TRAINING_DECKS
            for level in ("easy", "hard")
            for picture in sock_pictures(seed, level, DRAWN_LENGTH)
        ]
        self._socks: deque[tuple[Sprite, bool]] = deque(maxlen=300)
        self._grounds: deque[Array] = deque(maxlen=200)

    def _new_sock(self) -> tuple[Sprite, bool]:
        """A sock, and whether it is cloth."""
        rng, stock, kind = self._rng, self._stock, self._rng.random()
        if rng.random() < REAL:
            real = shop.worn(rng, pick(rng, self._real))
            return shop.resized(real, *[DRAWN_LENGTH / real.length] * 2), True
        if kind < 0.1:
            tile = pick(rng, self._deck)
            return on_card(tile, pale(rng), int(rng.integers(2, 9))) if rng.random() < 0.3 else tile, False
        if kind < 0.4:
            return pick(rng, look_alikes(rng, False, DRAWN_LENGTH, "motif-shape", stock)), False
        if kind < 0.55:
            design = tile_design(rng)
            return sock(rng, all_over(rng, design, 0.3) if kind < 0.45 else design, DRAWN_LENGTH), False
        design = plain_design(rng, pick(rng, (pale, yarn))(rng)) if kind < 0.65 else drawer_design(rng, stock)
        cloth = bent(rng, sock(rng, design, DRAWN_LENGTH))
        return cut_from(rng, cloth, pick(rng, stock.cloths)) if kind > 0.88 else cloth, True

    def _posed(self, sprite: Sprite) -> Placed:
        """Roughly upright, and about filling the cut-out."""
        rng, (x, y) = self._rng, (sprite.outline - sprite.outline.mean(0)).T
        upright = np.arctan2(2 * (x * y).mean(), (y * y - x * x).mean()) / 2
        flipped = bool(rng.random() < 0.5)
        turn = upright * (-1 if flipped else 1) + rng.normal(0, 0.12) + np.pi * (rng.random() < 0.2)
        outline = Placed(sprite, 0, 0, turn, 1, flipped).outline
        scale = FILL * min((WIDTH, HEIGHT) / np.ptp(outline, axis=0)) * rng.uniform(0.88, 1.1)
        at = (
            np.array([WIDTH, HEIGHT]) / 2
            - (outline.min(0) + outline.max(0)) / 2 * scale
            + rng.normal(0, 3, 2)
        )
        return Placed(sprite, *at, turn, scale, flipped)

    def _laid(self) -> tuple[Stage, Placed, Array, bool, bool]:
        """The stage, its sock and that sock's pixels, and whether it is cloth and whether face down."""
        rng = self._rng
        if not self._socks or rng.random() < RENEWAL:
            self._socks.append(self._new_sock())
            self._grounds.append(surface(rng, (HEIGHT, WIDTH), DRAWN_LENGTH, self._stock.textures))
        sprite, cloth = pick(rng, self._socks)
        sprite = _with_a_figure(rng, sprite) if rng.random() < FIGURES else sprite
        blank = not cloth and rng.random() < 0.1
        placed = self._posed(mishaps.face_down(rng, sprite) if blank else sprite)
        stage = Stage(rng, pick(rng, self._grounds))
        other = Placed(pick(rng, self._socks)[0], placed.x, placed.y, placed.turn + rng.normal(0, 0.4))
        other = other.moved(pick(rng, (-1, 1)) * rng.uniform(30, 90), rng.normal(0, 20))
        order = pick(rng, ([placed], [other, placed], [placed, other]))
        owners = {id(one): stage.lay(one) for one in order}
        return stage, placed, stage.owners == owners[id(placed)], cloth, blank

    def new(self) -> Example:
        """A sock that is clear, face down, dazzled, or under a thing or a hand."""
        rng, (stage, placed, own, cloth, blank) = self._rng, self._laid()
        size, kind, before = float(placed.sprite.length * placed.scale), rng.random(), stage.owners.copy()
        if kind < (0.25 if cloth else 0.42):
            at = mishaps.point_on(rng, placed) + rng.normal(0, pick(rng, (2, 2, 25)), 2)
            stage.lay(Placed(any_thing(rng, size * (0.7 if cloth else 1)), *at, rng.uniform(0, 2 * np.pi)))
        elif kind > 0.96:
            palm = mishaps.point_on(rng, placed) + rng.normal(0, 50, 2)
            reach_in(
                rng,
                stage,
                size * rng.uniform(0.6, 1.4),
                palm,
                pick(rng, (None, pick(rng, self._stock.hands))),
            )
        covered, picture = stage.owners != before, room_light(rng, stage.picture, size, 0)
        if rng.random() < 0.3:
            picture = mishaps.two_lights(rng, picture, size, rng.random(2) * (WIDTH, HEIGHT))
        elif rng.random() < 0.06:
            picture = mishaps.coloured_bulb(rng, picture)
        # White cloth in a bright photo is burnt out with no glare at all.
        picture, veil = picture * pick(rng, (1, 1, rng.uniform(0.7, 1.45))), np.zeros(own.shape, np.float32)
        if rng.random() < (0.06 if cloth else 0.22):
            veil = mishaps.glare(rng, own.shape, size, mishaps.point_on(rng, placed) + rng.normal(0, 20, 2))
            veil *= (stage.owners > 0) * 0.7 + 0.3 if rng.random() < 0.35 else 1
            picture = mishaps.dazzled(rng, np.minimum(picture, 1), veil)
        zoom = min(log_uniform(rng, 0.55, 2.5), 1)
        small = snapshot(rng, cv2.resize(picture, None, None, zoom, zoom, cv2.INTER_AREA), 0.8)
        causes = covered, np.clip((veil - mishaps.BLINDING) * 5 + 0.5, 0, 1) * ~covered, ~covered * blank
        hidden = cv2.resize(
            np.float32(np.dstack(causes) * own[..., None]),
            np.floor_divide(SEEN_SIZE, CELL),
            None,
            0,
            0,
            cv2.INTER_AREA,
        )
        return Example(cv2.resize(small, SEEN_SIZE), np.uint8(hidden * 255))


def _varied(rng: Rng, example: Example) -> tuple[Array, Array]:
    """Mirrored at times, and in other colours."""
    order = rng.permutation(3) if rng.random() < 0.4 else np.arange(3)
    mix = np.eye(3)[order] * rng.uniform(0.8, 1.25) + rng.normal(0, 0.04, (3, 3))
    mix = (mix + (1 - mix.sum(1, keepdims=True)) / 3) * rng.uniform(0.93, 1.05)
    flip = np.s_[:: pick(rng, (1, 1, 1, -1)), :: pick(rng, (1, -1))]
    return cv2.transform(example.pixels, mix)[flip], example.hidden[flip]


def _model(run: Run) -> nn.ModuleList:
    model = run.model(visibility=Visibility())
    if run.start:
        # The file names the segmenter's layers as its own, so they have to be loaded apart.
        weights.load_onnx(model[0].get_submodule("segmenter"), run.start / "visibility.onnx")
    return model


def train(run: Run) -> None:
    """Train, or go on training."""
    rng = run.rng()
    model = _model(run)
    pool = Pool(rng, Examples(rng, run.data).new, POOL, NEEDS)

    def losses() -> dict[str, Tensor]:
        examples = [_varied(rng, one) for one in pool.draw(NEW, OLD)]
        pixels, hidden = (
            torch.from_numpy(np.stack(column)).float() for column in zip(*examples, strict=True)
        )
        errors = F.binary_cross_entropy_with_logits(
            model[0](pixels), hidden.permute(0, 3, 1, 2) / 255, reduction="none"
        ).mean((2, 3)) * torch.tensor([3, 1, 0.5])
        pool.mark(errors.sum(1).tolist())
        return dict(zip(("thing", "glare", "back"), errors.mean(0) * 10, strict=True))

    fit(model, losses, run)


def export(run: Run, models: Path) -> None:
    """For any number of cut-outs, in int8 but for the last step."""
    model, in_float = _model(run), run.folder / "visibility.onnx"
    run.restore(model)
    weights.export(model[0], {"pixels": torch.zeros(2, *SEEN_SIZE[::-1], 3)}, ["hidden"], (0,), in_float)
    examples = Examples(np.random.default_rng([2, run.seed]), run.data)
    batches = ({"pixels": np.float32([examples.new().pixels for _ in range(8)])} for _ in range(24))
    last = [node for node in weights.node_names(in_float) if node.startswith(("/near", "/far"))]
    weights.quantise_convolutions(
        in_float, models / "visibility.onnx", batches, [*last, *weights.node_names(in_float)[-2:]]
    )
