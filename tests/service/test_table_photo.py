"""A round from one photo of the whole table, through the real models and a real server."""

from dataclasses import replace

from sockcheck import verify
from sockcheck.game.round.clusters import overview_of
from sockcheck.service.games.pictures import picture_of
from sockcheck.vision.report import Notice
from tests.camera.tables import table_photo
from tests.service.running import pegs, problem


def clusters_in(http, path, jpeg):
    """By their number of pairs."""
    reply = http.post(f"{path}/round/photo", files={"file": jpeg})
    assert reply.status_code == 200, reply.text
    return {cluster["pairs"]: cluster for cluster in reply.json()["open_round"]["clusters"]}


def test_the_table_says_whose_each_cluster_is_and_is_offered_the_same_from_another_side(judging, http):
    path = judging.new_game("Ann", "Bo", "Cy")
    clusters = clusters_in(http, path, table_photo("=====", "==", "="))
    assert sorted(clusters) == [1, 2, 5]
    assert {(each["player"], each["proposed"]) for each in clusters.values()} == {(None, None)}
    left, top, right, bottom = clusters[5]["box"]
    assert 300 < left < right < 1300 and 700 < top < bottom <= 900
    assert problem(http.post(f"{path}/round/score", json={"grabber": "Ann"})) == (409, "no_owner")
    for pairs, name in ((5, "Ann"), (2, "Bo"), (1, "Cy")):
        game = http.put(f"{path}/round/clusters/{clusters[pairs]['id']}", json={"player": name}).json()
    assert [len(spread["pairs"]) for spread in game["open_round"]["spreads"]] == [5, 2, 1]
    assert pegs(http.post(f"{path}/round/score", json={"grabber": "Ann"}).json()) == {
        "Ann": 1,
        "Bo": 1,
        "Cy": 0,
    }

    http.put(f"{path}/round/grabber", json={"grabber": "Cy"})
    late = f"{path}/round/clusters/{clusters[5]['id']}"
    clusters = clusters_in(http, path, table_photo("=", "===", "=====", turns=1))
    assert {pairs: each["proposed"] for pairs, each in clusters.items()} == {1: "Ann", 3: "Bo", 5: "Cy"}
    assert problem(http.put(late, json={"player": "Ann"})) == (409, "cluster_gone")
    owners = {each["id"]: each["proposed"] for each in clusters.values()}
    game = http.post(f"{path}/round/clusters/score", json={"players": owners}).json()
    assert pegs(game) == {"Ann": 1, "Bo": 2, "Cy": 1}


def test_a_doubt_about_the_grouping_is_shown_to_those_who_say_whose_each_cluster_is():
    report = replace(verify(table_photo("=====", "==")), warnings=(Notice("grouping", ""),))
    clusters = overview_of(picture_of(report), "photo").clusters
    assert [[remark.code for remark in each.spread.remarks] for each in clusters] == [["grouping"]] * 2
