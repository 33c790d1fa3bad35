"""Judge photos one after another, printing each report as soon as it is ready."""

import json
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path

from sockcheck.cli.destinations import save_picture
from sockcheck.cli.opening import Waiting
from sockcheck.cli.output import say, show, show_styled
from sockcheck.cli.progress import progress_bar
from sockcheck.cli.statuses import BY_VERDICT, FAILED, worst
from sockcheck.cli.table import describe, json_line
from sockcheck.vision.intake import Photo, PhotoError
from sockcheck.vision.known.file import load_known
from sockcheck.vision.known.socks import Known
from sockcheck.vision.models.folder import ModelError
from sockcheck.vision.pipeline import judge_photo
from sockcheck.vision.report import Pairing, Report
from sockcheck.vision.verdict.conclusion import conclude

Judge = Callable[[Photo], Report]


def judge_all(
    photos: list[Waiting],
    pairing: Pairing,
    profile: Path | None,
    pictures: list[Path] | None,
    *,
    as_json: bool,
    known: Path | None = None,
) -> int:
    """Judge every photo, draw it into its picture if there are any, and return the exit status."""
    judge = _judge_for(pairing, profile, load_known(known) if known else ())
    statuses = set()
    with progress_bar(len(photos)) as advance:
        for waiting, picture in zip_longest(photos, pictures or ()):
            statuses.add(_judge_one(waiting, judge, picture, as_json))
            advance()
    return worst(statuses)


def _judge_for(pairing: Pairing, profile: Path | None, known: Known) -> Judge:
    if profile is None:
        return partial(judge_photo, pairing=pairing, known=known)

    from sockcheck.calibration.judging import examine_with_profile
    from sockcheck.calibration.storage import load_profile

    loaded = load_profile(profile)
    return lambda photo: conclude(examine_with_profile(photo, loaded, pairing, known=known))


def _judge_one(waiting: Waiting, judge: Judge, picture: Path | None, as_json: bool) -> int:
    try:
        photo = waiting.open()
        report = judge(photo)
    except PhotoError as error:
        return _refuse(waiting.source, error.code, error.text, as_json)
    except ModelError:
        raise
    except Exception as error:  # Uncaught, it would end the batch with the status that means an odd pair.
        return _refuse(waiting.source, "failed", f"sockcheck failed on this photo: {error!r}", as_json)
    show_styled(json_line(report) if as_json else describe(report, drawn=picture is not None))
    if picture is not None:
        from sockcheck.vision.annotate import annotate

        try:
            save_picture(annotate(photo, report), picture)
        except (OSError, PhotoError) as error:
            say(f"{picture}: The picture cannot be written: {getattr(error, 'strerror', None) or error}")
            return FAILED
        if not as_json:
            show(f"  Drawn in {picture}")
    return BY_VERDICT[report.verdict]


def _refuse(source: str, code: str, text: str, as_json: bool) -> int:
    if as_json:
        show(json.dumps({"source": source, "error": {"code": code, "text": text}}))
    else:
        say(f"{source}: {text}")
    return FAILED
