"""Replies that are not JSON, so that the OpenAPI document names their types."""

from fastapi import Response


class JpegResponse(Response):
    """A picture."""

    media_type = "image/jpeg"


class ZipResponse(Response):
    """A bug report, which the browser saves."""

    media_type = "application/zip"

    def __init__(self, content: bytes, status_code: int = 200) -> None:
        headers = {"Content-Disposition": 'attachment; filename="sockcheck-bug-report.zip"'}
        super().__init__(content, status_code, headers)
