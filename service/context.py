"""All that one running service holds. Routes ask for it with a parameter of type `TheService`."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from sockcheck.service.games.album import Album
from sockcheck.service.games.library import Games
from sockcheck.service.known.drawer import Drawer
from sockcheck.service.lan.network import Network
from sockcheck.service.photos.queue import JudgingQueue
from sockcheck.service.settings import Settings


@dataclass(frozen=True)
class Service:
    """One table is one process."""

    settings: Settings
    games: Games
    album: Album
    queue: JudgingQueue
    network: Network
    drawer: Drawer


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
