"""The event stream of a game."""

from itertools import islice

import pytest

from sockcheck.service.routes.games.stream import BATCH
from tests.service.running import messages, pegs, problem, typed_round


def test_a_stream_starts_with_the_game_and_follows_it_until_it_is_deleted(service, http):
    path, other = service.new_game(), service.new_game()
    with http.stream("GET", f"{path}/events") as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        stream = messages(reply)
        assert next(stream) == (1, http.get(path).json())
        http.post(f"{other}/rounds", json=typed_round("B", B=5))
        scored = http.post(f"{path}/rounds", json=typed_round("A", A=5)).json()
        assert next(stream) == (2, scored)
        http.delete(path)
        assert list(stream) == [("deleted", {})]
    assert problem(http.get(f"{path}/events")) == (404, "unknown_game")


def test_a_stream_resumes_with_every_version_since_the_last_event_id(service, http):
    path = service.new_game()
    sent = [http.put(f"{path}/seats", json={"seats": {"A": seat % 6}}).json() for seat in range(BATCH + 5)]
    with http.stream("GET", f"{path}/events?after=9", headers={"Last-Event-ID": "2"}) as reply:
        assert [game for _, game in islice(messages(reply), len(sent) - 1)] == sent[1:]


def test_a_stream_that_missed_nothing_repeats_nothing(service, http):
    path = service.new_game()
    with http.stream("GET", f"{path}/events?after=1") as reply:
        http.post(f"{path}/rounds", json=typed_round("A", A=5))
        assert next(messages(reply))[0] == 2


@pytest.mark.parametrize("last", ["999", "-1", "yesterday"])
def test_an_id_that_the_game_never_had_gets_the_game_as_it_stands(service, http, last):
    path = service.new_game()
    for _ in range(2):
        http.post(f"{path}/rounds", json=typed_round("A", A=5))
    with http.stream("GET", f"{path}/events", headers={"Last-Event-ID": last}) as reply:
        version, game = next(messages(reply))
    assert (version, pegs(game)["A"]) == (3, 2)
