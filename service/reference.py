"""The OpenAPI document, which `/docs` shows. What a program needs to play a game comes first."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI

from sockcheck.service.http.problems import ProblemDocument

FIRST = "from photos to pegs"
FIRST_ROUTES = (
    "create_game",
    "score_whole_round",
    "rule_pair",
    "confirm_count",
    "type_count",
    "decide",
    "verify",
)
"""By their functions' names, in the order in which a game needs them."""
TAGS = {
    FIRST: "All that a program needs. Start a game, and send each round in one request. If the reply is 202, "
    "answer the first of `open_round.questions` with one of the next three routes, until none is left.",
    "judging": "Photos on their own, outside any game.",
    "games": "Listing, following, correcting and deleting games.",
    "known socks": "Learning the family's socks, and checking the box.",
    "round": "For the table page: a round step by step, as taps make it.",
    "photos": "For the table page: a game's photos, one at a time.",
    "camera": "For the table page: a camera over the table.",
    "network": "For the table page: letting phones in.",
}
TOKEN = {"type": "http", "scheme": "bearer", "description": "The `token` in the `url` of `GET /network`."}


def document_api(app: FastAPI) -> None:
    """Call it once all routes are there."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        schema = ProblemDocument.model_json_schema(mode="serialization")
        document["components"]["schemas"]["ProblemDocument"] = schema
        # FastAPI describes a stream with a keyword of OpenAPI 3.2, in a document that says 3.1.
        events = document["paths"]["/games/{game_id}/events"]["get"]["responses"]["200"]
        events["content"]["text/event-stream"] = {"schema": {"type": "string"}}
        document["info"]["description"] = Path(__file__).with_suffix(".md").read_text("utf-8")
        document["components"]["securitySchemes"] = {"token": TOKEN}
        # The empty choice is for this computer, which needs no token.
        document["security"] = [{"token": []}, {}]
        _put_first(document)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _put_first(document: dict[str, Any]) -> None:
    paths = document["paths"]
    routes = {route["operationId"]: (path, route) for path in paths for route in paths[path].values()}
    for name in FIRST_ROUTES:
        routes[name][1]["tags"] = [FIRST]
    document["paths"] = {routes[name][0]: None for name in FIRST_ROUTES} | paths
    document["tags"] = [{"name": name, "description": text} for name, text in TAGS.items()]
