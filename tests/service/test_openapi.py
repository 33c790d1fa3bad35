"""The service keeps to its own OpenAPI document."""

import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.service.codes import error_codes
from tests.service.photos import photo_of
from tests.service.running import typed_round

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = 5
"""For each route and mode. Raise it for a longer search."""
SPARED = {
    "GET /games/{game_id}/events",
    "POST /network",
    "POST /network/secure",
    "GET /cameras",
    "PUT /camera",
}
"""The endless stream, and the routes that would open this machine's network, a camera or a made-up URL."""


def test_the_docs_page_loads_nothing_from_elsewhere(http):
    links = re.findall(r'(?:src|href)="([^"]+)"', http.get("/docs").text)
    assert len(links) >= 2
    for link in links:
        assert re.match("/[^/]", link) and http.get(link).status_code == 200


def test_the_document_is_valid_and_its_examples_play_a_round(service, http):
    document = http.get("/openapi.json").json()
    schemathesis.openapi.from_dict(document).validate()
    schemas = document["components"]["schemas"]
    path = http.post("/games", json=schemas["NewGame"]["examples"][0]).headers["location"]
    assert http.post(f"{path}/rounds", json=schemas["TypedRound"]["examples"][0]).status_code == 201


def test_the_document_lists_exactly_the_error_codes_that_can_occur(http):
    description = http.get("/openapi.json").json()["info"]["description"]
    cells = re.findall(r"^\| [0-9, ]+ \|([^|]+)\|", description, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", " ".join(cells))) == error_codes()


def test_the_few_routes_that_a_program_needs_come_first_and_apart_from_the_pages(http):
    document = http.get("/openapi.json").json()
    tags = [tag["name"] for tag in document["tags"]]
    routes = {
        f"{method} {path}": route
        for path, methods in document["paths"].items()
        for method, route in methods.items()
    }
    first = [name for name, route in routes.items() if route["tags"] == tags[:1]]
    assert first[:2] == ["post /games", "post /games/{game_id}/rounds"] and len(first) < 8
    assert {tag for route in routes.values() for tag in route["tags"]} == set(tags)
    bodies = routes[first[1]]["requestBody"]["content"]
    assert "photo0" in bodies["multipart/form-data"]["schema"]["properties"] and "application/json" in bodies


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_generated_requests_get_no_server_error_and_no_reply_outside_the_schema(judging, mode):
    api = schemathesis.openapi.from_dict(judging.http.get("/openapi.json").json())
    api.config.update(base_url=judging.url)
    operations = [each.ok() for each in api.get_all_operations()]
    assert {operation.label for operation in operations} >= SPARED
    operations = [operation for operation in operations if operation.label not in SPARED]
    statuses, unchanged = set(), []
    for operation in operations:
        # Made-up ids would only ever find 404, so most requests are pointed at real games.
        is_of_a_game = "{game_id}" in operation.path
        unchanged = unchanged or [game_after(judging, rounds) for rounds in (1, 3)]
        statuses |= (replies := fuzz(operation, mode, unchanged if is_of_a_game else []))
        if is_of_a_game and operation.method != "get" and any(status < 300 for status in replies):
            unchanged = []
    # An invalid request is refused before its game is looked for.
    expected = {200, 404, 422} if mode is GenerationMode.POSITIVE else {422}
    assert len(operations) > 20 and expected <= statuses


def game_after(service, rounds):
    """After three such rounds, it is in the decider."""
    path = service.new_game("Fox", "Owl")
    for _ in range(rounds):
        service.http.post(f"{path}/rounds", json=typed_round("Fox", Fox=5, Owl=3))
    return path.rpartition("/")[2]


def with_socks(body):
    """A generated picture is blank, so its report would leave most of the schema unused."""
    if isinstance(body, dict) and "file" in body:
        return {**body, "file": with_socks(body["file"])}
    data = getattr(body, "data", body)
    is_picture = isinstance(data, bytes) and data.startswith((b"\x89PNG", b"\xff\xd8", b"GIF8", b"RIFF"))
    return photo_of("o") if is_picture else body


def fuzz(operation, mode, games):
    statuses = []

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(mode))
    def send(case):
        turn = len(statuses) % 3
        if turn < len(games):
            case.path_parameters["game_id"] = games[turn]
            if isinstance(case.path_parameters.get("index"), int):
                case.path_parameters["index"] %= 3
        case.body = with_socks(case.body)
        statuses.append(case.call_and_validate(checks=CHECKS).status_code)

    # A route that takes nothing but text cannot be sent anything invalid.
    if mode is GenerationMode.POSITIVE or len(operation.query) or len(operation.body):
        send()
    return set(statuses)
