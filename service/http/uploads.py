"""Receives a photo, as the body or as the multipart field `file`, without ever touching the disk."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from sockcheck.service.http.limits import allow_upload
from sockcheck.service.http.problems import Problem
from sockcheck.service.photos.queue import JudgingQueue
from sockcheck.vision.intake import Photo, load

UNNAMED = "upload"
LONGEST_FILE_NAME = 255
MOST_PARTS = 20
"""A form may have other fields, but parsing a million empty ones would hold up the event loop."""

_BINARY = {"type": "string", "format": "binary"}
PHOTO_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "A JPEG, PNG, WebP or HEIC photo.",
        "content": {
            "multipart/form-data": {
                "schema": {"type": "object", "required": ["file"], "properties": {"file": _BINARY}}
            },
            "application/octet-stream": {"schema": _BINARY},
        },
    }
}
"""A route's `openapi_extra`. FastAPI's own file parameters would spool the photo to a temporary file."""

T = TypeVar("T")


@dataclass(frozen=True)
class Upload:
    """A file as it was sent."""

    name: str
    data: bytes

    def photo(self) -> Photo:
        """The file as a photo. Raises `PhotoError` if it is none."""
        return load(self.data, name=self.name)


async def with_upload(request: Request, queue: JudgingQueue, work: Callable[[Upload], T]) -> T:
    """Takes a place in the queue, receives the photo and does the work on it in the judging thread."""
    with queue.place():
        allow_upload(request.scope)
        upload = await _receive(request)
        return await queue.run(lambda: work(upload))


async def _receive(request: Request) -> Upload:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind.lower() != b"multipart/form-data":
        body = io.BytesIO()
        async for chunk in request.stream():
            body.write(chunk)
        return Upload(UNNAMED, body.getvalue())
    if not options.get(b"boundary"):
        raise Problem(422, "bad_form", "The multipart Content-Type has no boundary.")
    form = _Form()
    try:
        parser = form.parser(options[b"boundary"])
        async for chunk in request.stream():
            parser.write(chunk)
    except FormParserError as error:
        raise Problem(422, "bad_form", "The multipart body is malformed.") from error
    return form.upload()


class _Form:
    """Keeps the field `file` of a multipart body and lets the rest go by."""

    def __init__(self) -> None:
        self._header = [b"", b""]
        self._parts = 0
        self._name: str | None = None
        self._data = io.BytesIO()
        self._in_file = False

    def parser(self, boundary: bytes) -> MultipartParser:
        # Not kept on the form: in a reference cycle, the photo would stay until the next collection.
        return MultipartParser(
            boundary,
            {
                "on_part_begin": self._begin_part,
                "on_header_field": lambda data, start, end: self._add_to_header(0, data[start:end]),
                "on_header_value": lambda data, start, end: self._add_to_header(1, data[start:end]),
                "on_header_end": self._end_header,
                "on_part_data": self._add_data,
                "on_part_end": self._end_part,
            },
        )

    def upload(self) -> Upload:
        if self._name is None:
            raise Problem(422, "no_file", "The form has no field called `file`.")
        if self._in_file:
            raise Problem(422, "truncated", "The form ends in the middle of the photo.")
        return Upload(self._name, self._data.getvalue())

    def _begin_part(self) -> None:
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise Problem(422, "bad_form", f"The form has more than {MOST_PARTS} fields.")

    def _add_to_header(self, half: int, data: bytes) -> None:
        self._header[half] += data

    def _end_header(self) -> None:
        (name, value), self._header = self._header, [b"", b""]
        options = parse_options_header(value)[1]
        if name.lower() == b"content-disposition" and options.get(b"name") == b"file":
            if self._name is not None:
                raise Problem(422, "bad_form", "Send one photo at a time.")
            self._name = options.get(b"filename", b"").decode(errors="replace")[:LONGEST_FILE_NAME] or UNNAMED
            self._in_file = True

    def _add_data(self, data: bytes, start: int, end: int) -> None:
        if self._in_file:
            self._data.write(memoryview(data)[start:end])

    def _end_part(self) -> None:
        self._in_file = False
