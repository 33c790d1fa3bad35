"""The annotated picture: outlines and verdicts on the photo, and a close-up of each pair in doubt."""

import math

import cv2
import numpy as np
from PIL import Image, ImageDraw

from sockcheck.vision.annotate.badges import BADGE_RADII, add_badges, mate_badge
from sockcheck.vision.annotate.close_up import ASPECT, pair_picture
from sockcheck.vision.annotate.marks import COLOURS, INK, MATES, PAPER, Colour, badge_for, font_of
from sockcheck.vision.intake import Photo, Pixels, Source, load
from sockcheck.vision.layout.spots import corners_of
from sockcheck.vision.report import Point, Report, advice_in

# Sizes are in pixels of the picture.
OVERVIEW_SIDE = 1400
CLOSE_UP_HEIGHTS = (290, 560)
GAP = 20
LINE = 3
THIN_BELOW = 300
"""An outline shorter than this is drawn thin, or the line would cover the sock."""
TEXT_SIZE = 24
LEADING = 32


def annotate(source: Source | Photo, report: Report) -> Image.Image:
    """The photo with its verdicts, numbered from 1 in the report's order, and the close-ups next to it.

    `source` is what `verify` was given. Raises `PhotoError` if it cannot be read, and `ValueError` if
    the report is about a photo of another size.
    """
    photo = source if isinstance(source, Photo) else load(source)
    if (photo.width, photo.height) != (report.image.width, report.image.height):
        raise ValueError(
            f"The report is about a photo of {report.image.width} x {report.image.height} pixels,"
            f" but this one has {photo.width} x {photo.height}."
        )
    advice = list(dict.fromkeys(advice_in(report)))
    summary = [report.summary] * (report.pairing == "best")
    overview = _captioned(_overview(photo, report), summary + advice, margin=GAP)
    doubted = [
        index
        for verdict in ("odd", "unsure")
        for index, pair in enumerate(report.pairs)
        if pair.verdict == verdict
    ]
    if not doubted:
        return overview

    lines = max(len(report.pairs[index].differences) for index in doubted)
    start, columns, height = _grid(overview, len(doubted), lines)
    return _arranged(overview, [_card(photo, report, index, height) for index in doubted], columns, start)


def _grid(overview: Image.Image, cards: int, lines: int) -> tuple[Point, int, int]:
    """Where the cards start, their columns, and the close-ups' height at which they line up with the photo.

    They stand beside it while two columns will do, and else below it. Each has `lines` of text.
    """
    least, most = CLOSE_UP_HEIGHTS
    trim = 2 * max(BADGE_RADII) + 2 * GAP + lines * LEADING
    columns = math.ceil(cards / max(1, round(overview.height / (least + trim))))
    if columns <= 2:
        start, height = (overview.width, 0), (overview.height - GAP) / math.ceil(cards / columns) - trim
    else:
        columns = math.ceil(math.sqrt(cards))
        start, height = (0, overview.height), ((overview.width - GAP) / columns - GAP) / (2 * ASPECT)
    return start, columns, int(min(max(height, least), most))


def _overview(photo: Photo, report: Report) -> Image.Image:
    scale = OVERVIEW_SIDE / max(photo.width, photo.height)
    size = (max(1, round(photo.width * scale)), max(1, round(photo.height * scale)))
    smoothing = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    canvas = np.array(cv2.resize(photo.pixels(OVERVIEW_SIDE), size, interpolation=smoothing), np.uint8)

    for box in (*report.heaps, *report.stacks):
        _stroke(canvas, corners_of(box), scale, PAPER)
    for hand in report.hands:
        _stroke(canvas, hand.outline, scale, PAPER)
    wash = report.pairing == "best"
    colours = {
        sock: MATES[index % len(MATES)] if wash else COLOURS[pair.verdict]
        for index, pair in enumerate(report.pairs)
        for sock in pair.socks
    }
    for sock in report.socks:
        _stroke(canvas, sock.outline, scale, colours.get(sock.id, PAPER if wash else COLOURS["single"]))

    image = Image.fromarray(canvas)
    add_badges(image, report, scale)
    return image


def _stroke(canvas: Pixels, outline: tuple[Point, ...], scale: float, colour: Colour) -> None:
    """A closed line with a dark edge, so that it shows on any table."""
    fraction_bits = 4
    points = np.round(np.array(outline) * scale * 2**fraction_bits).astype(np.int32)
    line = LINE if cv2.arcLength(points, True) > THIN_BELOW * 2**fraction_bits else LINE - 1
    for ink, width in ((INK, 2 * line - 1), (colour, line)):
        cv2.polylines(canvas, [points], True, ink, width, cv2.LINE_AA, fraction_bits)


def _card(photo: Photo, report: Report, index: int, height: int) -> Image.Image:
    pair = report.pairs[index]
    close_up = Image.fromarray(pair_picture(photo, report, index, height))
    if report.pairing == "best":
        badge = mate_badge(report, index, max(BADGE_RADII))
    else:
        badge = badge_for(pair.verdict, f"{index + 1}  {pair.verdict}", max(BADGE_RADII))
    card = Image.new("RGB", (close_up.width, badge.height + GAP // 2 + close_up.height), PAPER)
    card.paste(badge, (0, 0), badge)
    card.paste(close_up, (0, card.height - close_up.height))
    return _captioned(card, [difference.text for difference in pair.differences], margin=0)


def _captioned(image: Image.Image, sentences: list[str], margin: int) -> Image.Image:
    """`image` with the sentences below it, wrapped to its width."""
    font = font_of(TEXT_SIZE)
    lines: list[str] = []
    for sentence in sentences:
        lines.append("")
        for word in sentence.split():
            if lines[-1] and font.getlength(lines[-1] + word) > image.width - 2 * margin:
                lines.append("")
            lines[-1] += f"{word} "
    if not lines:
        return image
    sheet = Image.new(
        "RGB", (image.width, image.height + GAP // 2 + LEADING * len(lines) + margin // 2), PAPER
    )
    sheet.paste(image)
    for row, line in enumerate(lines):
        ImageDraw.Draw(sheet).text((margin, image.height + GAP // 2 + row * LEADING), line, INK, font)
    return sheet


def _arranged(overview: Image.Image, cards: list[Image.Image], columns: int, start: Point) -> Image.Image:
    """The overview, and the cards row by row in a grid whose top left corner is `start`."""
    width, height = cards[0].width + GAP, max(card.height for card in cards) + GAP
    left, top = start[0] + GAP, start[1] + GAP
    right, bottom = left + columns * width, top + math.ceil(len(cards) / columns) * height
    sheet = Image.new("RGB", (max(overview.width, right), max(overview.height, bottom)), PAPER)
    sheet.paste(overview)
    for index, card in enumerate(cards):
        sheet.paste(card, (left + index % columns * width, top + index // columns * height))
    return sheet
