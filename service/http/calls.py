"""The requests in progress, so that endless streams can be ended when the service stops or closes."""

import asyncio
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sockcheck.service.http.guard import is_local
from sockcheck.service.http.problems import Problem

GRACE_S = 1.5
"""Time for an ordinary request to be saved and answered; a stream gets none."""


@dataclass(eq=False)
class _Call:
    local: bool
    limit: asyncio.Timeout
    task: asyncio.Task[object] | None = field(default_factory=asyncio.current_task)
    started: bool = False
    streaming: bool = False
    finished: bool = False

    def end(self) -> None:
        if not self.limit.expired():
            self.limit.reschedule(asyncio.get_running_loop().time() + (0 if self.streaming else GRACE_S))


class Calls:
    """Use it from the event loop."""

    def __init__(self) -> None:
        self._calls: set[_Call] = set()

    def end(self, *, local_too: bool) -> None:
        """Ends the home network's requests, or all."""
        for call in self._calls:
            if local_too or not call.local:
                call.end()

    async def remote_ones_ended(self) -> None:
        """Ends the home network's requests, and waits until they have had their replies."""
        self.end(local_too=False)
        if tasks := [call.task for call in self._calls if call.task and not call.local]:
            await asyncio.wait(tasks, timeout=GRACE_S + 1)

    def track(self, app: ASGIApp) -> ASGIApp:
        """The middleware."""

        async def tracked(scope: Scope, receive: Receive, send: Send) -> None:
            await (
                self._run(app, scope, receive, send) if scope["type"] == "http" else app(scope, receive, send)
            )

        return tracked

    async def _run(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        call = _Call(is_local(Request(scope)), asyncio.timeout(None))

        async def observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                call.started = True
                call.streaming = "content-length" not in Headers(raw=message["headers"])
                if call.streaming and scope["method"] == "HEAD":
                    call.end()
            else:
                call.finished = not message.get("more_body", False)
            await send(message)

        try:
            async with call.limit:
                self._calls.add(call)
                await app(scope, receive, observed)
        except TimeoutError:
            if not call.limit.expired():
                raise
        finally:
            self._calls.discard(call)
        if call.limit.expired() and not call.started:
            await Problem(503, "stopping", "The service is stopping.").response()(scope, receive, send)
        elif call.limit.expired() and not call.finished:
            await send({"type": "http.response.body"})
