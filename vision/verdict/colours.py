"""The everyday name of a colour."""

import colorsys

from sockcheck.vision.arrays import Array

HUES = ((14, "red"), (40, "orange"), (68, "yellow"), (165, "green"), (190, "turquoise"), (250, "blue"))
HUES_BEYOND = ((295, "purple"), (342, "pink"), (360, "red"))
"""Each name holds up to that hue, in degrees."""


def colour_name(rgb: Array) -> str:
    """The word a child would use for an sRGB colour, 0 to 255, that is seen in good light."""
    turn, saturation, value = colorsys.rgb_to_hsv(*(min(float(channel) / 255, 1.0) for channel in rgb))
    name = next(name for limit, name in (*HUES, *HUES_BEYOND) if turn * 360 <= limit)
    warm = name in ("orange", "yellow")
    if value < 0.2 or (value < 0.28 and saturation < 0.4):
        return "black"
    # Lamps are warm, so white takes on more of a warm tint than of a cool one.
    if saturation < (0.3 if warm else 0.2):
        return "white" if value > 0.72 else "grey"
    if warm and value < 0.58:
        return "brown"
    if name == "red" and saturation < 0.5 and value > 0.7:
        return "pink"
    return name
