"""Cloth or cardboard, decided once. The other socks have a say, as a bright sock can look printed."""

from dataclasses import replace
from typing import NamedTuple

from sockcheck.vision.find.scene import FoundSock
from sockcheck.vision.models.folder import models


class MaterialCues(NamedTuple):
    """What speaks for a sock being cloth."""

    own: float
    table: float
    """The network's log odds for it, and their mean over the picture, which mostly holds one material."""


def material_cues(socks: list[FoundSock]) -> list[MaterialCues]:
    """The measures of each sock."""
    table = sum(sock.cloth_odds for sock in socks) / max(len(socks), 1)
    return [MaterialCues(sock.cloth_odds, table) for sock in socks]


def with_material(socks: list[FoundSock]) -> list[FoundSock]:
    """Those socks, each with its chance of being cloth."""
    chances = [models().chance("cloth", cues) for cues in material_cues(socks)]
    return [replace(sock, cloth=chance) for sock, chance in zip(socks, chances, strict=True)]
