"""The colours, badges and lettering that the pictures share."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

# Okabe and Ito's colours, which stay apart for colour-blind eyes. The symbols say the same again.
COLOURS: dict[str, Colour] = {
    "match": (0, 158, 115),
    "odd": (213, 94, 0),
    "unsure": (240, 228, 66),
    "single": (86, 180, 233),
}
MATES: tuple[Colour, ...] = (
    (230, 159, 0),
    (86, 180, 233),
    (60, 200, 150),
    (240, 228, 66),
    (224, 141, 187),
    (170, 150, 255),
    (255, 155, 133),
    (181, 230, 85),
    (127, 232, 224),
    (217, 179, 140),
    (255, 194, 239),
    (196, 201, 212),
)
"""For the pairs of a wash, in turn. All are pale enough for dark numbers."""
INK = (34, 34, 40)
PAPER = (255, 255, 255)
_TICK = (((-0.5, 0.05), (-0.15, 0.4), (0.5, -0.35)),)
_CROSS = (((-0.4, -0.4), (0.4, 0.4)), ((-0.4, 0.4), (0.4, -0.4)))


@cache
def font_of(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def badge_for(verdict: str, text: str, radius: int, colour: Colour = PAPER) -> Image.Image:
    """A rounded label: a verdict's symbol, if it has one, then the text."""
    # Pillow draws shapes with hard edges, so they are drawn large and shrunk.
    fine = 4
    radius *= fine
    font = font_of(radius * 5 // 4)
    start = 1.8 * radius if verdict else 0.6 * radius
    badge = Image.new("RGBA", (round(start + font.getlength(text) + 0.6 * radius), 2 * radius))
    draw = ImageDraw.Draw(badge)
    ink = PAPER if verdict in ("match", "odd") else INK
    draw.rounded_rectangle(
        (0, 0, badge.width - 1, badge.height - 1), radius, COLOURS.get(verdict, colour), ink, radius // 12
    )
    for line in {"match": _TICK, "odd": _CROSS}.get(verdict, ()):
        draw.line([(radius * (1 + x), radius * (1 + y)) for x, y in line], ink, radius // 4, joint="curve")
    if verdict == "unsure":
        draw.text((radius, radius), "?", ink, font, "mm", stroke_width=radius // 20)
    draw.text((start, radius), text, ink, font, "lm", stroke_width=radius // 40)
    return badge.reduce(fine)
