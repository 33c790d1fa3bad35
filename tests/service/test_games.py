"""Typed games over HTTP."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service.running import pegs, problem, typed_round


def at_once(times, send):
    ready = threading.Barrier(times)

    def one(_):
        ready.wait()
        return send()

    with ThreadPoolExecutor(times) as threads:
        return list(threads.map(one, range(times)))


def play(http, path, *rounds):
    replies = [http.post(f"{path}/rounds", json=each) for each in rounds]
    assert {reply.status_code for reply in replies} == {201}
    return replies[-1].json()


def test_a_new_game_is_at_round_one_with_no_pegs(http):
    reply = http.post("/games", json={"players": [{"name": "A"}, {"name": "B"}], "scoring": "standard"})
    game = reply.json()
    assert (reply.status_code, game["phase"], game["round"], game["winner"]) == (201, "playing", 1, None)
    assert pegs(game) == {"A": 0, "B": 0}
    assert http.get(f"/games/{game['id']}").json() == game


def test_three_pegs_win_and_the_round_stays_at_the_last_one(service, http):
    path = service.new_game("A", "B", "C")
    game = play(http, path, *[typed_round("A", A=5, B=3)] * 2, typed_round("A", A=5, C=1))
    assert (game["phase"], game["round"], game["winner"]) == ("finished", 3, "A")
    assert pegs(game) == {"A": 3, "B": 2, "C": 1}
    assert game["open_round"] is None
    assert problem(http.post(f"{path}/rounds", json=typed_round("A", A=5))) == (409, "wrong_phase")


def test_a_scored_round_gives_its_reasons_as_a_sentence_and_as_data(service, http):
    path = service.new_game(scoring="open-count")
    (scored,) = play(http, path, typed_round("A", A=5, B=3))["rounds"]
    assert (scored["grab"], scored["count"]) == ("good", "won")
    assert scored["awards"] == [{"player": "A", "reason": why, "pairs": 5} for why in ("grab", "count")]
    assert "second peg" in scored["sentence"]
    assert [spread["correct"] for spread in scored["spreads"]] == [5, 3]


def test_the_decider_goes_on_until_a_finalist_lays_a_match(service, http):
    path = service.new_game("A", "B", "C")

    def decide(player, match):
        return http.post(f"{path}/decider", json={"player": player, "match": match})

    assert problem(decide("A", True)) == (409, "wrong_phase")
    assert play(http, path, *[typed_round("A", A=5, B=3)] * 3)["decider"]["players"] == ["A", "B"]
    assert problem(decide("C", True)) == (422, "not_in_decider")
    assert decide("A", False).json()["phase"] == "decider"
    assert decide("B", True).json()["winner"] == "B"
    assert http.post(f"{path}/undo").json()["phase"] == "decider"


def test_undo_takes_back_one_round_and_needs_no_body(service, http):
    path = service.new_game()
    assert problem(http.post(f"{path}/undo")) == (409, "nothing_to_undo")
    before = play(http, path, typed_round("A", A=5))
    play(http, path, typed_round("B", B=5))
    after = http.post(f"{path}/undo").json()
    assert {field for field in before if before[field] != after[field]} == {"version", "changed", "events"}


def test_a_move_for_a_round_that_has_passed_is_refused(service, http):
    path = service.new_game()
    version = play(http, path, {**typed_round("A", A=5), "round": 1})["version"]
    for reply in (
        http.post(f"{path}/rounds", json={**typed_round("A", A=5), "round": 1}),
        http.post(f"{path}/undo", json={"round": 1}),
        http.post(f"{path}/undo", json={"version": version - 1}),
        http.put(f"{path}/round/grabber?round=1", json={"grabber": "A"}),
    ):
        assert problem(reply) == (409, "moved_on")
    assert http.post(f"{path}/undo", json={"round": 2, "version": version}).json()["round"] == 1


def test_phones_that_submit_the_same_round_at_once_score_it_once(service, http):
    path = service.new_game()
    replies = at_once(8, lambda: http.post(f"{path}/rounds", json={**typed_round("A", A=5), "round": 1}))
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 7
    assert pegs(http.get(path).json()) == {"A": 1, "B": 0}


def test_a_repeated_key_repeats_the_first_reply_even_at_the_same_moment(service, http):
    path, key = service.new_game(), {"Idempotency-Key": "one"}
    replies = at_once(8, lambda: http.post(f"{path}/rounds", json=typed_round("A", A=5), headers=key))
    play(http, path, typed_round("B", B=5))
    replies.append(http.post(f"{path}/rounds", json=typed_round("B", B=5), headers=key))
    assert {(reply.status_code, reply.content) for reply in replies} == {(201, replies[0].content)}
    assert pegs(http.get(path).json()) == {"A": 1, "B": 1}


def test_a_retry_of_a_refused_undo_does_not_undo_a_later_round(service, http):
    path, key = service.new_game(), {"Idempotency-Key": "one"}
    assert problem(http.post(f"{path}/undo", headers=key)) == (409, "nothing_to_undo")
    play(http, path, typed_round("A", A=5))
    assert problem(http.post(f"{path}/undo", headers=key)) == (409, "nothing_to_undo")


def test_the_listing_has_the_last_played_game_first(service, http):
    first, second = service.new_game(), service.new_game()
    play(http, first, typed_round("A", A=5))
    listing = http.get("/games?limit=2").json()
    assert [f"/games/{game['id']}" for game in listing["games"]] == [first, second]
    assert pegs(listing["games"][0]) == {"A": 1, "B": 0}
    assert http.get(f"/games?offset={listing['total']}").json()["games"] == []


def test_a_deleted_game_leaves_no_name_in_the_file(service, http):
    body = {"players": [{"name": "Zebulon"}, {"name": "B"}]}
    path = http.post("/games", json=body, headers={"Idempotency-Key": "zebulon"}).headers["location"]
    assert b"Zebulon" in (service.data_dir / "games.sqlite3").read_bytes()
    assert http.delete(path).status_code == 204
    assert problem(http.get(path)) == problem(http.delete(path)) == (404, "unknown_game")
    assert b"Zebulon" not in (service.data_dir / "games.sqlite3").read_bytes()


def test_phones_that_ask_for_a_rematch_all_get_one_game_with_the_same_table(service, http):
    path = service.new_game({"name": "A", "picture": "fox", "target": 3}, "B", scoring="consolation")
    fresh = http.put(f"{path}/seats", json={"seats": {"A": 1, "B": 0}}).json()
    play(http, path, *[typed_round("A", A=3)] * 3)
    replies = at_once(3, lambda: http.post(f"{path}/rematch"))
    assert sorted(reply.status_code for reply in replies) == [200, 200, 201]
    assert {reply.json()["id"] for reply in replies} == {http.get(path).json()["rematch"]}
    assert (replies[0].json()["players"], replies[0].json()["scoring"]) == (fresh["players"], "consolation")


def test_the_table_chooses_among_the_starters(service, http):
    path = service.new_game("A", "B", "C", starter="C", one_sock_less=True)
    assert http.get(path).json()["starter"] == "C"
    game = play(http, path, typed_round("A", A=5, B=1))
    assert (game["starter"], game["starter_candidates"], game["socks_out"]) == (None, ["A", "B"], 1)
    assert problem(http.put(f"{path}/starter", json={"player": "C"})) == (409, "not_a_starter")
    assert http.put(f"{path}/starter", json={"player": "B"}).json()["starter"] == "B"


def test_a_round_can_be_built_and_corrected_step_by_step_with_no_camera(service, http):
    path = service.new_game()
    assert problem(http.post(f"{path}/round/score")) == (409, "no_grabber")
    game = http.put(f"{path}/round/players/0/count", json={"correct": 3, "odd": 2}).json()
    *_, wrong, extra = game["open_round"]["spreads"][0]["pairs"]
    http.put(f"{path}/round/pairs/{wrong['id']}", json={"ruling": "match"})
    http.delete(f"{path}/round/pairs/{extra['id']}")
    assert problem(http.delete(f"{path}/round/pairs/{extra['id']}")) == (409, "pair_gone")
    http.post(f"{path}/round/players/0/pairs", json={"match": True})
    assert pegs(http.post(f"{path}/round/score", json={"grabber": "A"}).json()) == {"A": 1, "B": 0}
    assert http.post(f"{path}/undo").json()["open_round"]["spreads"][0]["correct"] == 5
    assert http.delete(f"{path}/round").json()["open_round"]["spreads"][0]["source"] is None


def test_a_grabber_whom_nobody_counted_holds_the_round(service, http):
    path = service.new_game()
    held = http.post(f"{path}/round/score", json={"grabber": "A"}).json()["open_round"]
    assert (held["stage"], held["questions"][0]["kind"]) == ("held", "short_grab")
    assert http.post(f"{path}/round/players/0/confirm").json()["rounds"][0]["grab"] == "short"


@pytest.mark.parametrize(
    "name", ["<img src=x onerror=alert(1)>", "'); DROP TABLE games;--", "a/b\r\n\0", "🧦ß"]
)
def test_a_name_stays_text(service, http, name):
    path = service.new_game(name, "B")
    play(http, path, typed_round(name, **{name: 5}))
    assert pegs(http.get(path).json()) == {name: 1, "B": 0}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"players": [{"name": "A"}]}, "players"),
        ({"players": [{"name": name} for name in "ABCDEFG"]}, "players"),
        ({"players": [{"name": "A"}, {"name": "A"}]}, "Two players"),
        ({"players": [{"name": "A"}, {"name": "B", "target": 0}]}, "target"),
        ({"players": [{"name": "A"}, {"name": " "}]}, "needs a name"),
        ({"players": [{"name": "A"}, {"name": "B"}], "scoring": "house"}, "scoring"),
        ({"players": [{"name": "A"}, {"name": "B"}], "starter": "C"}, "'C'"),
    ],
)
def test_an_impossible_game_is_refused_with_its_cause(http, body, cause):
    reply = http.post("/games", json=body)
    assert problem(reply)[0] == 422 and cause in reply.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        b'{"grabber": "C", "pairs": {}}',
        b'{"grabber": "A", "pairs": {"C": {"correct": 1}}}',
        b'{"grabber": "A", "pairs": {"A": {"correct": -1}}}',
        b'{"grabber": "A", "pairs": {"A": {"correct": true}}}',
        b'{"grabber": "A", "pairs": {"A": {"correct": NaN}}}',
        b'{"grabber": "A", "pairs": {"A": {"corect": 5}}}',
        b'{"grabber": "\\ud800", "pairs": {"\\ud800": {}}}',
        b'{"grabber": ',
        b"\xff\xfe\xfd",
        pytest.param(b"[" * 100_000, id="nested"),
        b"",
    ],
)
def test_an_invalid_round_is_refused_and_changes_nothing(service, http, body):
    path = service.new_game()
    reply = http.post(f"{path}/rounds", content=body, headers={"Content-Type": "application/json"})
    assert problem(reply)[0] == 422
    assert http.get(path).json()["version"] == 1


def test_every_error_is_a_problem_document(service, http):
    assert problem(http.get("/nowhere")) == (404, "not_found")
    assert problem(http.put("/games")) == (405, "method_not_allowed")
    assert problem(http.post(f"{service.new_game()}/round/players/2/confirm")) == (404, "unknown_player")
    assert "Content-Type" in http.post("/games", data={"players": "A"}).json()["detail"]


@pytest.mark.parametrize("ending", ["DELETE /round", "POST /undo"])
def test_a_move_meant_for_one_grab_does_not_land_in_the_next(service, http, ending):
    path, (method, route) = service.new_game(), ending.split()
    seen = {"seen": http.put(f"{path}/round/grabber", json={"grabber": "A"}).json()["version"]}
    for index in (0, 1):
        assert http.put(f"{path}/round/players/{index}/count", params=seen, json={"correct": 5}).is_success
    if route == "/undo":
        http.post(f"{path}/round/score")
    assert http.request(method, path + route).json()["round"] == 1
    late = http.put(f"{path}/round/players/0/count", params=seen, json={"correct": 1})
    assert problem(late) == (409, "moved_on")


def test_of_two_grabbers_named_at_once_the_first_stands(service, http):
    path = service.new_game()
    replies = [http.put(f"{path}/round/grabber?seen=1", json={"grabber": name}) for name in "AB"]
    assert (replies[0].json()["open_round"]["grabber"], problem(replies[1])) == ("A", (409, "moved_on"))


def test_a_move_is_refused_only_if_someone_else_has_changed_what_it_would_change(service, http):
    path = service.new_game()

    def count(player, correct, sender):
        query = {"seen": 1, "sender": sender}
        return http.put(f"{path}/round/players/{player}/count", params=query, json={"correct": correct})

    assert count(0, 2, "phone").is_success and count(1, 4, "laptop").is_success
    assert problem(count(0, 3, "laptop")) == (409, "moved_on")
    assert count(0, 3, "phone").is_success
    assert count(0, 3, "laptop").is_success
    assert problem(http.post(f"{path}/round/players/0/pairs?seen=1", json={"match": True}))[1] == "moved_on"
    for late in (http.delete(f"{path}/round?seen=1"), http.post(f"{path}/rounds?seen=1", json={"pairs": {}})):
        assert problem(late) == (409, "moved_on")
    scored = http.post(f"{path}/round/score?seen=1", json={"grabber": None}).json()
    assert [spread["correct"] for spread in scored["rounds"][0]["spreads"]] == [3, 4]


def test_undo_drops_pairs_that_were_counted_since_only_if_told_to(service, http):
    path = service.new_game()
    for _ in range(3):
        http.put(f"{path}/round/players/0/count", json={"correct": 1})
        http.post(f"{path}/round/score", json={"grabber": "B"})
        http.post(f"{path}/round/players/1/confirm")
    assert [http.post(f"{path}/undo").json()["round"] for _ in range(2)] == [3, 2]
    http.patch(f"{path}/round/players/0/count", json={"odd": 1})
    assert problem(http.post(f"{path}/undo")) == (409, "would_forget")
    assert http.post(f"{path}/undo?keep=false").json()["round"] == 1


def test_a_resumed_game_is_the_last_played_and_the_one_that_was_names_it(service, http):
    old = service.new_game()
    new = service.new_game(follows=old.rpartition("/")[2])
    assert problem(http.put(f"{old}/round/grabber?seen=1", json={"grabber": "A"})) == (409, "moved_on")
    resumed = http.post(f"{old}/resume").json()
    assert resumed["rematch"] is None and http.post(f"{old}/resume").json() == resumed
    assert http.get("/games").json()["games"][0]["id"] == http.get(new).json()["rematch"] == resumed["id"]


def test_a_game_names_the_one_that_follows_it(service, http):
    old = service.new_game()
    new = service.new_game(follows=old.rpartition("/")[2])
    assert f"/games/{http.get(old).json()['rematch']}" == new
    assert http.get(service.new_game(follows="deleted")).is_success


def test_a_typed_pair_that_is_handed_back_to_the_camera_is_asked_about(service, http):
    path = service.new_game()
    http.put(f"{path}/round/grabber", json={"grabber": "A"})
    game = http.put(f"{path}/round/players/0/count", json={"correct": 5}).json()
    pair = game["open_round"]["spreads"][0]["pairs"][1]["id"]
    [question] = http.put(f"{path}/round/pairs/{pair}", json={"ruling": None}).json()["open_round"][
        "questions"
    ]
    assert question["text"] == "Look at A's 2nd pair. Do these match?"


@pytest.mark.parametrize("ask", [True, False])
def test_a_skipped_count_is_asked_for_once_it_matters_unless_the_request_leaves_it_out(service, http, ask):
    path = service.new_game(scoring="consolation")
    http.put(f"{path}/round/players/0/count", json={"correct": 5})
    scored = http.post(f"{path}/round/score", json={"grabber": "A"}).json()["rounds"][0]
    pair = scored["spreads"][0]["pairs"][0]["id"]
    game = http.put(f"{path}/rounds/last/pairs/{pair}", params={"ask": ask}, json={"ruling": "odd"}).json()
    if ask:
        assert (game["rounds"], game["open_round"]["stage"]) == ([], "checking")
        http.put(f"{path}/round/players/1/count", json={"correct": 2})
        game = http.post(f"{path}/round/score").json()
    assert (game["round"], pegs(game)) == (2, {"A": 0, "B": int(ask)})
