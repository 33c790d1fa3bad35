"""Connecting a phone."""

import io
from typing import Annotated
from urllib.parse import urlencode

import segno
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from sockcheck.service.context import Service, TheService
from sockcheck.service.http.guard import is_local
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import SvgResponse

router = APIRouter(prefix="/network", tags=["network"])

LandingPath = Annotated[
    str,
    Query(pattern=r"^/[!-~]*$", max_length=200, description="Where on this service the phone should land."),
]


class NetworkDocument(BaseModel):
    """Whether phones can connect, and how."""

    open: bool
    url: str | None = Field(description="With the token.", examples=["http://192.168.1.20:8000/?token=..."])
    qr: str | None = Field(description="The path of that address as a QR code.")
    secure_url: str | None = Field(description="The same by HTTPS, once that has been asked for.")
    secure_qr: str | None
    address: str | None = Field(examples=["192.168.1.20"])
    addresses: list[str] = Field(description="All that could be opened, the likeliest first.")
    local: bool = Field(
        description="Whether this request came from the computer, which alone opens and closes."
    )


@router.get("")
async def get_network(request: Request, service: TheService, path: LandingPath = "/") -> NetworkDocument:
    """Whether the service is open to the home network."""
    return _document(request, service, path)


@router.post("", responses=problems(409))
async def open_network(
    request: Request,
    service: TheService,
    path: LandingPath = "/",
    address: Annotated[str | None, Query(description="One of `addresses`.")] = None,
) -> NetworkDocument:
    """Opens the service to phones that have the token, with no restart. Only this computer may ask."""
    _expect_local(request)
    await service.network.open(address)
    return _document(request, service, path)


@router.post("/secure", responses=problems(409))
async def open_secure(request: Request, service: TheService, path: LandingPath = "/") -> NetworkDocument:
    """Also serves HTTPS, on the next port if that is free, which a phone needs to be the camera.

    It lets nobody new in, so a phone may ask. The certificate is self-signed, and enters no trust store.
    """
    await service.network.open_secure()
    return _document(request, service, path)


@router.delete("")
async def close_network(request: Request, service: TheService) -> NetworkDocument:
    """Shuts phones out, and ends their streams and the token. Only this computer may ask."""
    _expect_local(request)
    await service.network.close()
    return _document(request, service, "/")


@router.get("/qr.svg", response_class=SvgResponse, responses=problems(409))
async def get_qr_code(service: TheService, path: LandingPath = "/", secure: bool = False) -> Response:
    """The QR code that carries the token."""
    link = service.network.link(path, secure=secure)
    if link is None:
        raise Problem(409, "network_closed", "Open the service to the home network first.")
    drawing = io.BytesIO()
    segno.make_qr(link).save(drawing, kind="svg", scale=8, light="white")
    return SvgResponse(drawing.getvalue(), headers={"Cache-Control": "no-store"})


def _expect_local(request: Request) -> None:
    if not is_local(request):
        raise Problem(403, "local_only", "Only the computer that runs sockcheck can open or close it.")


def _document(request: Request, service: Service, path: str) -> NetworkDocument:
    network = service.network
    link, secure_link = network.link(path), network.link(path, secure=True)
    qr = f"/network/qr.svg?{urlencode({'path': path})}"
    return NetworkDocument(
        open=link is not None,
        url=link,
        qr=link and qr,
        secure_url=secure_link,
        secure_qr=secure_link and f"{qr}&secure=true",
        address=network.address,
        addresses=network.choices(),
        local=is_local(request),
    )
