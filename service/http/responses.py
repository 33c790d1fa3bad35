"""Replies that are not JSON, so that the OpenAPI document names their types."""

from fastapi import Response


class JpegResponse(Response):
    media_type = "image/jpeg"


class PngResponse(Response):
    media_type = "image/png"


class SvgResponse(Response):
    media_type = "image/svg+xml"


class PdfResponse(Response):
    media_type = "application/pdf"


class ZipResponse(Response):
    """A bug report, which the browser saves."""

    media_type = "application/zip"

    def __init__(self, content: bytes, status_code: int = 200) -> None:
        headers = {"Content-Disposition": 'attachment; filename="sockcheck-bug-report.zip"'}
        super().__init__(content, status_code, headers)
