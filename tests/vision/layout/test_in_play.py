import numpy as np
import pytest

from sockcheck.vision.find.scene import Region, Scene
from sockcheck.vision.layout.in_play import sort_out
from sockcheck.vision.layout.spacing import gaps
from tests.vision.outlines import pile_at, row_at, scatter_at, sock_at


def players():
    return row_at(0, -480) + row_at(0, 480)


@pytest.mark.parametrize("seed", range(6))
def test_a_scatter_between_the_players_is_the_heap(seed):
    laid = players()
    in_play = sort_out(Scene(laid + scatter_at(0, 0, seed), [], []))
    assert set(in_play.socks) == set(laid)
    assert len(in_play.heaps) == 1


def test_a_tidy_row_between_two_others_is_no_heap():
    in_play = sort_out(Scene(players() + row_at(0, 0), [], []))
    assert (len(in_play.socks), in_play.heaps) == (30, [])


def test_a_scatter_on_its_own_is_laundry_unless_the_picture_is_a_whole_table():
    scene = Scene(scatter_at(0, 0, 1), [], [])
    assert len(sort_out(scene).socks) == 25
    assert sort_out(scene, middle=np.zeros(2)).socks == []


def test_laundry_lies_anyhow_and_is_no_heap():
    scene = Scene(players() + scatter_at(0, 0, 1), [], [])
    assert len(sort_out(scene, wash=True).socks) == 45


def test_a_sock_that_slid_off_the_pile_is_left_out_but_a_pair_beside_it_is_not():
    pair = [sock_at(-220, 0), sock_at(-260, 0)]
    in_play = sort_out(Scene([*pair, sock_at(220, 0)], [], [pile_at(0, 0, 300)]))
    assert set(in_play.socks) == set(pair)


def test_a_pile_the_size_of_one_sock_is_a_stack():
    stack = pile_at(500, 0, 70)
    in_play = sort_out(Scene(row_at(0, 0), [], [stack]))
    assert (in_play.stacks, in_play.heaps) == ([stack], [])


def test_in_the_heap_area_a_few_thrown_socks_are_the_heap_but_a_laid_row_counts():
    area, row = pile_at(0, 0, 1300), row_at(0, 480)
    scene = Scene(row + scatter_at(0, 0, 1, side=2), [], [])
    assert (len(sort_out(scene).socks), set(sort_out(scene, heap_area=area).socks)) == (14, set(row))


@pytest.mark.parametrize("away", [210, 230, 300])
def test_a_row_is_laid_however_near_the_pile_it_lies(away):
    row = row_at(0, away)
    in_play = sort_out(Scene(row, [], [pile_at(0, 0, 300)]))
    assert set(in_play.socks) == set(row) and not in_play.heap_in_doubt


@pytest.mark.parametrize("seed", range(4))
def test_a_row_along_a_scatter_is_not_part_of_it(seed):
    laid = row_at(0, -480) + row_at(0, 320)
    assert set(sort_out(Scene(laid + scatter_at(0, 0, seed), [], [])).socks) == set(laid)


def test_a_row_that_touches_the_pile_is_not_cut_short_without_a_word():
    in_play = sort_out(Scene(row_at(0, 200), [], [pile_at(0, 0, 300)]))
    assert len(in_play.socks) < 10 and in_play.heap_in_doubt


def test_a_second_pile_or_one_shaped_like_a_row_may_be_a_players_pairs():
    row = Region(np.array([(-250, -50), (250, -50), (250, 50), (-250, 50)], np.float32))
    for piles in ([row], [pile_at(0, 0, 300), pile_at(600, 0, 200)]):
        assert sort_out(Scene(players(), [], piles)).heap_in_doubt


def test_a_narrow_part_of_one_pile_is_no_row():
    part = Region(np.array([(-150, -250), (150, -250), (150, -155), (-150, -155)], np.float32))
    assert not sort_out(Scene(players(), [], [pile_at(0, 0, 300), part])).heap_in_doubt


def test_the_gaps_are_those_of_the_socks_in_play():
    in_play = sort_out(Scene(scatter_at(0, 0, 1) + players(), [], []))
    assert len(in_play.socks) == 20 and in_play.between == pytest.approx(gaps(in_play.socks))
