"""Every error leaves the service as an RFC 9457 problem document with a stable `code`."""

import json
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, get_args

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sockcheck.calibration.profile import ProfileError
from sockcheck.camera.address import CameraError, Cause
from sockcheck.game.rules.errors import NotNow, RuleError, StorageError, UnknownGame
from sockcheck.service.http.methods import allowed_methods
from sockcheck.vision.intake import PhotoError

MEDIA_TYPE = "application/problem+json"
RETRY_AFTER_S = 2
"""About the time in which a laptop makes room in the queue."""
MOST_FAULTS = 10
"""A body can be wrong in thousands of places; the first few tell the story."""

_PHOTO_STATUS = {"not_an_image": 415, "unsupported": 415, "too_large": 413}
_CAMERA_CONFLICTS = (*get_args(Cause), "no_views", "enough_views", "would_forget")
_CAMERA_STATUS = {"unwritable": 503, **dict.fromkeys(_CAMERA_CONFLICTS, 409)}
_MEANINGS = {
    401: ("token_needed", "The request came over the home network without the token."),
    403: ("foreign_origin", "The Origin or Host is foreign."),
    404: ("unknown_game", "There is no such game, player or photo."),
    408: ("upload_stalled", "The upload stalled."),
    409: ("wrong_phase", "The request does not fit the present state, such as the game's phase or round."),
    413: ("too_large", "The body is too large."),
    415: ("not_an_image", "The file is not an image that can be read."),
    422: ("invalid", "The request is invalid, or the photo is damaged."),
    503: ("busy", "Busy, starting, stopping or unable to save. Try again after Retry-After seconds."),
}
"""For the OpenAPI document: each status's commonest code, and what it means."""
_BAD_RANGES = {
    400: ("bad_range", "The Range header cannot be read."),
    416: ("range_not_satisfiable", "The Range starts beyond the end of the file."),
}

log = logging.getLogger(__name__)


class ProblemDocument(BaseModel):
    """An error. Programs read `code`; `detail` is a sentence for people."""

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="They are all listed under Errors, at the top of `/docs`.")
    detail: str
    fingerprint: str | None = Field(None, description="Only with `untrusted_certificate`: its SHA-256.")


class Problem(HTTPException):
    """Raise this anywhere in a request to answer with a problem document."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        headers: Mapping[str, str] | None = None,
        *,
        fingerprint: str | None = None,
    ) -> None:
        retry = {"Retry-After": str(RETRY_AFTER_S)} if status == 503 else {}
        super().__init__(status, detail, {**retry, **(headers or {})})
        self.code, self.fingerprint = code, fingerprint

    @property
    def body(self) -> bytes:
        """The document, as JSON."""
        # A detail may quote the sender's text, which need not be valid Unicode.
        detail = self.detail.encode(errors="replace").decode()
        title = HTTPStatus(self.status_code).phrase
        document = ProblemDocument(
            title=title, status=self.status_code, code=self.code, detail=detail, fingerprint=self.fingerprint
        )
        return document.model_dump_json(exclude_none=True).encode()

    def response(self) -> Response:
        """The whole reply."""
        return Response(self.body, self.status_code, self.headers, MEDIA_TYPE)


def as_problem(error: Exception) -> Problem:
    """The reply that an exception deserves."""
    match error:
        case Problem():
            return error
        case UnknownGame():
            return Problem(404, error.code, error.text)
        case RuleError():
            return Problem(409 if isinstance(error, NotNow) else 422, error.code, error.text)
        case PhotoError():
            return Problem(_PHOTO_STATUS.get(error.code, 422), error.code, error.text)
        case CameraError() | ProfileError():
            status, fingerprint = _CAMERA_STATUS.get(error.code, 422), getattr(error, "fingerprint", None)
            return Problem(status, error.code, error.text, fingerprint=fingerprint)
        case RequestValidationError():
            return Problem(422, "invalid", " ".join(map(_fault, error.errors()[:MOST_FAULTS])))
        case StorageError():
            log.error("%s", error)
            return Problem(503, "storage", str(error))
        case ClientDisconnect():
            return Problem(408, "upload_stalled", "The connection was lost during the upload.")
        case HTTPException(status_code=400):
            return Problem(422, "invalid", "The body cannot be read as JSON.")
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return Problem(error.status_code, code, str(error.detail), error.headers)
        case _:
            return Problem(500, "internal", "Something went wrong in sockcheck. Its terminal says more.")


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Documents these errors, for a route's `responses`."""
    schema = {"$ref": "#/components/schemas/ProblemDocument"}
    documented: dict[int | str, dict[str, Any]] = {}
    for status in statuses:
        example = Problem(status, *_MEANINGS[status])
        content = {MEDIA_TYPE: {"schema": schema, "example": json.loads(example.body)}}
        documented[status] = {"description": example.detail, "content": content}
    return documented


def answer_with_problems(app: FastAPI) -> None:
    """Makes problem documents the only kind of error that the app sends."""

    async def handle(request: Request, error: Exception) -> Response:
        response = as_problem(error).response()
        if response.status_code == 405:
            response.headers["Allow"] = allowed_methods(request)
        return response

    ours = (RuleError, PhotoError, CameraError, ProfileError, StorageError)
    for kind in (*ours, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, handle)
    app.add_middleware(_with_range_problems)


def _with_range_problems(app: ASGIApp) -> ASGIApp:
    """Ours, as Starlette's files answer a bad Range in plain text, and raise nothing that a handler gets."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = False

        async def unless_refused(message: Message) -> None:
            nonlocal is_refused
            if is_refused := is_refused or message.get("status") in _BAD_RANGES:
                if status := message.get("status"):
                    kept = {
                        name: value
                        for name, value in Headers(scope=message).items()
                        if name == "content-range"
                    }
                    await Problem(status, *_BAD_RANGES[status], kept).response()(scope, receive, send)
            else:
                await send(message)

        await app(scope, receive, unless_refused if "range" in Headers(scope=scope) else send)

    return answer


def _fault(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return "The body is not valid JSON."
    if isinstance(error.get("input"), bytes):
        return "Send the body as JSON, with Content-Type: application/json."
    place = ".".join(str(part) for part in error["loc"][1:]) or error["loc"][0]
    return f"{place}: {error['msg']}."
