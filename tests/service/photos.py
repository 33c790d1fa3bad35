"""Photos of a player's pairs, made from the project's own deck."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageFilter

from training.deck_pictures import sock_pictures

UNSEEN_DECK = 1003
SOCK_PX = 300
PLACE_PX = (640, 440)
ACROSS = 3


@cache
def deck():
    return [Image.fromarray(picture) for picture in sock_pictures(UNSEEN_DECK, "easy", height=SOCK_PX)]


@cache
def photo_of(letters, grey=False):
    """A JPEG with a place for each letter: `m` a matching pair, `o` an odd one, `1` a single sock.

    A grey one cannot prove a match.
    """
    width, height = PLACE_PX
    grain = np.random.default_rng(1).normal((176, 140, 102), 4, (2 * height + 120, ACROSS * width, 3))
    table = Image.fromarray(grain.astype(np.uint8))
    for place, letter in enumerate(letters):
        first = place * 4 + place % 4
        socks = {"m": (first, first), "o": (first, (first + 10) % 24), "1": (first,)}[letter]
        for side, design in enumerate(socks):
            sock = deck()[design].rotate(7 * side - 2 * place, Image.Resampling.BICUBIC, expand=True)
            left, top = place % ACROSS * width + 80 + 215 * side, place // ACROSS * height + 110
            shadow = sock.getchannel("A").filter(ImageFilter.GaussianBlur(3)).point(lambda alpha: alpha // 3)
            table.paste((0, 0, 0), (left + 4, top + 5), shadow)
            table.paste(sock, (left, top), sock)
    file = io.BytesIO()
    table.convert("L" if grey else "RGB").save(file, "JPEG", quality=90)
    return file.getvalue()


def letter_at(letters, box):
    """What was laid where this box of the report lies."""
    x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
    return letters[y // PLACE_PX[1] * ACROSS + x // PLACE_PX[0]]
