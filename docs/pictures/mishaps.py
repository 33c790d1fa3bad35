"""A good photo, and one of each mishap that has advice: python -m docs.pictures.mishaps [CODE...]

sockcheck corrects for many mishaps, so each is drawn again until it really gets its warning.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from docs.pictures import save
from docs.pictures.table import LENGTH, as_photo, deck, from_a_chair, laid, planks, row
from sockcheck import verify
from training.scenes import layout, mishaps
from training.scenes.hands import arm
from training.scenes.noise import Array, Rng, blur
from training.scenes.sprite import Placed
from training.scenes.surfaces import printed
from training.scenes.things import coin

SHAPE = HEIGHT, WIDTH = 560, 1120
PAIRS = (0, 0), (9, 9), (18, 18)
TRIES = 60


def _socks(rng: Rng) -> list[Placed]:
    return row(rng, PAIRS, WIDTH / 2, HEIGHT / 2)


def _on_the_table(rng: Rng, things: list[Placed]) -> Array:
    return laid(rng, things, planks(SHAPE))


def _good(rng: Rng) -> Array:
    return _on_the_table(rng, _socks(rng))


def _tilted(rng: Rng) -> Array:
    socks = [*row(rng, PAIRS, 1300, 800), *row(rng, [(5, 5), (14, 14)], 1300, 1300)]
    table = laid(rng, socks, planks((2000, 2600)))
    return from_a_chair(table, (1300, 1200), rng.uniform(58, 68), (WIDTH, HEIGHT))


def _glare(rng: Rng) -> Array:
    veil = mishaps.glare(rng, SHAPE, LENGTH, mishaps.point_on(rng, _socks(rng)[2]))
    return mishaps.dazzled(rng, _good(rng), veil)


def _uneven_light(rng: Rng) -> Array:
    return mishaps.two_lights(rng, _good(rng), LENGTH, np.array([WIDTH, HEIGHT]) / 2)


def _face_down(rng: Rng) -> Array:
    socks = _socks(rng)
    socks[3] = replace(socks[3], sprite=mishaps.face_down(rng, socks[3].sprite))
    return _on_the_table(rng, socks)


def _covered(rng: Rng) -> Array:
    socks = _socks(rng)
    return _on_the_table(rng, [*socks, Placed(coin(rng, LENGTH * 1.3), socks[3].x - 20, socks[3].y)])


def _hand(rng: Rng) -> Array:
    socks = _socks(rng)
    return _on_the_table(rng, [*socks, Placed(arm(rng, 200, 2), socks[3].x, socks[3].y + 300)])


def _stacked(rng: Rng) -> Array:
    socks = _socks(rng)
    socks[3] = socks[3].moved(-90, 15)
    return _on_the_table(rng, socks)


def _small(rng: Rng) -> Array:
    far = laid(rng, row(rng, PAIRS, WIDTH * 2, HEIGHT * 2), planks((HEIGHT * 4, WIDTH * 4)))
    return cv2.resize(far, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def _camouflaged(rng: Rng) -> Array:
    """One sock of the middle pair is cut from much the same cloth as it lies on."""
    socks, cloth = _socks(rng), printed(rng, SHAPE, LENGTH)
    height, width = socks[2].sprite.alpha.shape
    sprite = replace(socks[2].sprite, colours=cloth[:height, :width] * np.float32(rng.uniform(0.75, 0.95)))
    socks[2] = replace(socks[2], sprite=sprite)
    return laid(rng, socks, cloth)


def _pairing_tie(rng: Rng) -> Array:
    designs = 0, 0, 9, 9, 18
    return _on_the_table(rng, [Placed(deck()[one], 260 + at * 150, 280) for at, one in enumerate(designs)])


def _grouping(rng: Rng) -> Array:
    pile = [one.moved(rng.uniform(800, 860), HEIGHT / 2) for one in layout.heap(rng, deck(), 16, 1)]
    return _on_the_table(rng, [*row(rng, PAIRS[:2], 350, HEIGHT / 2), *pile])


def _crowded(rng: Rng) -> Array:
    lines = [[(design, design) for design in rng.integers(24, size=11)] for _ in range(6)]
    socks = [sock for at, line in enumerate(lines) for sock in row(rng, line, 1960, 205 + at * 310)]
    return laid(rng, socks, planks((1960, 3920)))


PHOTOS: dict[str, Callable[[Rng], Array]] = {
    "good": _good,
    "tilted": _tilted,
    "glare": _glare,
    "uneven_light": _uneven_light,
    "coloured_light": lambda rng: mishaps.coloured_bulb(rng, _good(rng)),
    "dark": lambda rng: _good(rng) * 0.16,
    "blurred": lambda rng: blur(_good(rng), 7),
    "greyscale": lambda rng: _good(rng).mean(2, keepdims=True).repeat(3, 2),
    "small": _small,
    "cut_off": lambda rng: _on_the_table(rng, [sock.moved(165, 0) for sock in _socks(rng)]),
    "face_down": _face_down,
    "covered": _covered,
    "hand": _hand,
    "stacked": _stacked,
    "missed": _camouflaged,
    "pairing_tie": _pairing_tie,
    "grouping": _grouping,
    "crowded": _crowded,
}


def photo_of(code: str) -> Array:
    """The first photo whose first warning is that one or, for the good photo, that has none."""
    for seed in range(TRIES):
        photo = as_photo(PHOTOS[code](np.random.default_rng([seed, *code.encode()])))
        if next((warning.code for warning in verify(photo).warnings), "good") == code:
            return photo
    raise SystemExit(f"None of {TRIES} photos got the warning {code}.")


if __name__ == "__main__":
    for code in sys.argv[1:] or PHOTOS:
        save(Image.fromarray(photo_of(code)), f"photo-{code}", 720 if code == "good" else 320)
