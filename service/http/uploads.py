"""Receives a photo, as the body or as the multipart field `file`, without ever touching the disk."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fastapi import Request
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

from sockcheck.service.http.limits import UPLOAD_BYTES, allow_upload
from sockcheck.service.http.parameters import refuse_unknown
from sockcheck.service.http.problems import Problem
from sockcheck.service.photos.queue import JudgingQueue
from sockcheck.vision.intake import Photo, load

UNNAMED = "upload"
LONGEST_FILE_NAME = 255
MOST_PARTS = 20
"""A form may have other fields, but parsing a million empty ones would hold up the event loop."""


def photo_body(**fields: object) -> dict[str, Any]:
    """A route's `openapi_extra`, with the schemas of further form fields.

    FastAPI's own file parameters would spool the photo to a temporary file.
    """
    photo = {"type": "string", "format": "binary"}
    form = {"type": "object", "required": ["file"], "properties": {"file": photo, **fields}}
    content = {"multipart/form-data": {"schema": form}, "application/octet-stream": {"schema": photo}}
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


async def with_upload(request: Request, queue: JudgingQueue, work: Callable[[Upload], T]) -> T:
    """Takes a place in the queue, receives the photo and does the work on it in the judging thread."""
    with queue.place():
        allow_upload(request.scope)
        upload = await _receive(request)
        if request.scope["route"].openapi_extra == PHOTO_BODY:
            # A parameter such as `round` would be overlooked here, as it belongs in the address.
            refuse_unknown(set(upload.fields), ["file"])
        return await queue.run(lambda: work(upload))


async def _receive(request: Request) -> Upload:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        body = io.BytesIO()
        async for chunk in request.stream():
            body.write(chunk)
        return Upload(UNNAMED, body.getvalue())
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
        return await _photo_in(form)
    finally:
        await form.close()


class _InMemory(MultiPartParser):
    spool_max_size = UPLOAD_BYTES
    within_a_part = False

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        self.within_a_part = True

    def on_part_end(self) -> None:
        super().on_part_end()
        self.within_a_part = False


async def _photo_in(form: FormData) -> Upload:
    if "file" not in form:
        raise Problem(422, "no_file", "The form has no field called `file`.")
    file, *others = form.getlist("file")
    if others:
        raise Problem(422, "bad_form", "Send one photo at a time.")
    fields = {
        name: value if isinstance(value, str) else (await value.read()).decode(errors="replace")
        for name, value in form.items()
        if name != "file"
    }
    if isinstance(file, str):
        # Starlette gives a part with no file name as text: as Latin-1, since no photo is valid UTF-8.
        return Upload(UNNAMED, file.encode("latin-1", "replace"), fields)
    return Upload((file.filename or UNNAMED)[:LONGEST_FILE_NAME], await file.read(), fields)
