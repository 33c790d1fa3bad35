"""Serves the page's files. They are the page's own business, so they are not in the API's document."""

import json
from pathlib import Path
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import FileResponse, HTMLResponse

from sockcheck import samples
from sockcheck.deck.style import Style
from sockcheck.game.round.picture import MOST_OWN_PAIRS
from sockcheck.game.rules.setup import FEWEST_PLAYERS, MOST_PLAYERS, PAIRS_TO_GRAB, PEGS_TO_WIN, Scoring
from sockcheck.game.table.seating import usual_order
from sockcheck.service.games.marks import FONT
from sockcheck.service.http.problems import Problem
from sockcheck.service.http.responses import PdfResponse
from sockcheck.service.live.routes import TheStation, get_camera_picture
from sockcheck.vision.annotate.marks import MATES
from sockcheck.words import LANGUAGES, texts_in

STATIC = Path(__file__).parent / "static"

# Not left to `mimetypes`: the Windows registry can call .js plain text, and browsers then refuse a module.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
}
_POLICY = (
    "default-src 'self'; connect-src 'self' data:; img-src 'self' blob:; base-uri 'none'; form-action 'none'"
)
"""The browser itself then keeps the page from loading anything from elsewhere."""

_SAMPLES = {f"samples/{photo.name}": photo for photo in samples.photos()}
_FILES = {
    **{
        file.relative_to(STATIC).as_posix(): file for file in STATIC.rglob("*") if file.suffix in _MEDIA_TYPES
    },
    **_SAMPLES,
    "font.ttf": FONT,
}

_CONSTANTS = {
    "FEWEST_PLAYERS": FEWEST_PLAYERS,
    "MOST_PLAYERS": MOST_PLAYERS,
    "PAIRS_TO_GRAB": PAIRS_TO_GRAB,
    "MOST_OWN_PAIRS": MOST_OWN_PAIRS,
    "PEGS_TO_WIN": PEGS_TO_WIN,
    "SCORINGS": get_args(Scoring),
    "MATE_COLOURS": [f"#{bytes(colour).hex()}" for colour in MATES],
    "SAMPLES": [f"/page/{name}" for name in _SAMPLES],
    "STRINGS": {language: texts_in(language) for language in LANGUAGES},
}
_SPRITES = "players", "pictures", "guides", "icons"

router = APIRouter(include_in_schema=False)


@router.get("/")
def page() -> HTMLResponse:
    """The table page. It holds its drawings, so that they still show while the service is away."""
    drawings = "".join((STATIC / f"art/{name}.svg").read_text("utf-8") for name in _SPRITES)
    html = (STATIC / "index.html").read_text("utf-8").replace("<!-- drawings -->", drawings)
    return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY})


@router.get("/page/constants.js")
async def constants() -> Response:
    """What the scripts share with the program, as a module."""
    source = "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in _CONSTANTS.items())
    return Response(source, media_type=_MEDIA_TYPES[".js"])


@router.get("/page/frame")
def frame(station: TheStation) -> Response:
    """The camera's picture, or nothing. A moment without one is no error, which the browser would log."""
    try:
        return get_camera_picture(station)
    except Problem:
        return Response(status_code=204)


@router.get("/page/sitters")
def preview_sitters(
    station: TheStation,
    room: Annotated[int, Query(ge=0, le=MOST_PLAYERS)],
    who: Annotated[list[str], Query(default_factory=list, max_length=MOST_PLAYERS)],
) -> list[str | None]:
    """Who of these would sit in each of so many seats, in a game that began now."""
    return [None if at is None else who[at] for at in usual_order(who, station.sitters, room)]


@router.get("/page/deck.pdf")
def deck(
    level: Literal["easy", "hard"], paper: Literal["a4", "letter"], style: Annotated[Style, Depends()]
) -> Response:
    """The deck that `sockcheck print deck` writes when it is given no seed."""
    from sockcheck.deck.pdf import deck_pdf  # Most services never print.

    return PdfResponse(deck_pdf(1, level, paper, style))


@router.get("/page/{name:path}")
async def page_file(name: str) -> FileResponse:
    """One of the files that ship with the page. The name is looked up, never joined to a folder."""
    file = _FILES.get(name)
    if file is None:
        raise Problem(404, "not_found", "The page has no such file.")
    return FileResponse(file, media_type=_MEDIA_TYPES[file.suffix])
