"""From each sock's own odds to what it is, in company. The odds are given, so no network runs."""

from types import SimpleNamespace

import pytest

from sockcheck.vision.known import recognise as module
from sockcheck.vision.known.socks import KnownSock

KNOWN = tuple(KnownSock(name, name, True, b"") for name in ("red", "pink", "blue"))
BLUE, FOREIGN = {"blue": 200}, {"blue": 0.001}


@pytest.fixture
def recognise(monkeypatch):
    """The first two socks are a couple, whose chance of a match by looks is `alike`."""

    def given(*odds, alike=0.5, hidden=()):
        monkeypatch.setattr(module, "odds_of", lambda *_: odds)
        looks = [SimpleNamespace(sock=SimpleNamespace(intact=at not in hidden)) for at in range(len(odds))]
        pairs, chances = module.recognise(looks, KNOWN, [(0, 1)], lambda _: alike)
        return pairs[:2], chances.get((0, 1))

    return given


def test_a_fair_likeness_is_enough_among_known_socks_but_not_among_strangers(recognise):
    fair = {"red": 2}
    pairs, chance = recognise(fair, fair, *[BLUE] * 8)
    assert pairs == ["red", "red"] and chance > 0.8
    assert recognise(fair, fair, *[FOREIGN] * 8) == ([None, None], None)


@pytest.mark.parametrize(("alike", "second"), [(0.98, "red"), (0.5, None), (0.02, "pink")])
def test_the_partner_settles_which_of_two_look_alikes_a_sock_is(recognise, alike, second):
    pairs, chance = recognise({"red": 200}, {"red": 30, "pink": 30}, *[BLUE] * 8, alike=alike)
    assert pairs == ["red", second] and chance == (second and pytest.approx(alike, abs=0.02))


def test_looking_alike_settles_nothing_for_a_partly_hidden_sock(recognise):
    pairs, chance = recognise({"red": 200}, {"red": 30, "pink": 30}, *[BLUE] * 8, alike=0.98, hidden={1})
    assert (pairs, chance) == (["red", None], None)


def test_a_partly_hidden_sock_is_not_odd_for_having_many_look_alikes(recognise):
    assert recognise({"red": 200}, {"red": 10, "pink": 30, "blue": 30}, hidden={1}) == (["red", None], None)


def test_a_sock_that_plainly_differs_from_its_known_partner_is_not_forced_on_that_pair(recognise):
    assert recognise({"red": 200}, {"red": 0.05}, *[BLUE] * 8, alike=0.01) == (["red", None], None)
    pairs, chance = recognise({"red": 200}, {"red": 1}, *[BLUE] * 8, alike=0.01)
    assert pairs == ["red", None] and chance < 0.2


def test_two_socks_that_each_pass_for_one_pair_are_not_called_odd_on_a_faint_difference(recognise):
    pairs, chance = recognise({"red": 2}, {"red": 2}, *[BLUE] * 8, alike=0.1)
    assert pairs == [None, None] and 0.2 < chance < 0.8
