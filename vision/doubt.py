"""A doubt, and the one table of what each cause implies. Any stage may add a doubt, and none removes one."""

from dataclasses import dataclass
from typing import Literal

Code = Literal[
    "dark", "blurred", "small", "greyscale", "hand", "cut_off", "stacked", "unclear", "crowded",
    "tilted", "glare", "uneven_light", "coloured_light", "face_down", "covered", "missed",
    "single", "pairing_tie", "grouping", "heap", "unsettled", "stale_profile",
]  # fmt: skip
"""The cause of a doubt, and of the warning that tells people about it."""


@dataclass(frozen=True)
class Doubt:
    """It is about these `socks`, by id, or about a place where no sock was made out, or the whole photo.

    The place's `box` is left, top, right and bottom.
    """

    code: Code
    socks: tuple[int, ...] = ()
    box: tuple[int, int, int, int] | None = None


@dataclass(frozen=True)
class Cause:
    """What a doubt with this cause implies."""

    allows: tuple[Literal["match", "odd"], ...] = ()
    """The verdicts that its socks can still get. A difference that shows on a hidden sock still counts."""
    hides_socks: bool = False
    """Whether a single with this doubt may be half of a pair, and its place or photo may hold more pairs."""
    may_be_two: bool = False
    """Whether a sock with this doubt may be a whole pair, even though it was given a partner."""
    everywhere: bool = False
    """Whether it bears on every sock of the photo."""
    settled_by_names: bool = False
    """Whether it no longer matters once both socks are recognised as learnt ones."""
    lasting: bool = False
    """Whether it will not pass by itself as play goes on, so that people under a camera are told of it."""
    symptoms: tuple[Code, ...] = ()
    """The doubts that it explains, of which people need not be warned as well."""

    @property
    def is_remark(self) -> bool:
        """Whether it is only worth saying, and leaves nothing unjudged."""
        return "match" in self.allows


_ODD: tuple[Literal["odd"]] = ("odd",)
_REMARK = Cause(("match", "odd"))

CAUSES: dict[Code, Cause] = {
    "blurred": Cause(hides_socks=True, everywhere=True, symptoms=("glare", "covered", "face_down")),
    "coloured_light": Cause(
        _ODD, everywhere=True, lasting=True, symptoms=("greyscale", "unclear", "missed", "uneven_light")
    ),
    "face_down": Cause(hides_socks=True, lasting=True, symptoms=("unclear", "stacked")),
    "glare": Cause(
        _ODD,
        hides_socks=True,
        settled_by_names=True,
        lasting=True,
        symptoms=("unclear", "stacked", "hand", "missed"),
    ),
    "covered": Cause(
        _ODD, hides_socks=True, settled_by_names=True, lasting=True, symptoms=("unclear", "stacked")
    ),
    "tilted": Cause(lasting=True, symptoms=("unclear", "stacked", "small", "missed", "pairing_tie")),
    "uneven_light": Cause(lasting=True, symptoms=("unclear",)),
    "dark": Cause(hides_socks=True, everywhere=True, lasting=True),
    "greyscale": Cause(_ODD, everywhere=True, lasting=True),
    "unclear": Cause(hides_socks=True, may_be_two=True, settled_by_names=True),
    "small": Cause(),
    "hand": Cause(_ODD, hides_socks=True),
    "cut_off": Cause(hides_socks=True),
    "stacked": Cause(_ODD, hides_socks=True, may_be_two=True, settled_by_names=True),
    "missed": Cause(hides_socks=True, lasting=True),
    "crowded": Cause(hides_socks=True),
    "unsettled": Cause(),
    # Two socks that may not have been laid together cost nobody a peg for being odd.
    "pairing_tie": Cause(("match",)),
    "single": _REMARK,
    "grouping": _REMARK,
    "heap": _REMARK,
    "stale_profile": _REMARK,
}
"""In the order in which people are told of them."""
