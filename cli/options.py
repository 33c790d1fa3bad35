"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
"""Unchecked, as whoever opens the file has a better word for what is wrong with it."""
CAMERA = "INDEX|FILE|URL"

known_option = click.option(
    "--known", type=PATH, metavar="FILE", help="Recognise the socks from `sockcheck learn`."
)
data_dir_option = click.option(
    "--data-dir",
    type=PATH,
    metavar="DIR",
    help="Where sockcheck keeps its files, if not in your data folder.",
)


def data_folder(named: Path | None) -> Path:
    """What `--data-dir` names, or the user's own."""
    from platformdirs import user_data_path

    return user_data_path("sockcheck", appauthor=False) if named is None else named.expanduser()
