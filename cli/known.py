"""`sockcheck known`: the learnt socks, or those of them that a photo of the box lacks."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sockcheck.cli.destinations import destinations, save_picture
from sockcheck.cli.learn import Ids, no_option, yes_option
from sockcheck.cli.options import PATH, data_dir_option, data_folder
from sockcheck.cli.output import fail, show
from sockcheck.cli.statuses import SOCK_MISSING, UNDECIDED
from sockcheck.vision.known.naming import checked_name
from sockcheck.words import english

if TYPE_CHECKING:
    from sockcheck.vision.box import BoxCheck
    from sockcheck.vision.known.socks import Known


@click.command(short_help="List or name the learnt socks, or check that the box is complete.")
@click.argument("file", type=PATH, required=False)
@click.option("--check", metavar="PHOTO", help="List only the socks that this photo of everything lacks.")
@click.option("--name", type=(str, checked_name), multiple=True, metavar="ID NAME", help="Name this pair.")
@click.option("--picture", metavar="PATH", help="Draw the listed socks into this new picture.")
@click.option("--json", "as_json", is_flag=True, help="Print `socks`, or the reply of POST /known/missing.")
@yes_option
@no_option
@data_dir_option
def known(
    file: Path | None,
    check: str | None,
    name: tuple[tuple[str, str], ...],
    picture: str | None,
    as_json: bool,
    yes: Ids,
    no: Ids,
    data_dir: Path | None,
) -> int:
    """List the socks in FILE, which `sockcheck learn` made. By default, list those learnt on the page.

    With --check, it exits with 0 if the box is complete, 1 if a sock is missing, 2 if something failed, and 3
    if the photo cannot tell or a question is open.
    """
    from sockcheck.cli.contact_sheet import contact_sheet
    from sockcheck.cli.questions import settle
    from sockcheck.service.known import documents
    from sockcheck.service.settings import KNOWN_FILE
    from sockcheck.storage.known import changing_known
    from sockcheck.vision.box import check_box
    from sockcheck.vision.intake import PhotoError, load
    from sockcheck.vision.known.file import load_known
    from sockcheck.vision.known.socks import boxes_in, by_pair, renamed

    path = file or data_folder(data_dir) / KNOWN_FILE
    drawn = None if picture is None else destinations(picture, [check or str(path)])[0]
    for pair, text in name:
        with changing_known(path) as socks:
            if pair not in by_pair(socks):
                fail(f"{path} has no pair {pair}.")
            socks[:] = renamed(socks, pair, text)
    listed = load_known(path) if file or path.exists() else ()
    if check is None:
        status, lines = 0, [f"Pairs known in {path}: {len(by_pair(listed))}.", *_rows(listed, with_ids=True)]
        document = {"socks": [sock.model_dump() for sock in documents.of_socks(listed)]}
    elif not boxes_in(listed):
        fail(f"No socks are known in {path}, so there is no box to check. Learn them first.")
    else:
        try:
            box = check_box(load(check), listed)
        except PhotoError as error:
            fail(f"{check}: {error.text}")
        answers = dict.fromkeys(yes, True) | dict.fromkeys(no, False)
        box = settle(box, partial(changing_known, path), answers, quiet=as_json)
        listed, lines, document = box.missing, _findings(box), documents.of_check(box).model_dump()
        status = UNDECIDED if box.warnings else SOCK_MISSING if box.missing else 0
    # With no socks it is drawn too, or an earlier picture would go on showing some.
    if drawn:
        save_picture(contact_sheet(listed), drawn)
    if listed:
        lines.append(f"Drawn in {drawn}" if drawn else "To see them, add --picture socks.png.")
    show(*([json.dumps(document)] if as_json else lines))
    return status


def _findings(box: "BoxCheck") -> list[str]:
    sizes = " ".join(english("box.size", name=name, count=count) for name, count in box.boxes.items())
    if box.warnings:
        reasons = (f"  ! {english(f'warning.{code}')}" for code in box.warnings)
        return [f"{sizes} This photo cannot tell what is missing.", *reasons]
    verdict = f"Socks missing: {len(box.missing)}." if box.missing else "Every sock is there."
    strangers = [f"Socks in the photo that were not recognised: {box.strangers}."] if box.strangers else []
    elsewhere = [english("box.elsewhere", count=box.elsewhere)] if box.elsewhere else []
    return [f"{sizes} {verdict}", *_rows(box.missing), *strangers, *elsewhere]


def _rows(socks: "Known", *, with_ids: bool = False) -> list[str]:
    rows = []
    for pair in dict.fromkeys(sock.pair for sock in socks):
        own = [sock for sock in socks if sock.pair == pair]
        count = sum(bool(sock.box) for sock in own) or len(own)
        label = f"{pair}  {own[0].name}".rstrip() if with_ids else own[0].name or pair
        rows.append(f"  {label}  {count} sock{'s' * (count > 1)}")
    return rows
