"""Receives photos, as the body or in a form, without ever touching the disk."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import Request
from starlette.datastructures import Headers, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.types import Scope

from sockcheck.service.http.lanes import Lane
from sockcheck.service.http.limits import UPLOAD_BYTES, allow_upload
from sockcheck.service.http.parameters import refuse_unknown
from sockcheck.service.http.problems import Problem
from sockcheck.vision.intake import Photo, load

UNNAMED = "upload"
LONGEST_FILE_NAME = 255
MOST_PARTS = 40
"""A form may have other fields, but parsing a million empty ones would hold up the event loop."""

PHOTO = {"type": "string", "format": "binary"}
"""Its schema in the OpenAPI document."""

_MULTIPART = "multipart/form-data"


def photo_body(**fields: object) -> dict[str, Any]:
    """A route's `openapi_extra`, with the schemas of further form fields.

    FastAPI's own file parameters would spool the photo to a temporary file.
    """
    form = {"type": "object", "required": ["file"], "properties": {"file": PHOTO, **fields}}
    content = {_MULTIPART: {"schema": form}, "application/octet-stream": {"schema": PHOTO}}
    description = "A JPEG, PNG, WebP or HEIC photo."
    return {"requestBody": {"required": True, "description": description, "content": content}}


PHOTO_BODY = photo_body()
T = TypeVar("T")


@dataclass(frozen=True)
class Upload:
    """A file as it was sent, and the form's other fields."""

    name: str
    data: bytes
    fields: Mapping[str, str] = field(default_factory=dict)

    def photo(self) -> Photo:
        """The file as a photo. Raises `PhotoError` if it is none."""
        return load(self.data, name=self.name)


Part = str | Upload
Form = Sequence[tuple[str, Part]]


async def with_upload(request: Request, queue: Lane, work: Callable[[Upload], T]) -> T:
    """Takes a place in the queue, receives the photo and does the work on it in the judging thread."""
    with queue.place():
        upload = await _receive(request)
        if request.scope["route"].openapi_extra == PHOTO_BODY:
            # A parameter such as `round` would be overlooked here, as it belongs in the address.
            refuse_unknown(set(upload.fields), ["file"])
        return await queue.run(lambda: work(upload), request)


def is_form(scope: Scope) -> bool:
    """Whether the request's body is a form, with or without files."""
    return _media_type(scope) in (_MULTIPART, "application/x-www-form-urlencoded")


async def receive_form(request: Request) -> Form:
    """All the parts of a form. It may hold photos, so take a place in the queue first."""
    if _media_type(request.scope) != _MULTIPART:
        return parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
    allow_upload(request.scope)
    parser = _InMemory(
        request.headers,
        request.stream(),
        max_files=MOST_PARTS,
        max_fields=MOST_PARTS,
        max_part_size=UPLOAD_BYTES,
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        if not parser.within_a_part:
            raise Problem(422, "bad_form", f"The form cannot be read. {error.message}") from error
    if parser.within_a_part:
        raise Problem(422, "truncated", "The form ends in the middle of a field.")
    try:
        return [(name, await _read(part)) for name, part in form.multi_items()]
    finally:
        await form.close()


def as_text(part: Part) -> str:
    """Some clients send every field as a file."""
    return part if isinstance(part, str) else part.data.decode(errors="replace")


def as_file(part: Part) -> Upload:
    """Starlette gives a part with no file name as text: as Latin-1, since no photo is valid UTF-8."""
    return Upload(UNNAMED, part.encode("latin-1", "replace")) if isinstance(part, str) else part


async def _read(part: str | UploadFile) -> Part:
    if isinstance(part, str):
        return part
    name, data = (part.filename or "")[:LONGEST_FILE_NAME], await part.read()
    # A browser sends a file field that was left blank with neither.
    return Upload(name or UNNAMED, data) if name or data else ""


def _media_type(scope: Scope) -> str:
    return Headers(scope=scope).get("content-type", "").partition(";")[0].strip().lower()


async def _receive(request: Request) -> Upload:
    if _media_type(request.scope) != _MULTIPART:
        allow_upload(request.scope)
        body = io.BytesIO()
        async for chunk in request.stream():
            body.write(chunk)
        return Upload(UNNAMED, body.getvalue())
    form = await receive_form(request)
    files = [part for name, part in form if name == "file"]
    if not files:
        raise Problem(422, "no_file", "The form has no field called `file`.")
    if len(files) > 1:
        raise Problem(422, "bad_form", "Send one photo at a time.")
    return replace(as_file(files[0]), fields={name: as_text(part) for name, part in form if name != "file"})


class _InMemory(MultiPartParser):
    spool_max_size = UPLOAD_BYTES
    within_a_part = False

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        self.within_a_part = True

    def on_part_end(self) -> None:
        super().on_part_end()
        self.within_a_part = False
