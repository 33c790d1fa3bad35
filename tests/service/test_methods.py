"""What HTTP clients take for granted."""

import re

import pytest

from tests.service.running import problem


@pytest.mark.parametrize("path", ["/", "/games", "{game}", "/games/none", "/network", "/page/js/main.js"])
def test_head_gives_the_headers_of_get(service, http, path):
    path = path.format(game=service.new_game())
    head, get = http.head(path), http.get(path)
    assert (head.status_code, head.content) == (get.status_code, b"")
    assert head.headers["content-type"] == get.headers["content-type"]
    assert int(head.headers["content-length"]) == len(get.content) > 0


def test_head_on_a_stream_leaves_the_connection_usable(service, http):
    path = service.new_game()
    assert http.head(f"{path}/events").headers["content-type"].startswith("text/event-stream")
    assert http.get(path).status_code == 200


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("/games", "GET, HEAD, POST"),
        ("/games/any", "GET, HEAD, DELETE"),
        ("/verify", "POST"),
        ("/page/js/main.js", "GET, HEAD"),
    ],
)
def test_a_wrong_method_is_told_all_the_right_ones(http, path, allowed):
    reply = http.patch(path)
    assert (problem(reply), reply.headers["allow"]) == ((405, "method_not_allowed"), allowed)


def test_a_range_is_served_or_refused_with_a_problem(http):
    path = "/page/js/main.js"
    whole = http.get(path).content
    assert http.get(path, headers={"Range": "bytes=2-5"}).content == whole[2:6]
    beyond = http.get(path, headers={"Range": f"bytes={len(whole)}-"})
    assert problem(beyond) == (416, "range_not_satisfiable")
    assert beyond.headers["content-range"].endswith(f"*/{len(whole)}")


def test_every_route_that_changes_something_refuses_a_parameter_that_it_does_not_know(service, http):
    game = service.new_game()
    changing = [
        (method, re.sub(r"\{\w+\}", "0", path.replace("/games/{game_id}", game)))
        for path, methods in http.get("/openapi.json").json()["paths"].items()
        for method in methods
        if method != "get"
    ]
    assert {("delete", "/known"), ("delete", "/network"), ("delete", game)} < set(changing)
    for method, path in changing:
        reply = http.request(method, path, params={"forgett": "true"})
        assert problem(reply) == (422, "invalid") and reply.json()["detail"].startswith("forgett: "), path
    assert http.get(game, params={"forgett": "true"}).json()["version"] == 1
