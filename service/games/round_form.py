"""A whole round as a form: the grabber, and a photo or a count for each player or one photo of the table."""

import re
from collections import Counter
from collections.abc import Mapping

from sockcheck.game.events import Event
from sockcheck.game.round.spread import Spread, typed_spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.rules.setup import MOST_PLAYERS
from sockcheck.game.state import Game
from sockcheck.game.whole_round import TablePhoto, play_round, seats_for
from sockcheck.service.games.album import Snapshot
from sockcheck.service.games.bodies import MOST_PAIRS
from sockcheck.service.games.pictures import picture_of
from sockcheck.service.games.snapshots import snapshot_of
from sockcheck.service.http.parameters import refuse_unknown
from sockcheck.service.http.problems import Problem
from sockcheck.service.http.uploads import PHOTO, Form, Part, as_file, as_text
from sockcheck.service.known.drawer import Drawer
from sockcheck.vision.intake import PhotoError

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


class RoundForm:
    """A round as it was sent. A slip is refused at once, before the `uploads` have cost any time."""

    def __init__(self, form: Form, game: Game) -> None:
        """Raises a 422 `Problem` for a form that could mean another round than its sender did."""
        if not form or form[0][0].startswith("{"):
            detail = "Send a form with the round's fields, or JSON with Content-Type: application/json."
            raise Problem(422, "invalid", detail)
        # A form on a web page sends its blank fields too.
        filled = [(name, part) for name, part in form if part != ""]
        refuse_unknown({name for name, _ in filled}, list(_fields(len(game.setup.names))))
        for field, times in Counter(name for name, _ in filled if name != "seats").items():
            if times > 1:
                raise Problem(422, "bad_form", f"{field}: Send it once.")
        fields, self._game = dict(filled), game
        self._seats = [as_text(part) for name, part in filled if name == "seats"]
        self._own: dict[str, Spread] = {}
        for index, name in enumerate(game.setup.names):
            correct, odd = (_number(fields, f"{kind}{index}", MOST_PAIRS) for kind in ("correct", "odd"))
            if (correct, odd) != (None, None) and f"photo{index}" in fields:
                raise Problem(422, "bad_form", f"photo{index}: Send a photo or a count, not both.")
            if (correct, odd) != (None, None):
                self._own[name] = typed_spread(Count(correct or 0, odd or 0))
        self._grabber = game.setup.player(as_text(fields["grabber"])).name if "grabber" in fields else None
        if TABLE in fields:
            seats_for(game, self._seats)
        elif self._seats:
            raise Problem(422, "no_file", "table: There are `seats`, but no photo of the table.")
        self.round = _number(fields, "round", LAST_ROUND)
        self.uploads = {name: as_file(part) for name, part in filled if name.startswith(("photo", TABLE))}
        self.snapshots: list[Snapshot] = []
        self._table: TablePhoto | None = None

    def judge(self, drawer: Drawer) -> None:
        """Judges the uploads. Raises `PhotoError`, which names the field."""
        for field, upload in self.uploads.items():
            try:
                self.snapshots.append(
                    taken := snapshot_of(upload, drawer, self._game if field == TABLE else None)
                )
            except PhotoError as error:
                raise PhotoError(error.code, f"{field}: {error.text}") from None
            if field == TABLE:
                self._table = TablePhoto(picture_of(taken.report), taken.id, self._seats)
            else:
                self._own[self._game.setup.names[int(field.removeprefix("photo"))]] = taken.spread

    def play(self, game: Game) -> list[Event]:
        return play_round(game, self._grabber, self._own, self._table)


def _number(fields: Mapping[str, Part], name: str, most: int) -> int | None:
    if name not in fields:
        return None
    text = as_text(fields[name]).strip()
    if not re.fullmatch("[0-9]{1,10}", text) or int(text) > most:
        raise Problem(422, "invalid", f"{name}: Input should be a whole number from 0 to {most}.")
    return int(text)
