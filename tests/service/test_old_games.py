"""Games saved in format 1 open for good. Never rewrite the fixture: a new format gets a folder of its own.

It holds four games, with every kind of event, and the documents that they gave when they were written.
"""

import json
import shutil
from pathlib import Path

from sockcheck.service.games.store import FILE_NAME
from tests.service.running import pegs, running

FIXTURE = Path(__file__).parent / "format-1"
WORDING = {"sentence", "text"}


def assert_still_says(now, then):
    """Fields may have been added since, and sentences reworded."""
    if isinstance(then, dict):
        for field in then.keys() - WORDING:
            assert_still_says(now[field], then[field])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_still_says(*pair)
    else:
        assert now == then


def test_games_saved_in_format_1_read_the_same_and_can_be_played_on(tmp_path):
    shutil.copy(FIXTURE / FILE_NAME, tmp_path)
    saved = [json.loads(line) for line in (FIXTURE / "games.jsonl").read_text("utf-8").splitlines()]
    with running(tmp_path) as service:
        http = service.http
        assert [game["id"] for game in http.get("/games").json()["games"]] == [game["id"] for game in saved]
        for game in saved:
            assert_still_says(http.get(f"/games/{game['id']}").json(), game)

        (finished,) = [game for game in saved if game["winner"]]
        path = f"/games/{finished['id']}"
        repeated = http.post(f"{path}/rounds", json={"pairs": {}}, headers={"Idempotency-Key": "kept"})
        assert (repeated.status_code, repeated.json()["round"]) == (201, 3)
        assert http.post(f"{path}/undo").json()["phase"] == "decider"
        held = f"/games/{finished['rematch']}"
        assert pegs(http.put(f"{held}/round/players/0/count", json={"correct": 5}).json())["Fox"] == 1
