"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

KnownFile = Annotated[
    Path | None, typer.Option("--known", metavar="FILE", help="Recognise the socks from `sockcheck learn`.")
]
ProfilesFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where profiles are kept, if not in your data folder.")
]
