from itertools import combinations

import numpy as np
import pytest
from scipy.ndimage import uniform_filter

from sockcheck.deck.designs import Design, designs
from sockcheck.deck.monster import monster_tile
from sockcheck.deck.palette import LEAF, NAVY, SUN, TOMATO, clearly_differ
from training.deck_pictures import picture, sock_pictures


def differences(one: Design, other: Design):
    return [(a, b) for a, b in zip(vars(one).values(), vars(other).values(), strict=True) if a != b]


def plain_differences(one, other):
    return sum(isinstance(a, str) or clearly_differ(a, b) for a, b in differences(one, other))


@pytest.mark.parametrize(("level", "fewest"), [("easy", 2), ("hard", 1)])
def test_every_two_designs_differ_plainly_and_each_has_a_look_alike(level, fewest):
    for seed in range(25):
        deck = designs(seed, level)
        assert len(deck) == 24
        assert min(plain_differences(*two) for two in combinations(deck, 2)) == fewest
        for design in deck:
            assert sum(len(differences(design, other)) == fewest for other in deck) >= 3


def test_red_and_green_are_not_a_plain_difference():
    assert not clearly_differ(TOMATO, LEAF)
    assert clearly_differ(NAVY, SUN)


def test_a_seed_gives_the_deck_that_families_have_already_printed():
    assert [(design.motif, design.pattern, design.heel) for design in designs(1, "easy")[:4]] == [
        ("star", "zigzags", SUN),
        ("cloud", "zigzags", SUN),
        ("star", "zigzags", LEAF),
        ("cloud", "zigzags", LEAF),
    ]
    assert designs(2, "easy") != designs(1, "easy")


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="easy or hard"):
        designs(1, "fiendish")


@pytest.mark.parametrize("seed", range(4))
def test_every_difference_shows_on_a_sock_120_pixels_long(seed):
    # 100 pixels high is 120 from cuff to toe; the filter stands for a soft lens.
    socks = [uniform_filter(sock[..., :3] / 255, (3, 3, 1)) for sock in sock_pictures(seed, "hard", 100)]
    inside = sock_pictures(seed, "hard", 100)[0][..., 3] == 255
    changed = [(np.abs(a - b).max(axis=2)[inside] > 0.2).sum() for a, b in combinations(socks, 2)]
    assert min(changed) >= 150


def test_pictures_are_cut_out_with_the_cuff_up_and_the_toe_to_the_right():
    sock = sock_pictures(1, "easy", 80)[0]
    assert sock.shape[0::2] == (80, 4)
    assert [sock[2, 10, 3], sock[2, -5, 3], sock[66, -5, 3], sock[-3, 3, 3]] == [255, 0, 255, 0]
    monster = picture(monster_tile(), 60)
    assert [monster[30, 30, 3], monster[0, 0, 3]] == [255, 0]
