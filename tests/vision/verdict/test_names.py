"""From each sock's own odds to what it is, in company. The odds are given, so no network runs."""

from types import SimpleNamespace

import pytest

from sockcheck.vision.known.socks import KnownSock
from sockcheck.vision.verdict import names

KNOWN = tuple(KnownSock(name, name, True, b"") for name in ("red", "pink", "blue"))
BLUE, FOREIGN = {"blue": 200}, {"blue": 0.001}


class Compared(dict):
    pass


@pytest.fixture
def recognise(monkeypatch):
    """The first two socks are a couple, whose chance of a match by looks is `alike`."""

    def given(*odds, alike=0.5, hidden=()):
        monkeypatch.setattr(names, "odds_of", lambda *_: odds)
        monkeypatch.setattr(names, "weigh", lambda _: SimpleNamespace(chance=alike))
        monkeypatch.setattr(names, "_was_ruled_on", lambda *_: False)
        compared = Compared({(0, 1): None})
        compared.socks = compared.cutouts = [
            SimpleNamespace(intact=at not in hidden) for at in range(len(odds))
        ]
        pairs, couples, _ = names.recognise(compared, KNOWN, [(0, 1)])
        return pairs[:2], couples[0, 1].chance if couples else None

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
    assert recognise({"red": 200}, {"red": 1}, *[BLUE] * 8, alike=0.01) == (["red", None], None)


def test_two_socks_that_each_pass_for_one_pair_but_differ_are_left_to_their_looks(recognise):
    assert recognise({"red": 2}, {"red": 2}, *[BLUE] * 8, alike=0.1) == ([None, None], None)


@pytest.mark.parametrize(("verdict", "mates"), [("unsure", [(0, 2), (3, 4)]), ("match", [(0, 1), (3, 4)])])
def test_in_a_wash_two_socks_of_one_learnt_pair_are_mates_unless_one_has_a_firm_match(
    monkeypatch, verdict, mates
):
    odds = {"red": 200}, FOREIGN, {"red": 200}, BLUE, BLUE
    monkeypatch.setattr(names, "odds_of", lambda *_: odds)
    monkeypatch.setattr(names, "weigh", lambda _: SimpleNamespace(chance=0.6, verdict=verdict))
    compared = Compared(dict.fromkeys([(0, 1), (0, 2), (3, 4)]))
    compared.socks = compared.cutouts = [SimpleNamespace(intact=1)] * len(odds)
    assert names.recognise(compared, KNOWN, [(0, 1)], wash=True).mates == mates
    assert names.recognise(compared, KNOWN, [(0, 1)]).mates == [(0, 1)]
