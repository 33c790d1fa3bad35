"""Photos on their own, outside any game. Nothing is kept."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from sockcheck.service.context import Service, TheService
from sockcheck.service.http.limits import UPLOAD_BYTES
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import JpegResponse, ZipResponse
from sockcheck.service.http.uploads import PHOTO_BODY, T, Upload, photo_body, with_upload
from sockcheck.service.photos.exports import annotated_jpeg, bug_report, preview_jpeg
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
    return JSONResponse(await _judged(request, service, pairing, lambda _, report: report.to_dict()))


@router.post(
    "/annotate", response_class=JpegResponse, responses=problems(415), openapi_extra=_PHOTO_AND_PAIRING
)
async def annotate(request: Request, service: TheService, pairing: PairingQuery = None) -> Response:
    """Judges the photo as `/verify` does, and replies with the verdicts drawn on it."""
    return JpegResponse(await _judged(request, service, pairing, annotated_jpeg))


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
    return ZipResponse(await _judged(request, service, pairing, bug_report))


async def _judged(
    request: Request, service: Service, in_query: Pairing | None, result: Callable[[Photo, Report], T]
) -> T:
    def work(upload: Upload) -> T:
        from sockcheck.vision.pipeline import judge_photo  # Games can be scored while it is still loading.

        pairing = upload.fields.get("pairing") or in_query or "laid"
        if pairing not in _PAIRINGS:
            raise Problem(422, "invalid", "pairing: Input should be 'laid' or 'best'.")
        if in_query not in (None, pairing):
            raise Problem(
                422, "invalid", f"pairing: The address says '{in_query}', but the form '{pairing}'."
            )
        photo = upload.photo()
        return result(photo, judge_photo(photo, pairing, known=service.drawer.known))

    return await with_upload(request, service.queue.aside, work)
