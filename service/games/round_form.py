"""A whole round as a form: the grabber, and a photo or a count for each player or one photo of the table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import MOST_PLAYERS
from sockcheck.service.games.bodies import MOST_PAIRS
from sockcheck.service.http.parameters import refuse_unknown
from sockcheck.service.http.problems import Problem
from sockcheck.service.http.uploads import PHOTO, Form, Part, Upload, as_file, as_text

TABLE = "table"
LAST_ROUND = 10**9

_PAIRS = {"type": "integer", "minimum": 0, "maximum": MOST_PAIRS}
_OF_THE_ROUND = {
    "grabber": {"type": "string", "description": "A name; left out if nobody grabbed."},
    TABLE: {**PHOTO, "description": "One photo of everything, for the players with no photo and no count."},
    "seats": {
        "type": "array",
        "items": {"type": "string"},
        "description": "With `table`, once a player: their names, clockwise from the seat at the bottom of "
        "the photo. Later rounds may leave it out if the camera has not moved.",
    },
    "round": {"type": "integer", "description": "The game's `round` as last seen; 409 if it has moved on."},
}
_OF_A_PLAYER = {
    "photo": {**PHOTO, "description": "The pairs of the player with this `index`."},
    "correct": {**_PAIRS, "description": "Their matching pairs, instead of a photo."},
    "odd": {**_PAIRS, "description": "Their odd pairs, instead of a photo."},
}


def _fields(players: int) -> dict[str, object]:
    own = {f"{kind}{index}": schema for index in range(players) for kind, schema in _OF_A_PLAYER.items()}
    return {**_OF_THE_ROUND, **own}


FORM_CONTENT = {
    "multipart/form-data": {
        "schema": {"type": "object", "properties": _fields(MOST_PLAYERS), "additionalProperties": False},
        "encoding": {"seats": {"style": "form", "explode": True}},
    }
}
"""For the OpenAPI document."""


@dataclass(frozen=True)
class RoundForm:
    """`counts` are by the player's name, and `photos` by the field's."""

    grabber: str | None
    round: int | None
    seats: Sequence[str]
    counts: Mapping[str, Count]
    photos: Mapping[str, Upload]


def photo_field(index: int) -> str:
    return f"photo{index}"


def read_round_form(form: Form, names: Sequence[str]) -> RoundForm:
    """Raises a 422 `Problem` for a form that could mean another round than its sender did."""
    if not form or form[0][0].startswith("{"):
        detail = "Send a form with the round's fields, or JSON with Content-Type: application/json."
        raise Problem(422, "invalid", detail)
    # A form on a web page sends its blank fields too.
    filled = [(name, part) for name, part in form if part != ""]
    refuse_unknown({name for name, _ in filled}, list(_fields(len(names))))
    seats = [as_text(part) for name, part in filled if name == "seats"]
    fields: dict[str, Part] = {}
    for name, part in filled:
        if name in fields and name != "seats":
            raise Problem(422, "bad_form", f"{name}: Send it once.")
        fields[name] = part
    if seats and TABLE not in fields:
        raise Problem(422, "no_file", "table: There are `seats`, but no photo of the table.")
    counts = {}
    for index, name in enumerate(names):
        correct, odd = (_number(fields, f"{kind}{index}", MOST_PAIRS) for kind in ("correct", "odd"))
        if correct is None and odd is None:
            continue
        if photo_field(index) in fields:
            raise Problem(422, "bad_form", f"{photo_field(index)}: Send a photo or a count, not both.")
        counts[name] = Count(correct or 0, odd or 0)
    photo_fields = [*map(photo_field, range(len(names))), TABLE]
    photos = {name: as_file(fields[name]) for name in photo_fields if name in fields}
    grabber = as_text(fields["grabber"]) if "grabber" in fields else None
    return RoundForm(grabber, _number(fields, "round", LAST_ROUND), seats, counts, photos)


def _number(fields: Mapping[str, Part], name: str, most: int) -> int | None:
    if name not in fields:
        return None
    text = as_text(fields[name]).strip()
    if not re.fullmatch("[0-9]{1,10}", text) or int(text) > most:
        raise Problem(422, "invalid", f"{name}: Input should be a whole number from 0 to {most}.")
    return int(text)
