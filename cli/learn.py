"""`sockcheck learn`."""

from pathlib import Path

import click

from sockcheck.cli.inputs import expand
from sockcheck.cli.options import PATH
from sockcheck.cli.output import fail
from sockcheck.vision.known.naming import checked_name

Ids = tuple[str, ...]

yes_option = click.option("--yes", multiple=True, metavar="ID", help="Say yes to this question, or to `all`.")
no_option = click.option("--no", multiple=True, metavar="ID", help="Say no to this question, or to `all`.")


@click.command(short_help="Learn your own socks, to recognise them with --known.")
@click.argument("photos", nargs=-1, metavar="PHOTO...")
@click.option(
    "--into", type=PATH, required=True, metavar="FILE", help="The file of known socks, to make or add to."
)
@click.option("--box", type=checked_name, default="", metavar="NAME", help="The box to add to, or to begin.")
@click.option("--forget", multiple=True, metavar="ID", help="Forget this pair, or `all`. May be repeated.")
@yes_option
@no_option
def learn(photos: tuple[str, ...], into: Path, box: str, forget: Ids, yes: Ids, no: Ids) -> int:
    """Learn the socks that lie in true pairs in these photos.

    Without --box, new pairs go into the box that most of a photo's socks are in. Failing that, 12 socks or
    more begin a box, and fewer join the last one. A pair in doubt is left out until its question is answered.
    With photos, nothing is forgotten unless they can all be read and they add a pair.

    It exits with 0 if it saved anything, 2 if it did not and a file could not be used, and otherwise 3.
    """
    if not (photos or forget):
        fail("sockcheck learn: name a photo of socks that lie in true pairs.")
    if not into.parent.is_dir():
        fail(f"The known socks cannot be saved in {into}: there is no such folder.")

    from sockcheck.cli.lessons import learn_all

    return learn_all(
        expand(photos), into, set(forget), box, dict.fromkeys(yes, True) | dict.fromkeys(no, False)
    )
