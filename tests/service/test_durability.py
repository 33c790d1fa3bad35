"""No acknowledged round is ever lost."""

import itertools
import random
import sqlite3
import threading
import time
from contextlib import closing

import httpx
import pytest

from sockcheck.game import moves
from sockcheck.game.rules.errors import StorageError
from sockcheck.game.rules.setup import Player, Setup
from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.games.store import FILE_NAME, Store
from tests.processes import sockcheck
from tests.service.running import messages, problem, running, serving, typed_round

KILLS = 50
PLAYERS = [{"name": "A"}, {"name": "B"}]
SETUP = Setup((Player("A"), Player("B")))


class Writer:
    """Plays rounds that give no peg, each marked by its count of odd pairs, so that a game never ends."""

    def __init__(self):
        self.acknowledged = {}
        self.unanswered = None
        self.marks = itertools.count()

    def send(self, http, path, mark):
        self.unanswered = path, mark
        body = {"grabber": "A", "pairs": {"A": {"odd": 1 + mark // 99}, "B": {"odd": mark % 99}}}
        reply = http.post(f"{path}/rounds", json=body, headers={"Idempotency-Key": str(mark)})
        assert reply.status_code == 201, reply.text
        self.acknowledged.setdefault(path, []).append(mark)
        self.unanswered = None

    def check(self, http, path):
        saved = [[spread["odd"] for spread in each["spreads"]] for each in http.get(path).json()["rounds"]]
        assert [(a - 1) * 99 + b for a, b in saved] == self.acknowledged[path]


def kill_during_a_write(process, journal, delay_s):
    """The journal exists only while a transaction is being written."""
    time.sleep(delay_s)
    deadline = time.monotonic() + 1
    while not journal.exists() and time.monotonic() < deadline:
        time.sleep(0)
    process.kill()


def test_fifty_kills_in_the_middle_of_writes_lose_no_acknowledged_round(tmp_path):
    writer, chance, torn = Writer(), random.Random(1), 0
    journal = tmp_path / f"{FILE_NAME}-journal"
    for kill in range(KILLS + 1):
        with running(tmp_path) as service:
            http = service.http
            if writer.unanswered:
                # Saved or not, a retry with the same key must leave it there exactly once.
                path, mark = writer.unanswered
                writer.send(http, path, mark)
                writer.check(http, path)
            if kill == KILLS:
                for path in writer.acknowledged:
                    writer.check(http, path)
                break
            path = service.new_game()
            writer.send(http, path, next(writer.marks))
            killer = threading.Thread(
                target=kill_during_a_write, args=(service.process, journal, chance.uniform(0, 0.05))
            )
            killer.start()
            with pytest.raises(httpx.TransportError):
                for mark in writer.marks:
                    writer.send(http, path, mark)
            killer.join()
        torn += journal.exists()
    print(f"{torn} of {KILLS} kills tore a transaction; {sum(map(len, writer.acknowledged.values()))} rounds")
    assert torn > 0


def test_keys_and_the_stream_carry_on_across_a_restart(tmp_path):
    new_game = {"json": {"players": PLAYERS}, "headers": {"Idempotency-Key": "new"}}
    new_round = {"json": typed_round("A", A=5), "headers": {"Idempotency-Key": "round"}}
    with running(tmp_path) as service:
        created = service.http.post("/games", **new_game)
        path = created.headers["location"]
        scored = service.http.post(f"{path}/rounds", **new_round)
    with running(tmp_path) as service:
        assert service.http.post("/games", **new_game).content == created.content
        again = service.http.post(f"{path}/rounds", **new_round)
        assert (again.status_code, again.content) == (201, scored.content)
        assert again.headers["idempotent-replayed"] == "true"
        assert service.http.get("/games").json()["total"] == 1
        with service.http.stream("GET", f"{path}/events", headers={"Last-Event-ID": "1"}) as reply:
            assert next(messages(reply)) == (2, scored.json())


@pytest.fixture
def games(tmp_path):
    with closing(Store(tmp_path)) as store:
        yield Games(store, Album())


def tamper(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME, isolation_level=None)) as database:
        database.execute(statement)


def no_peg(game):
    return moves.score_counts(game, None, {})


def test_a_write_that_fails_halfway_changes_nothing_and_frees_its_key(games, tmp_path):
    game = games.create(SETUP).game
    tamper(tmp_path, "CREATE TRIGGER full BEFORE INSERT ON replies BEGIN SELECT RAISE(ABORT, 'full'); END")
    with pytest.raises(StorageError, match="cannot be saved"):
        games.change(game, no_peg, key="one")
    assert games.get(game).version == 1
    tamper(tmp_path, "DROP TRIGGER full")
    games.change(game, no_peg, key="one")
    assert games.get(game).game.round == 2


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE events SET event = '{'",
        """UPDATE events SET event = '{"kind": "undone"}'""",
        "UPDATE events SET at = 'noon'",
        "UPDATE events SET at = 1e300",
        "DELETE FROM events",
    ],
)
def test_a_damaged_game_is_named_can_be_deleted_and_spares_the_others(games, tmp_path, harm):
    damaged, sound = games.create(SETUP).game, games.create(SETUP).game
    tamper(tmp_path, f"{harm} WHERE game = '{damaged}'")
    with pytest.raises(StorageError, match=damaged):
        games.get(damaged)
    games.delete(games.create(SETUP, follows=damaged).game)
    games.delete(damaged)
    assert [game.id for game in games.listing(10, 0).games] == [games.get(sound).id]


@pytest.mark.parametrize("summary", ["'{'", "CAST(x'7ba2' AS TEXT)"])
def test_a_damaged_summary_spares_the_listing_and_is_mended_by_the_next_move(games, tmp_path, summary):
    damaged, sound = games.create(SETUP).game, games.create(SETUP).game
    tamper(tmp_path, f"UPDATE games SET summary = {summary} WHERE id = '{damaged}'")
    assert [game.id for game in games.listing(10, 0).games] == [sound]
    games.change(damaged, no_peg)
    assert [game.id for game in games.listing(10, 0).games] == [damaged, sound]


@pytest.mark.parametrize("harm", ["body = x'789c00'", "body = 'text'", "status = 4297"])
def test_a_damaged_reply_is_named_and_its_move_is_not_made_again(tmp_path, harm):
    with running(tmp_path) as service:
        path = service.new_game()
        again = {"json": typed_round("A", A=5), "headers": {"Idempotency-Key": "one"}}
        service.http.post(f"{path}/rounds", **again)
        tamper(tmp_path, f"UPDATE replies SET {harm}")
        assert problem(service.http.post(f"{path}/rounds", **again)) == (409, "reply_lost")
        assert service.http.get(path).json()["round"] == 2


def test_a_second_service_on_one_folder_is_refused_until_the_first_has_gone(tmp_path):
    with running(tmp_path):
        second = sockcheck(*serving(tmp_path))
    assert second.returncode == 2 and second.stderr.startswith(f"Another sockcheck is serving {tmp_path}.")
    Store(tmp_path).close()
