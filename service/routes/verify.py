"""Photos on their own, outside any game. Nothing is kept."""

import json
from importlib.metadata import version
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from sockcheck.service.context import Service, TheService
from sockcheck.service.http.limits import UPLOAD_BYTES
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import JpegResponse, ZipResponse
from sockcheck.service.http.uploads import PHOTO_BODY, Upload, photo_body, with_upload
from sockcheck.service.photos.exports import annotated_jpeg, bug_report, full_jpeg, preview_jpeg
from sockcheck.vision.intake import Photo
from sockcheck.vision.report import Pairing, Report

VERSION = version("sockcheck")

router = APIRouter(tags=["judging"])

PairingQuery = Annotated[
    Pairing | None,
    Query(description="`laid`, the default, pairs socks by where they lie; `best` finds each sock's mate."),
]
_PAIRINGS: tuple[Pairing, ...] = get_args(Pairing)
_PHOTO_AND_PAIRING = photo_body(pairing={"type": "string", "enum": list(_PAIRINGS)})


class Health(BaseModel):
    """The service is ready."""

    status: Literal["ok"]
    version: str = Field(examples=[VERSION])
    upload_limit: int = Field(description="The largest upload, in bytes.", examples=[UPLOAD_BYTES])


@router.get("/health")
async def health(service: TheService) -> Health:
    """200 once the models are loaded, and 503 until then. Games without photos work in the meantime."""
    service.queue.check_ready()
    return Health(status="ok", version=VERSION, upload_limit=UPLOAD_BYTES)


@router.post("/verify", response_model=Report, responses=problems(415), openapi_extra=_PHOTO_AND_PAIRING)
async def verify(request: Request, service: TheService, pairing: PairingQuery = None) -> Response:
    """Finds the socks in a photo and judges each pair."""

    def judged(upload: Upload) -> str:
        return json.dumps(_judged(upload, service, pairing)[1].to_dict(), separators=(",", ":"))

    return Response(await with_upload(request, service.queue.aside, judged), media_type="application/json")


@router.post(
    "/annotate", response_class=JpegResponse, responses=problems(415), openapi_extra=_PHOTO_AND_PAIRING
)
async def annotate(request: Request, service: TheService, pairing: PairingQuery = None) -> Response:
    """Judges the photo as `/verify` does, and replies with the verdicts drawn on it."""

    def drawn(upload: Upload) -> bytes:
        return annotated_jpeg(*_judged(upload, service, pairing))

    return JpegResponse(await with_upload(request, service.queue.aside, drawn))


@router.post("/preview", response_class=JpegResponse, responses=problems(415), openapi_extra=PHOTO_BODY)
async def preview(request: Request, service: TheService) -> Response:
    """The photo upright and reduced, as a JPEG, for browsers that cannot show its own format."""
    return JpegResponse(
        await with_upload(request, service.queue, lambda upload: preview_jpeg(upload.photo()))
    )


@router.post(
    "/bug-report", response_class=ZipResponse, responses=problems(415), openapi_extra=_PHOTO_AND_PAIRING
)
async def make_bug_report(request: Request, service: TheService, pairing: PairingQuery = None) -> Response:
    """A ZIP of the full-size photo, without its metadata, and the report on it."""

    def pack(upload: Upload) -> bytes:
        photo, report = _judged(upload, service, pairing)
        return bug_report(full_jpeg(photo), report)

    return ZipResponse(await with_upload(request, service.queue.aside, pack))


def _judged(upload: Upload, service: Service, in_query: Pairing | None) -> tuple[Photo, Report]:
    from sockcheck.vision.pipeline import judge_photo  # Games can be scored while it is still loading.

    pairing = upload.fields.get("pairing") or in_query or "laid"
    if pairing not in _PAIRINGS:
        raise Problem(422, "invalid", "pairing: Input should be 'laid' or 'best'.")
    if in_query not in (None, pairing):
        raise Problem(422, "invalid", f"pairing: The address says '{in_query}', but the form '{pairing}'.")
    photo = upload.photo()
    return photo, judge_photo(photo, pairing, known=service.drawer.known)
