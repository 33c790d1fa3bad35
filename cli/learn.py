"""`sockcheck learn`."""

from pathlib import Path

import click

from sockcheck.cli.inputs import expand
from sockcheck.cli.options import PATH
from sockcheck.cli.output import fail


@click.command(short_help="Learn your own socks, to recognise them with --known.")
@click.argument("photos", nargs=-1, metavar="PHOTO...")
@click.option(
    "--into", type=PATH, required=True, metavar="FILE", help="The file of known socks, to make or add to."
)
@click.option("--forget", multiple=True, metavar="ID", help="Forget this pair, or `all`. May be repeated.")
def learn(photos: tuple[str, ...], into: Path, forget: tuple[str, ...]) -> int:
    """Learn the socks that lie in true pairs in these photos. Exits with 3 if nothing is saved."""
    if not (photos or forget):
        fail("sockcheck learn: name a photo of socks that lie in true pairs.")
    if not into.parent.is_dir():
        fail(f"The known socks cannot be saved in {into}: there is no such folder.")

    from sockcheck.cli.lessons import learn_all

    return learn_all(expand(photos), into, set(forget))
