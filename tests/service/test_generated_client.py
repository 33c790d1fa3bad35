"""A client that openapi-python-client generates has every route, and plays a round."""

import importlib
import io
import subprocess
import sys

from tests.service.photos import photo_of


def test_a_generated_client_has_every_route_and_plays_a_round(judging, tmp_path, monkeypatch):
    document = judging.http.get("/openapi.json")
    (tmp_path / "openapi.json").write_bytes(document.content)
    (tmp_path / "unformatted.yaml").write_text("post_hooks: []")
    generate = "generate --path openapi.json --config unformatted.yaml --meta none --output-path generated"
    subprocess.run(
        [sys.executable, "-m", "openapi_python_client", *generate.split()], cwd=tmp_path, check=True
    )
    routes = {route["operationId"] for path in document.json()["paths"].values() for route in path.values()}
    assert routes == {file.stem for file in tmp_path.glob("generated/api/*/[!_]*.py")}
    assert document.json()["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert {"token": []} in document.json()["security"]

    monkeypatch.syspath_prepend(tmp_path)
    generated, models, types, create_game, score_whole_round = (
        importlib.import_module(f"generated{name}")
        for name in (
            *("", ".models", ".types"),
            *(".api.from_photos_to_pegs.create_game", ".api.from_photos_to_pegs.score_whole_round"),
        )
    )
    with generated.Client(judging.url, httpx_args={"trust_env": False}) as client:
        players = [models.NewPlayer(name) for name in ("Fox", "Owl", "Bear")]
        game = create_game.sync(client=client, body=models.NewGame(players))
        photo = types.File(io.BytesIO(photo_of("mmmmm")), "fox.jpg")
        form = models.ScoreWholeRoundFilesBody(grabber="Fox", photo0=photo, correct1=2, round_=game.round_)
        played = score_whole_round.sync(game.id, client=client, body=form)
        assert [player.pegs for player in played.players] == [1, 1, 0]
        assert score_whole_round.sync(game.id, client=client, body=form).code == "moved_on"
