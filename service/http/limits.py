"""Bounds the size of request bodies, and the time that they may take to arrive."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sockcheck.service.http.problems import Problem

UPLOAD_BYTES = 64_000_000
"""Above the largest photos that phones write, at 200 megapixels."""
JSON_BYTES = 1_000_000
"""For every body that is not a photo; the largest real one is a few kilobytes."""
STALL_S = 20
"""A phone that falls asleep in mid-upload gives up its place in the queue after this silence."""
UPLOAD_S = 300
"""The largest upload over poor Wi-Fi; a trickle must not hold its place for ever."""
LINGER_BYTES = 2 * UPLOAD_BYTES
LINGER_S = 2
"""After an early refusal, the body is discarded up to this size, or this silence, before hanging up."""

_LIMIT = "sockcheck.body_limit"


def allow_upload(scope: Scope) -> None:
    """Raises this request's limit to that for photos. Call it before reading the body."""
    scope[_LIMIT] = UPLOAD_BYTES


class BodyLimit:
    """Ours, as Starlette's limit has no clock, and hangs up on a client that sends all before it reads."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = _Body(scope, receive, send)
        app = _too_large(UPLOAD_BYTES).response() if body.announced > UPLOAD_BYTES else self.app
        return await app(scope, body.receive, body.send)


class _Body:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        length = headers.get("content-length", "")
        self.announced = int(length) if length.isdecimal() else 0
        self._scope, self._receive, self._send = scope, receive, send
        self._deadline = asyncio.get_running_loop().time() + UPLOAD_S
        self._received = 0
        self._arriving = self.announced > 0 or "transfer-encoding" in headers

    async def receive(self) -> Message:
        if not self._arriving:
            return await self._receive()
        limit = self._scope.get(_LIMIT, JSON_BYTES)
        if self.announced > limit:
            raise _too_large(limit)
        try:
            message = await self._next(STALL_S)
        except TimeoutError:
            raise Problem(408, "upload_stalled", "The upload stalled. Send it again.") from None
        if self._received > limit:
            raise _too_large(limit)
        return message

    async def send(self, message: Message) -> None:
        if self._arriving and message["type"] == "http.response.start":
            MutableHeaders(scope=message)["Connection"] = "close"
        elif self._arriving and not message.get("more_body", False):
            # Many clients read no reply until they have sent all, and would see only a broken connection.
            await self._send({**message, "more_body": True})
            with suppress(TimeoutError):
                while self._arriving and self._received < LINGER_BYTES:
                    await self._next(LINGER_S)
            message = {"type": "http.response.body"}
        await self._send(message)

    async def _next(self, patience_s: float) -> Message:
        async with asyncio.timeout_at(min(asyncio.get_running_loop().time() + patience_s, self._deadline)):
            message = await self._receive()
        self._received += len(message.get("body", b""))
        self._arriving = message.get("more_body", False)
        return message


def _too_large(limit: int) -> Problem:
    return Problem(413, "too_large", f"The request is larger than the limit of {limit // 1_000_000} MB.")
