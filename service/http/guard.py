"""Decides who may ask: this machine freely, the home network with the token, other web sites if named."""

from contextlib import suppress
from typing import Protocol
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sockcheck.service.http.addresses import LOCAL_NAMES, own_names, parse_address
from sockcheck.service.http.problems import Problem
from sockcheck.service.http.shut_out import shut_out
from sockcheck.service.settings import EVENING_S, Settings

COOKIE = "sockcheck_token"
SECURE_COOKIE = f"__Secure-{COOKIE}"
"""Over HTTPS. Under the same name it would displace the other, and shut the phone out of the plain page."""

_HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Opening(Protocol):
    """The opening to the home network. `address` is None while there is none."""

    address: str | None

    def admits(self, token: str | None) -> bool: ...


def is_local(request: Request) -> bool:
    """Whether the request came from this machine and was addressed to it as such."""
    return _from_this_machine(request) and _addressed(request)[0] in LOCAL_NAMES


def _from_this_machine(request: Request) -> bool:
    peer = parse_address(request.client.host) if request.client else None
    return peer is not None and peer.is_loopback


class Guard:
    """Stands before every route and file."""

    def __init__(self, app: ASGIApp, network: Opening, settings: Settings) -> None:
        self.app = app
        self._settings = settings
        self._network = network
        self._names = own_names()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        return await (self._intercept(Request(scope)) or self.app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        proxied = _addressed(request)[0] in self._settings.allow_hosts
        if not (proxied or self._is_our_host(request)):
            detail = "The Host header does not name this service. To allow a proxy's name, use --allow-host."
            return Problem(403, "foreign_host", detail).response()
        web_app = request.headers.get("origin") in self._settings.allow_origins
        if not (web_app or _is_our_origin(request, proxied)):
            detail = "Requests from other web sites are refused. To allow a web app, use --allow-origin."
            return Problem(403, "foreign_origin", detail).response()
        scanned = request.query_params.get("token")
        if request.method in ("GET", "HEAD") and self._network.admits(scanned):
            return _into_cookie(request)
        if is_local(request) or (proxied and _from_this_machine(request)):
            return None
        if self._network.address is None:
            return shut_out(
                request, Problem(403, "network_closed", "The service is closed to the home network.")
            )
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        sent = (
            *map(request.cookies.get, (COOKIE, SECURE_COOKIE)),
            bearer if scheme.lower() == "bearer" else None,
        )
        if any(map(self._network.admits, sent)):
            return None
        detail = "Scan the QR code on the computer that runs sockcheck."
        return shut_out(request, Problem(401, "token_needed", detail, {"WWW-Authenticate": "Bearer"}))

    def _is_our_host(self, request: Request) -> bool:
        # A foreign name is how a web site reaches us after pointing its DNS at this machine.
        name = _addressed(request)[0]
        if name in LOCAL_NAMES:
            return True
        address, reached = parse_address(name), request.scope.get("server")
        if address is not None and reached is not None and address == parse_address(reached[0]):
            return True
        opened = self._network.address
        return opened is not None and name in (opened.lower(), *self._names)


def _is_our_origin(request: Request, proxied: bool) -> bool:
    origin = request.headers.get("origin")
    if origin is None:
        # Another site's images and scripts carry no Origin. Its links to our page are welcome.
        foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        return not foreign or request.headers.get("sec-fetch-mode") == "navigate"
    scheme, _, authority = origin.partition("://")
    (name, port), (our_name, our_port) = _split(authority), _addressed(request)
    same_name = name == our_name or (name in LOCAL_NAMES and our_name in LOCAL_NAMES)
    # A proxy may speak HTTPS to the browser, whatever it speaks to us.
    return (
        (scheme == request.scope["scheme"] or (proxied and scheme == "https"))
        and same_name
        and port == our_port
    )


def _addressed(request: Request) -> tuple[str, int]:
    return _split(request.headers.get("host", ""))


def _split(authority: str) -> tuple[str, int]:
    """The name and port; an empty name for anything else than those two."""
    with suppress(ValueError):
        parts = urlsplit(f"//{authority}")
        if parts.netloc == authority and "@" not in authority:
            return parts.hostname or "", parts.port or 80
    return "", 0


def _into_cookie(request: Request) -> Response:
    """Takes the token out of the address bar, where it would stay in the history and in screenshots."""
    query = request.url.remove_query_params("token").query
    # Two slashes at the start would name another site.
    path = "/" + quote(request.scope["path"].lstrip("/"))
    response = RedirectResponse(f"{path}?{query}" if query else path, 303)
    secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    name, token = SECURE_COOKIE if secure else COOKIE, request.query_params["token"]
    # Lax, since a Strict cookie is withheld when a QR scanner opens the browser.
    response.set_cookie(name, token, EVENING_S, secure=secure, httponly=True, samesite="lax")
    return response
