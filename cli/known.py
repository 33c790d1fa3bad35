"""`sockcheck known`: the learnt socks, or those of them that a photo of the box lacks."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck.cli.destinations import destinations, save_picture
from sockcheck.cli.options import PATH, data_dir_option, data_folder
from sockcheck.cli.output import fail, show
from sockcheck.cli.statuses import SOCK_MISSING, UNDECIDED
from sockcheck.words import english

if TYPE_CHECKING:
    from sockcheck.vision.box import BoxCheck
    from sockcheck.vision.known.socks import Known


@click.command(short_help="List the learnt socks, or check that the box is complete.")
@click.argument("file", type=PATH, required=False)
@click.option("--check", metavar="PHOTO", help="List only the socks that this photo of everything lacks.")
@click.option("--picture", metavar="PATH", help="Draw the listed socks, with their ids, into this picture.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@data_dir_option
def known(
    file: Path | None, check: str | None, picture: str | None, as_json: bool, data_dir: Path | None
) -> int:
    """List the socks in FILE, which `sockcheck learn` made. By default, list those learnt on the page.

    With --check, it exits with 0 if the box is complete, 1 if a sock is missing, and 3 if the photo cannot
    tell.
    """
    from sockcheck.cli.contact_sheet import contact_sheet
    from sockcheck.service.settings import KNOWN_FILE
    from sockcheck.vision.box import missing_from
    from sockcheck.vision.intake import PhotoError, load
    from sockcheck.vision.known.file import load_known

    path = file or data_folder(data_dir) / KNOWN_FILE
    drawn = None if picture is None else destinations(picture, [check or str(path)])[0]
    socks = load_known(path) if file or path.exists() else ()
    if check is not None and not socks:
        fail(f"No socks are known in {path}, so there is no box to check. Learn them first.")
    try:
        box = None if check is None else missing_from(load(check), socks)
    except PhotoError as error:
        fail(f"{check}: {error.text}")

    listed = socks if box is None else box.missing
    # With no socks it is drawn too, or an earlier picture would go on showing some.
    if drawn:
        save_picture(contact_sheet(listed), drawn)
    if as_json:
        show(json.dumps(_document(listed, box)))
    else:
        show(*(_listing(path, socks) if box is None else _findings(box)))
    if listed and not as_json:
        show(f"Drawn in {drawn}" if drawn else "To see them, add --picture socks.png.")
    if box is None:
        return 0
    return UNDECIDED if box.warnings else SOCK_MISSING if box.missing else 0


def _document(listed: "Known", box: "BoxCheck | None") -> dict[str, object]:
    socks = [{"id": sock.id, "pair": sock.pair} for sock in listed]
    if box is None:
        return {"socks": socks}
    warnings = [asdict(one) for one in box.warnings]
    return {"missing": socks, "strangers": box.strangers, "warnings": warnings, "elsewhere": box.elsewhere}


def _listing(path: Path, socks: "Known") -> list[str]:
    rows = _rows(socks)
    return [f"Pairs known in {path}: {len(rows)}.", *rows]


def _findings(box: "BoxCheck") -> list[str]:
    if box.warnings:
        return ["This photo cannot tell what is missing.", *(f"  ! {one.text}" for one in box.warnings)]
    lines = [f"Socks missing: {len(box.missing)}." if box.missing else "Every sock is there."]
    strangers = [f"Socks in the photo that were not recognised: {box.strangers}."] if box.strangers else []
    elsewhere = [english("box.elsewhere", count=box.elsewhere)] if box.elsewhere else []
    return lines + _rows(box.missing) + strangers + elsewhere


def _rows(socks: "Known") -> list[str]:
    counts = Counter(sock.pair for sock in socks)
    return [f"  {pair}  {count} sock{'s' * (count > 1)}" for pair, count in counts.items()]
