"""What a parent can choose about the printed deck, besides which socks it has."""

from dataclasses import dataclass
from typing import Literal

Cut = Literal["socks", "cards"]
Ink = Literal["full", "light"]
Language = Literal["en", "de"]


@dataclass(frozen=True)
class Style:
    """Cards have straight edges. A `small` deck has the first half of the pairs."""

    cut: Cut = "socks"
    ink: Ink = "full"
    small: bool = False
    backs: bool = True
    language: Language = "en"


USUAL = Style()
