"""The requests in progress, so that endless streams can be ended when the service stops or closes."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from typing import Any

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
    grace_s: float = GRACE_S
    task: asyncio.Task[Any] | None = field(default_factory=asyncio.current_task)


class Calls:
    """Use it from the event loop."""

    def __init__(self) -> None:
        self._calls: set[_Call] = set()

    async def end(self, *, local_too: bool = False) -> None:
        """Ends the home network's requests, or all, and waits until they have had their replies."""
        calls = [call for call in self._calls if local_too or not call.local]
        for call in calls:
            if call.limit.when() is None:
                call.limit.reschedule(asyncio.get_running_loop().time() + call.grace_s)
        if tasks := [call.task for call in calls if call.task]:
            await asyncio.wait(tasks, timeout=GRACE_S + 1)

    def track(self, app: ASGIApp) -> ASGIApp:
        """The middleware."""
        return partial(self._run, app)

    async def _run(self, app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
        call, last = _Call(is_local(Request(scope)), asyncio.timeout(None)), dict[str, Any]()

        async def observed(message: Message) -> None:
            nonlocal last
            if "headers" in (last := dict(message)) and "content-length" not in Headers(raw=last["headers"]):
                call.grace_s = 0
            await send(message)

        try:
            async with call.limit:
                self._calls.add(call)
                await app(scope, receive, observed)
        except TimeoutError:
            if not call.limit.expired():
                raise
            if not last:
                await Problem(503, "stopping", "The service is stopping.").response()(scope, receive, send)
            elif last.get("more_body", "headers" in last):
                await send({"type": "http.response.body"})
        finally:
            self._calls.discard(call)
