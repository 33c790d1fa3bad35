"""The web apps and reverse proxies that `--allow-origin` and `--allow-host` name."""

from collections.abc import Collection
from contextlib import suppress

from pydantic import AnyUrl, ValidationError
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from sockcheck.service.settings import StartError

_USUAL_PORTS = {"http": 80, "https": 443}


def origin_named(text: str) -> str:
    """The origin as a browser sends it. Raises `StartError`."""
    if (url := _site(text)) is None:
        raise StartError(f"--allow-origin takes one web app's origin, as in https://app.example, not {text}.")
    port = "" if url.port in (None, _USUAL_PORTS.get(url.scheme)) else f":{url.port}"
    return f"{url.scheme}://{url.host}{port}"


def host_named(text: str) -> str:
    """The name as it stands in a Host header, less the port. Raises `StartError`."""
    if (url := _site(f"http://{text}")) is None:
        raise StartError(f"--allow-host takes one name, as in socks.example, not {text}.")
    return str(url.host).strip("[]")


def _site(text: str) -> AnyUrl | None:
    with suppress(ValidationError):
        url = AnyUrl(text)
        if (
            url.host
            and "*" not in url.host
            and not (url.username or url.query or (url.path or "").strip("/"))
        ):
            return url
    return None


def with_cors(app: ASGIApp, origins: Collection[str]) -> ASGIApp:
    """The middleware that lets pages of these origins read our replies. All others meet the guard as ever."""
    cors = CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["*"],
    )

    async def routed(scope: Scope, receive: Receive, send: Send) -> None:
        await (cors if Headers(scope=scope).get("origin") in origins else app)(scope, receive, send)

    return routed
